/* Reading and defining names, calling functions and launching kernels. Each is a phrase with no syntax: the type
 * checker sees the host's values as it would see expressions, so no call can break a function's types. */
#include "core/library/handles.h"
#include "core/library/launch/device.h"
#include "core/library/launch/kernel.h"
#include "core/runtime/loans.h"
#include "core/types/sarek.h"
#include "core/vm/control.h"
#include "libisarek/state.h"

#include <ctype.h>
#include <string.h>

static void begin_phrase(Call *call) {
    call->infer = checker_begin_phrase(vm_checker(call->vm), &call->arena, &call->diag);
}

static IsarekStatus end_phrase(Call *call, IsarekStatus status) {
    checker_rollback(vm_checker(call->vm));
    call->infer = NULL;
    return status;
}

/* For a phrase that fails before it has run anything. */
static IsarekStatus abandon_phrase(Call *call) {
    type_undo(call->infer, 0);
    return end_phrase(call, ISAREK_ERROR);
}

IsarekStatus work_get(Call *call) {
    const char *name = ((const Request *)call->request)->name;
    const Binder *binder = checker_find_value(vm_checker(call->vm), name);
    if (!binder || !binder->value || !binder->type) {
        diag_error(&call->diag, NO_SPAN, "nothing is called %s", name);
        return ISAREK_UNBOUND;
    }
    begin_phrase(call);
    IsarekValue *value = &call->result->value;
    if (!value_export(call, binder->value, binder->type, value))
        return end_phrase(call, ISAREK_ERROR);
    if (value->tag == ISAREK_FUNCTION)
        value->as.handle->name = binder->name;
    return end_phrase(call, ISAREK_OK);
}

static bool is_value_name(const char *name) {
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_' || name[length] == '\'')
        length++;
    return !name[length] && (islower((unsigned char)*name) || *name == '_');
}

IsarekStatus work_set(Call *call) {
    const Request *request = call->request;
    if (!is_value_name(request->name)) {
        diag_error(&call->diag, NO_SPAN, "%s cannot name a value in OCaml", request->name);
        diag_hint(&call->diag, "a value's name starts with a small letter, as in `x`");
        return ISAREK_ERROR;
    }
    begin_phrase(call);
    call->label = request->name;
    Binder *binder = scope_new_binder(call->infer, request->name, true);
    binder->type = type_variable(call->infer);
    Value value = value_import(call, request->values, binder->type);
    if (value == VALUE_RAISED || !checker_settle_phrase(vm_checker(call->vm)))
        return abandon_phrase(call);
    binder->value = value;
    scope_bind(call->infer, SPACE_VALUE, binder->name, binder);
    checker_commit(vm_checker(call->vm));
    return ISAREK_OK;
}

/* The next argument with that label, or for NULL with none, that is not yet taken. */
static const IsarekValue *take_argument(Call *call, bool *is_taken, const char *label) {
    const Request *request = call->request;
    for (size_t i = 0; i < request->count; i++) {
        const char *name = request->values[i].name;
        if (!is_taken[i] && (name && label ? strcmp(name, label) == 0 : name == label)) {
            is_taken[i] = true;
            call->label = label;
            call->position += !label;
            return &request->values[i];
        }
    }
    return NULL;
}

static bool check_all_taken(Call *call, const bool *is_taken, Type *type) {
    const Request *request = call->request;
    for (size_t i = 0; i < request->count; i++) {
        if (is_taken[i])
            continue;
        if (request->values[i].name)
            diag_error(&call->diag, NO_SPAN, "%s has no label ~%s", call->callee, request->values[i].name);
        else
            diag_error(&call->diag, NO_SPAN, "%s is given too many arguments", call->callee);
        if (type)
            diag_note(&call->diag, "its type is %s", type_text(call->infer, type));
        else
            diag_note(&call->diag, "a launch takes threads, grid, block and device");
        return false;
    }
    return true;
}

/* An optional parameter that is left out is None, and a unit may be left out too. */
static Value import_parameter(Call *call, bool *is_taken, const Type *arrow, Type *whole) {
    Label label = arrow->label;
    Type *parameter = arrow->args.items[0];
    const IsarekValue *argument = take_argument(call, is_taken, label.kind == LABEL_NONE ? NULL : label.name);
    if (argument || label.kind == LABEL_OPTIONAL || type_is(call->infer, parameter, PRIMITIVE_UNIT))
        return value_import(call, argument ? argument : &(IsarekValue){0}, parameter);
    if (label.kind == LABEL_NAMED)
        diag_error(&call->diag, NO_SPAN, "%s needs its argument ~%s", call->callee, label.name);
    else
        diag_error(&call->diag, NO_SPAN, "%s is given too few arguments", call->callee);
    diag_note(&call->diag, "its type is %s", type_text(call->infer, whole));
    return VALUE_RAISED;
}

static IsarekStatus run(Call *call, Value function, size_t count, const Value *arguments, Type *type) {
    if (!checker_settle_phrase(vm_checker(call->vm)))
        return abandon_phrase(call);
    Value value = vm_call(call->vm, function, count, arguments);
    bool is_exported = value == VALUE_RAISED || value_export(call, value, type, &call->result->value);
    IsarekStatus status = status_of(call, session_conclude_call(call->session, value, &call->diag));
    return end_phrase(call, is_exported ? status : ISAREK_ERROR);
}

