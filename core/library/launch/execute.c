/* The module Execute: from host values to a launch, and from its result to an exception. It allocates nothing. */
#include "core/library/launch/execute.h"

#include "core/library/handles.h"
#include "core/library/launch/device.h"
#include "core/library/launch/kernel.h"
#include "core/library/library.h"
#include "core/runtime/devices.h"
#include "core/runtime/launch.h"

/* What Execute.run and Execute.launch are given, in order. */
enum { AT_KERNEL, AT_DEVICE, AT_GRID, AT_BLOCK, AT_THREADS, AT_ARGUMENTS };

typedef struct Arguments {
    size_t count; /* may be more than are kept */
    Value values[MAX_LAUNCH_ARGUMENTS];
    IrType widths[MAX_LAUNCH_ARGUMENTS];
} Arguments;

IrType execute_argument_width(Value argument) {
    /* For Vec, Int, Int32, Int64, Float, Float32, Float64 and Bool. */
    static const IrType widths[] = {IR_VOID, IR_VOID, IR_INT32, IR_INT64, IR_VOID, IR_FLOAT32, IR_FLOAT64, IR_VOID};
    return widths[value_constructor(argument)->index];
}

/* Takes a plain value, or one inside a constructor of `argument`. */
static void add_argument(Arguments *arguments, Value value) {
    size_t place = arguments->count++;
    if (place >= MAX_LAUNCH_ARGUMENTS)
        return;
    bool is_wrapped = value_is(value, OBJECT_DATA) && value_constructor(value)->owner->primitive == PRIMITIVE_ARGUMENT;
    arguments->values[place] = is_wrapped ? as_fields(value)[0] : value;
    arguments->widths[place] = is_wrapped ? execute_argument_width(value) : IR_VOID;
}

void execute_read_size(Value value, LaunchSize *size) {
    size->is_given = true;
    size->rank = handle_size(value, size->axes);
}

void execute_read_optional_size(Value option, LaunchSize *size) {
    if (value_is_some(option))
        execute_read_size(option_value(option), size);
    else
        *size = (LaunchSize){0};
}

bool execute_check_count(size_t count, const char *what, Diag *diag) {
    return count <= MAX_LAUNCH_ARGUMENTS ||
           diag_error(diag, NO_SPAN, "a launch has at most %d %s", MAX_LAUNCH_ARGUMENTS, what);
}

static bool bind(Vm *vm, Kernel *kernel, const Arguments *arguments, const Geometry *geometry, KernelCall *call,
                 Diag *diag) {
    KernelRequest request = {.args = arguments->values,
                             .arg_count = arguments->count,
                             .widths = arguments->widths,
                             .block = {geometry->block[0], geometry->block[1], geometry->block[2]},
                             .threads = geometry->is_exact ? geometry->threads : NULL};
    return execute_check_count(arguments->count, "arguments", diag) && kernel_bind(vm, kernel, &request, call, diag) &&
           execute_check_count(call->ir->vector_count, "vectors", diag);
}

static LaunchResult attempt(Vm *vm, const LaunchOrder *order, const Arguments *arguments, Diag *diag) {
    Runtime *runtime = vm_runtime(vm);
    LaunchRequest request = {.device = runtime_launch_device(runtime, order->device), .site = vm_call_site(vm)};
    KernelCall call;
    if (!geometry_plan(request.device, &order->sizes, &request.geometry, diag) ||
        !bind(vm, order->kernel, arguments, &request.geometry, &call, diag))
        return LAUNCH_FAILED;
    request.device = runtime_capable_device(runtime, request.device, order->device != NULL, call.ir, diag);
    if (!request.device)
        return LAUNCH_FAILED;
    request.ir = call.ir;
    request.scalars = call.scalars;
    request.is_checked = call.is_checked;
    request.vectors = call.vectors;
    return runtime_launch(runtime, &request, diag);
}

