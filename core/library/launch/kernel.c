/* The module Kernel, and kernels as host values. */
#include "core/library/launch/kernel.h"

#include "core/display/profile_table.h"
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

bool value_is_kernel(Value value) {
    return value_foreign_data(value, &kernel_class) != NULL;
}

Kernel *handle_kernel(Value kernel) {
    return as_foreign(kernel)->data;
}

static Value define(Vm *vm, const Value *args) {
    Diag diag = {.title = "Kernel_error"};
    Kernel *kernel = kernel_define(vm, args[0], &diag);
    return kernel ? vm_foreign(vm, &kernel_class, kernel, KERNEL_WEIGHT) : vm_fail_with(vm, "Kernel_error", &diag);
}

static Value check_helper(Vm *vm, const Value *args) {
    Diag diag = {.title = "Kernel_error"};
    return kernel_check_helper(vm, args[0], &diag) ? VALUE_UNIT : vm_fail_with(vm, "Kernel_error", &diag);
}

static Value name(Vm *vm, const Value *args) {
    return vm_text(vm, kernel_name(handle_kernel(args[0])));
}

/* Sizes are checked against the limits that every device shares, since this needs none. */
static const IrKernel *example(Vm *vm, Kernel *kernel, Value block, Diag *diag) {
    static const Device any_device = {.max_block_threads = MAX_BLOCK_THREADS};
    LaunchSizes sizes = {.threads = {.is_given = true, .axes = {1, 1, 1}}, .block = execute_optional_size(block)};
    Geometry geometry;
    return geometry_plan(&any_device, &sizes, &geometry, diag) ? kernel_example(vm, kernel, geometry.block, diag)
                                                               : NULL;
}

static Value source(Vm *vm, const Value *args) {
    Diag diag = {.title = "Kernel_error"};
    Buffer text = {0};
    const IrKernel *ir = example(vm, handle_kernel(args[2]), args[0], &diag);
    Value result = ir && runtime_show_kernel(vm_runtime(vm), ir, as_string(args[1]), &text, &diag)
                       ? vm_string(vm, buffer_text(&text), text.length)
                       : vm_fail_with(vm, "Kernel_error", &diag);
    buffer_release(&text);
    return result;
}

static void show_profile(Sink *sink, const Profile *launches) {
    Bundle bundle = {0};
    profile_table(launches, &bundle);
    sink->show(sink, &bundle, SHOW_NEW);
    bundle_release(&bundle);
}

static Value profile(Vm *vm, const Value *args) {
    Profile launches = {0};
    Profile *outer = runtime_set_profile(vm_runtime(vm), &launches);
    Value result = vm_call(vm, args[0], 1, &(Value){VALUE_UNIT});
    runtime_set_profile(vm_runtime(vm), outer);
    if (result != VALUE_RAISED && launches.count == 0)
        result = vm_fail(vm, "Invalid_argument", "Kernel.profile: the function launched no kernel");
    if (result != VALUE_RAISED)
        show_profile(vm_sink(vm), &launches);
    profile_release(&launches);
    return result == VALUE_RAISED ? result : VALUE_UNIT;
}

static const Builtin builtins[] = {
    {"Kernel.define", "'a -> kernel", "What [%kernel ...] stands for.", .call = define, .is_private = true},
    {"Kernel.check_helper", "'a -> unit", "Checks a let[@sarek.module] function.", .call = check_helper,
     .is_private = true},
    {"Kernel.name", "kernel -> string", "The name that the kernel was defined with.", .call = name},
    {"Kernel.source", "?block:'size -> string -> kernel -> string",
     "The kernel as \"opencl\", \"cuda\", \"ptx\", \"glsl\", \"llvm\", \"asm\" or \"ir\", for blocks of 256 threads "
     "unless ~block says otherwise. It needs no such device.",
     .call = source},
    {"Kernel.profile", "(unit -> 'a) -> unit",
     "Runs the function with its launches on the Interpreter, and shows for each line of each kernel the memory "
     "transactions, bank conflicts and divergence that a GPU with warps of 32 threads would have.",
     .call = profile},
};

const LibraryModule kernel_module = {"Kernel", LIBRARY_BUILTINS(builtins)};
