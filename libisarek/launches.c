/* Launching a kernel for the host. The kernel's own checker types the arguments, so numbers and arrays go straight to
 * it, and only the rest need a phrase of the host's checker. */
#include "core/library/handles.h"
#include "core/library/launch/device.h"
#include "core/library/launch/execute.h"
#include "core/library/launch/kernel.h"
#include "libisarek/state.h"

static bool is_small_integer(const IsarekValue *value) {
    return value->tag == ISAREK_INT && value->as.integer == (int32_t)value->as.integer;
}

static Value import_argument(Call *call, const IsarekValue *argument) {
    if (is_small_integer(argument))
        return value_int(argument->as.integer);
    if (argument->tag == ISAREK_FLOAT)
        return vm_root(call->vm, vm_float(call->vm, argument->as.real));
    if (argument->tag == ISAREK_ARRAY)
        return array_to_vector(call, argument->as.array);
    begin_phrase(call);
    return value_import(call, argument, type_variable(call->infer));
}

/* There are `count` of them, and they stay rooted. */
static const Value *import_arguments(Call *call, const Kernel *kernel, size_t count) {
    Value *values = as_items(vm_root(call->vm, vm_tuple(call->vm, count, NULL)));
    for (size_t i = 0; i < count; i++) {
        const IsarekValue *argument = take_argument(call, NULL);
        call->label = kernel_parameter_name(kernel, i);
        Value value = import_argument(call, argument);
        if (value == VALUE_RAISED)
            return NULL;
        values[i] = value;
    }
    return values;
}

static bool import_size(Call *call, const char *label, LaunchSize *size) {
    const IsarekValue *given = take_argument(call, label);
    if (!given || given->tag == ISAREK_NONE)
        return true;
    Value value;
    if (is_small_integer(given)) {
        value = value_int(given->as.integer);
    } else {
        begin_phrase(call);
        value = value_import(call, given, overload_new(call->infer, OVERLOAD_SIZE, NULL));
    }
    if (value == VALUE_RAISED || (call->infer && !checker_settle_phrase(vm_checker(call->vm))))
        return false;
    execute_read_size(value, size);
    return true;
}

static Device *import_device(Call *call, const IsarekValue *query) {
    Runtime *runtime = vm_runtime(call->vm);
    if (query->tag == ISAREK_STRING)
        return runtime_find_device(runtime, arena_strndup(&call->arena, query->as.text.bytes, query->as.text.length),
                                   &call->diag);
    if (query->tag == ISAREK_INT)
        return runtime_find_device(runtime, arena_printf(&call->arena, "%lld", (long long)query->as.integer),
                                   &call->diag);
    begin_phrase(call);
    Value value = value_import(call, query, type_primitive(call->infer, PRIMITIVE_DEVICE));
    return value == VALUE_RAISED ? NULL : handle_device(value);
}

/* The one that is named, or else that of an array in a GPU's memory, or else none. */
static bool choose_device(Call *call, Device **device) {
    const IsarekValue *query = take_argument(call, "device");
    if (query && query->tag != ISAREK_NONE)
        return (*device = import_device(call, query)) != NULL;
    for (size_t i = 0; !*device && i < call->offers.count; i++)
        if (call->offers.items[i].vector)
            *device = loans_home(handle_vector(call->offers.items[i].vector));
    return true;
}

IsarekStatus launch_kernel(Call *call, Value kernel) {
    const Request *request = call->request;
    LaunchOrder order = {.kernel = handle_kernel(kernel)};
    call->is_launch = true;
    call->callee = kernel_name(order.kernel);
    size_t count = 0;
    for (size_t i = 0; i < request->count; i++)
        count += !request->values[i].name;
    const Value *values = import_arguments(call, order.kernel, count);
    if (!values || !import_size(call, "grid", &order.sizes.grid) || !import_size(call, "block", &order.sizes.block) ||
        !import_size(call, "threads", &order.sizes.threads) || !choose_device(call, &order.device) ||
        !check_all_taken(call, NULL) || (call->infer && !checker_settle_phrase(vm_checker(call->vm))))
        return abandon_phrase(call);
    Value outcome = execute_launch(call->vm, &order, values, count);
    if (outcome == VALUE_RAISED)
        return end_phrase(call, status_of(call, session_conclude_call(call->session, outcome, &call->diag)));
    /* No host code has run, so there is nothing else to conclude. */
    call->owner->sink.flush(&call->owner->sink);
    return end_phrase(call, ISAREK_OK);
}