static void name_if_lost(void *names, const char *name, Value value) {
    if (value_vector_methods(value) && vector_is_lost(handle_vector(value)))
        buffer_printf(names, "%s%s", ((Buffer *)names)->length ? ", " : "", name);
}

/* The interrupt that a lost device ignored is still pending, and would hide the exception. */
static Value report_loss(Vm *vm, Diag *diag) {
    Buffer names = {0};
    vm_each_global(vm, name_if_lost, &names);
    if (names.length > 0)
        diag_note(diag, "these vectors have lost their elements: %s", names.data);
    buffer_release(&names);
    diag_hint(diag, "the next launch opens the device again, where its driver allows");
    if (!atomic_load(vm_interrupt(vm)))
        return vm_fail_with(vm, "Kernel_error", diag);
    diag->title = "Device lost";
    vm_sink(vm)->warn(vm_sink(vm), diag);
    diag_clear(diag);
    return vm_interrupted(vm);
}

Value execute_conclude(Vm *vm, LaunchResult result, Diag *diag) {
    switch (result) {
    case LAUNCH_DONE: return VALUE_UNIT;
    case LAUNCH_INTERRUPTED: diag_clear(diag); return vm_interrupted(vm);
    case LAUNCH_LOST: return report_loss(vm, diag);
    case LAUNCH_FAILED: return vm_fail_with(vm, "Kernel_error", diag);
    default: diag->title = "Kernel_fault"; return vm_fail_with(vm, "Kernel_fault", diag);
    }
}

static Value launch_with(Vm *vm, const LaunchOrder *order, const Arguments *arguments) {
    Diag diag = {.title = "Kernel_error"};
    return execute_conclude(vm, attempt(vm, order, arguments, &diag), &diag);
}

Value execute_launch(Vm *vm, const LaunchOrder *order, const Value *values, size_t count) {
    Arguments arguments;
    arguments.count = 0;
    for (size_t i = 0; i < count; i++)
        add_argument(&arguments, values[i]);
    return launch_with(vm, order, &arguments);
}

static void read_order(const Value *args, LaunchOrder *order) {
    order->kernel = handle_kernel(args[AT_KERNEL]);
    order->device = value_is_some(args[AT_DEVICE]) ? handle_device(option_value(args[AT_DEVICE])) : NULL;
    execute_read_optional_size(args[AT_GRID], &order->sizes.grid);
    execute_read_optional_size(args[AT_BLOCK], &order->sizes.block);
    execute_read_optional_size(args[AT_THREADS], &order->sizes.threads);
}

static Value run(Vm *vm, const Value *args) {
    Arguments arguments;
    arguments.count = 0;
    for (Value rest = args[AT_ARGUMENTS]; value_is_cons(rest) && arguments.count <= MAX_LAUNCH_ARGUMENTS;
         rest = list_tail(rest))
        add_argument(&arguments, list_head(rest));
    LaunchOrder order;
    read_order(args, &order);
    return launch_with(vm, &order, &arguments);
}

static Value launch(Vm *vm, const Value *args) {
    LaunchOrder order;
    read_order(args, &order);
    return execute_launch(vm, &order, as_items(args[AT_ARGUMENTS]), value_length(args[AT_ARGUMENTS]));
}

static const Builtin builtins[] = {
    {"Execute.run",
     "kernel -> ?device:device -> ?grid:'size -> ?block:'size -> ?threads:'size -> argument list -> unit",
     "Runs a kernel on ~grid blocks of ~block threads, or on exactly ~threads threads, with arguments such as "
     "[Vec v; Int n; Float 2.5]. Raises Kernel_error if the launch is refused, and Kernel_fault if a thread fails.",
     .call = run},
    {"Execute.launch", "kernel -> device option -> 'size option -> 'size option -> 'size option -> 'a array -> unit",
     "What a direct call of a kernel stands for.", .call = launch, .is_private = true},
};

const LibraryModule execute_module = {"Execute", LIBRARY_BUILTINS(builtins)};