static IsarekStatus apply(Call *call, const IsarekHandle *function, bool *is_taken) {
    Infer *infer = call->infer;
    LIST(Value) arguments = {0};
    /* The arrows are counted first, since an argument may turn a result of any type into a function. */
    Type *type = type_instantiate(infer, function->type, NULL);
    TypeList arrows = {0};
    for (; (type = type_expand(infer, type))->tag == TYPE_ARROW; type = type->args.items[1])
        LIST_PUSH(&call->arena, &arrows, type);
    for (size_t i = 0; i < arrows.count; i++) {
        Value argument = import_parameter(call, is_taken, arrows.items[i], function->type);
        if (argument == VALUE_RAISED)
            return abandon_phrase(call);
        LIST_PUSH(&call->arena, &arguments, argument);
    }
    if (!check_all_taken(call, is_taken, function->type))
        return abandon_phrase(call);
    return run(call, function->value, arguments.count, arguments.items, type);
}

static Value some(Call *call, Value value) {
    return vm_root(call->vm, vm_data(call->vm, checker_library_constructor(vm_checker(call->vm), "Some"), &value));
}

static Value import_size(Call *call, bool *is_taken, const char *label) {
    const IsarekValue *size = take_argument(call, is_taken, label);
    if (!size || size->tag == ISAREK_NONE)
        return vm_none(call->vm);
    Value value = value_import(call, size, overload_new(call->infer, OVERLOAD_SIZE, NULL));
    return value == VALUE_RAISED ? VALUE_RAISED : some(call, value);
}

/* The one that is named, or else that of an array in a GPU's memory. */
static Value import_device(Call *call, bool *is_taken) {
    Runtime *runtime = vm_runtime(call->vm);
    const IsarekValue *query = take_argument(call, is_taken, "device");
    Device *device = NULL;
    if (!query || query->tag == ISAREK_NONE) {
        for (size_t i = 0; !device && i < call->offers.count; i++)
            device = loans_home(handle_vector(call->offers.items[i].vector));
        return device ? some(call, handle_of_device(call->vm, device)) : vm_none(call->vm);
    }
    if (query->tag == ISAREK_STRING)
        device = runtime_find_device(runtime, arena_strndup(&call->arena, query->as.text.bytes, query->as.text.length),
                                     &call->diag);
    else if (query->tag == ISAREK_INT)
        device =
            runtime_find_device(runtime, arena_printf(&call->arena, "%lld", (long long)query->as.integer), &call->diag);
    else
        return value_import(call, query,
                            type_applied(call->infer, PRIMITIVE_OPTION, type_primitive(call->infer, PRIMITIVE_DEVICE)));
    return device ? some(call, handle_of_device(call->vm, device)) : VALUE_RAISED;
}

/* The kernel's own checker types the arguments, so here each may be anything. */
static IsarekStatus launch(Call *call, Value kernel, bool *is_taken) {
    const Request *request = call->request;
    call->is_launch = true;
    call->callee = kernel_name(handle_kernel(kernel));
    size_t count = 0;
    for (size_t i = 0; i < request->count; i++)
        count += !request->values[i].name;
    Value values = vm_root(call->vm, vm_tuple(call->vm, count, NULL));
    for (size_t i = 0; i < count; i++) {
        const IsarekValue *argument = take_argument(call, is_taken, NULL);
        call->label = kernel_parameter_name(handle_kernel(kernel), i);
        Value value = value_import(call, argument, type_variable(call->infer));
        if (value == VALUE_RAISED)
            return abandon_phrase(call);
        as_items(values)[i] = value;
    }
    enum { AT_KERNEL, AT_DEVICE, AT_SIZES, AT_VALUES = AT_SIZES + 3, ARGUMENT_COUNT };
    static const char *const sizes[] = {"grid", "block", "threads"};
    Value arguments[ARGUMENT_COUNT] = {[AT_KERNEL] = kernel, [AT_VALUES] = values};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if ((arguments[AT_SIZES + i] = import_size(call, is_taken, sizes[i])) == VALUE_RAISED)
            return abandon_phrase(call);
    if ((arguments[AT_DEVICE] = import_device(call, is_taken)) == VALUE_RAISED ||
        !check_all_taken(call, is_taken, NULL))
        return abandon_phrase(call);
    if (!call->owner->launcher)
        call->owner->launcher = vm_library_value(call->vm, "Execute.launch");
    return run(call, call->owner->launcher, ARGUMENT_COUNT, arguments, type_primitive(call->infer, PRIMITIVE_UNIT));
}

IsarekStatus work_call(Call *call) {
    const Request *request = call->request;
    const IsarekHandle *function = request->handle;
    if (function->session != call->owner || !function->type) {
        diag_error(&call->diag, NO_SPAN, "this is not a function of this session");
        return ISAREK_ERROR;
    }
    begin_phrase(call);
    call->callee = function->name ? function->name : "the function";
    bool *is_taken = ARENA_ARRAY(&call->arena, bool, request->count);
    if (sarek_is_launchable(call->infer, function->type))
        return launch(call, function->value, is_taken);
    return apply(call, function, is_taken);
}

IsarekStatus work_show(Call *call) {
    const IsarekHandle *handle = ((const Request *)call->request)->handle;
    begin_phrase(call);
    Type *type = handle->type ? handle->type : vector_type(call, handle_vector(handle->value)->kind);
    Buffer text = {0};
    vm_show_answer(call->vm, &(Answer){.type = type, .is_result = true}, handle->value, &text);
    call->result->value = string_value(call, buffer_text(&text), text.length);
    buffer_release(&text);
    return end_phrase(call, ISAREK_OK);
}
