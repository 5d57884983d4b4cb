/* The module Kernel, and kernels as host values. */
#include "core/library/launch/kernel.h"

#include "core/library/launch/execute.h"
#include "core/library/library.h"
#include "core/runtime/runtime.h"

/* A guess at what a kernel's checked tree and IR hold, so that redefining kernels leads to a collection. */
enum { KERNEL_WEIGHT = 64 * 1024 };

static void destroy(void *data) {
    kernel_destroy(data);
}

static void trace(Vm *vm, void *data) {
    kernel_trace(vm, data);
}

static void echo(Vm *vm, void *data, Buffer *out) {
    (void)vm;
    buffer_printf(out, "<%s ", kernel_name(data));
    kernel_describe(data, out);
    buffer_putc(out, '>');
}

static const ForeignClass kernel_class = {.name = "kernel", .destroy = destroy, .trace = trace, .echo = echo};

/* As in Sarek, a kernel is a pair: of unit, and of the handle, which may also be launched alone. */
static Value second_half(Value value) {
    return value_is(value, OBJECT_TUPLE) && value_length(value) == 2 && as_items(value)[0] == VALUE_UNIT
               ? as_items(value)[1]
               : value;
}

bool value_is_kernel(Value value) {
    return value_foreign_data(second_half(value), &kernel_class) != NULL;
}

Kernel *handle_kernel(Value kernel) {
    return as_foreign(second_half(kernel))->data;
}

static Value define(Vm *vm, const Value *args) {
    Diag diag = {.title = "Kernel_error"};
    Kernel *kernel = kernel_define(vm, args[0], &diag);
    if (!kernel)
        return vm_fail_with(vm, "Kernel_error", &diag);
    return vm_tuple(vm, 2, (Value[]){VALUE_UNIT, vm_foreign(vm, &kernel_class, kernel, KERNEL_WEIGHT)});
}

static Value check_helper(Vm *vm, const Value *args) {
    Diag diag = {.title = "Kernel_error"};
    return kernel_check_helper(vm, args[0], &diag) ? VALUE_UNIT : vm_fail_with(vm, "Kernel_error", &diag);
}

static Value name(Vm *vm, const Value *args) {
    return vm_text(vm, kernel_name(handle_kernel(args[0])));
}

static void count_axes(void *axes, IrNode *node) {
    if (node->op == IR_THREAD_ID || node->op == IR_BLOCK_ID)
        *(uint32_t *)axes = MAX(*(uint32_t *)axes, node->index + 1);
}

/* Sizes are checked against the limits that every device shares, since this needs none. */
static const IrKernel *example(Vm *vm, Kernel *kernel, Value block, bool is_plain, Diag *diag) {
    static const Device any_device = {.max_block_threads = MAX_BLOCK_THREADS};
    LaunchSizes sizes = {.threads = {.is_given = true, .axes = {1, 1, 1}}};
    execute_read_optional_size(block, &sizes.block);
    Geometry geometry;
    return geometry_plan(&any_device, &sizes, &geometry, diag)
               ? kernel_example(vm, kernel, geometry.block, is_plain, diag)
               : NULL;
}

/* A person would not write a kernel with two or three axes for a block that is one row. */
static const IrKernel *with_all_its_axes(Vm *vm, Kernel *kernel, const IrKernel *in_a_row) {
    static const int32_t blocks[][3] = {{16, 16, 1}, {8, 8, 4}};
    uint32_t axes = 0;
    ir_walk(&in_a_row->body, count_axes, &axes);
    Diag refusal = {0};
    const IrKernel *ir = axes > 1 ? kernel_example(vm, kernel, blocks[axes - 2], true, &refusal) : NULL;
    diag_clear(&refusal);
    return ir ? ir : in_a_row;
}

static Value source(Vm *vm, const Value *args) {
    Diag diag = {.title = "Kernel_error"};
    Buffer text = {0};
    Arena scratch = {0};
    Kernel *kernel = handle_kernel(args[3]);
    bool is_plain = value_is_some(args[1]) && !as_bool(option_value(args[1]));
    const IrKernel *ir = example(vm, kernel, args[0], is_plain, &diag);
    if (ir && is_plain)
        ir = ir_drop_checks(&scratch, value_is_some(args[0]) ? ir : with_all_its_axes(vm, kernel, ir));
    Value result = ir && runtime_show_kernel(vm_runtime(vm), ir, as_string(args[2]), &text, &diag)
                       ? vm_string(vm, buffer_text(&text), text.length)
                       : vm_fail_with(vm, "Kernel_error", &diag);
    buffer_release(&text);
    arena_release(&scratch);
    return result;
}

static const Builtin builtins[] = {
    {"Kernel.define", "'a -> kernel", "What [%kernel ...] stands for.", .call = define, .is_private = true},
    {"Kernel.check_helper", "'a -> unit", "Checks a let[@sarek.module] function.", .call = check_helper,
     .is_private = true},
    {"Kernel.name", "kernel -> string", "The name that the kernel was defined with.", .call = name},
    {"Kernel.source", "?block:'size -> ?checks:bool -> string -> kernel -> string",
     "The kernel as \"opencl\", \"cuda\", \"ptx\", \"glsl\", \"metal\", \"llvm\", \"asm\" or \"ir\", for blocks of 256 "
     "threads "
     "unless ~block says otherwise. It needs no such device. With ~checks:false it has no bounds checks, and reads as "
     "a person would write it.",
     .call = source},
};

const LibraryModule kernel_module = {"Kernel", LIBRARY_BUILTINS(builtins)};
