/* Execute.run_source and run_source_file: kernels written in other languages. */
#include "core/runtime/foreign.h"

#include "core/library/files.h"
#include "core/library/handles.h"
#include "core/library/launch/device.h"
#include "core/library/launch/execute.h"
#include "core/library/library.h"

#include <stdlib.h>

enum { MAX_SOURCE_BYTES = 64 << 20 };

/* What both are given after the code itself, in order. */
enum { AT_KERNEL_NAME, AT_GRID, AT_BLOCK, AT_INJECT_LENGTHS, AT_ARGUMENTS };

static ForeignArgument read_argument(Value argument) {
    Value held = as_fields(argument)[0];
    IrType width = execute_argument_width(argument);
    if (value_vector_methods(held))
        return (ForeignArgument){.vector = handle_vector(held)};
    if (value_is(held, OBJECT_FLOAT))
        return (ForeignArgument){.type = width ? width : IR_FLOAT32, .real = as_float(held)};
    if (value_has_tag(held, TAG_BOOL))
        return (ForeignArgument){.type = IR_INT32, .integer = as_bool(held)};
    return (ForeignArgument){.type = width ? width : IR_INT32, .integer = as_integer(held)};
}

/* Editors write one, and most of the compilers choke on it. */
static void skip_byte_order_mark(ForeignCode *code) {
    size_t mark = byte_order_mark_length(code->text, code->length);
    code->text += mark;
    code->length -= mark;
}

static Value run(Vm *vm, Value device, ForeignCode code, const Value *args) {
    Runtime *runtime = vm_runtime(vm);
    LIST(ForeignArgument) arguments = {0};
    for (Value rest = args[AT_ARGUMENTS]; value_is_cons(rest) && arguments.count <= MAX_LAUNCH_ARGUMENTS;
         rest = list_tail(rest))
        LIST_PUSH(NULL, &arguments, read_argument(list_head(rest)));
    code.kernel_name = as_string(args[AT_KERNEL_NAME]);
    skip_byte_order_mark(&code);
    ForeignRequest request = {
        .device = value_is_some(device) ? handle_device(option_value(device)) : runtime_selected_device(runtime),
        .code = code,
        .arguments = arguments.items,
        .argument_count = arguments.count,
        .injects_lengths = !value_is_some(args[AT_INJECT_LENGTHS]) || as_bool(option_value(args[AT_INJECT_LENGTHS])),
    };
    execute_read_size(args[AT_GRID], &request.sizes.grid);
    execute_read_size(args[AT_BLOCK], &request.sizes.block);
    Diag diag = {.title = "Kernel_error"};
    LaunchResult result = execute_check_count(arguments.count, "arguments", &diag)
                              ? runtime_launch_foreign(runtime, &request, &diag)
                              : LAUNCH_FAILED;
    free(arguments.items);
    return execute_conclude(vm, result, &diag);
}

static Value run_source(Vm *vm, const Value *args) {
    ForeignCode code = {.language = value_constructor(args[2])->index,
                        .text = as_string(args[1]),
                        .length = value_length(args[1]),
                        .origin = "~source"};
    return run(vm, args[0], code, args + 3);
}

static Value run_source_file(Vm *vm, const Value *args) {
    ForeignCode code = {.origin = as_string(args[1])};
    Diag diag = {.title = "Kernel_error"};
    if (!foreign_language_of_path(code.origin, &code.language, &diag))
        return vm_fail_with(vm, "Kernel_error", &diag);
    File file = file_at(vm, args[1]);
    char *text = file_read_whole(&file, "a kernel's file", MAX_SOURCE_BYTES);
    code.text = text;
    code.length = file.size;
    Value result = text && file_check_not_empty(&file) ? run(vm, args[0], code, args + 2) : VALUE_RAISED;
    free(text);
    return file_finish(vm, &file, result);
}

#define LAUNCH_TYPE "kernel_name:string -> grid:'size -> block:'size -> ?inject_lengths:bool -> argument list -> unit"

static const Builtin builtins[] = {
    {"Execute.run_source", "?device:device -> source:string -> lang:source_language -> " LAUNCH_TYPE,
     "Runs a kernel written in OpenCL_Source, CUDA_Source, PTX, GLSL_Source or SPIR_V, whose code is unchecked. Each "
     "vector is passed as a pointer and an int length, unless ~inject_lengths:false. Raises Kernel_error if the code "
     "does not compile or the arguments do not fit it.",
     .call = run_source},
    {"Execute.run_source_file", "?device:device -> path:string -> " LAUNCH_TYPE,
     "As run_source, for a file whose name ends in .cl, .cu, .ptx, .comp, .glsl or .spv.", .call = run_source_file},
};

const LibraryModule foreign_module = {"Execute", LIBRARY_BUILTINS(builtins)};
