/* Reading and defining names, and calling functions. Each is a phrase with no syntax: the type
 * checker sees the host's values as it would see expressions, so no call can break a function's types. */
#include "core/library/handles.h"
#include "core/types/sarek.h"
#include "core/vm/control.h"
#include "libisarek/state.h"

#include <ctype.h>
#include <string.h>

enum { ARGUMENTS_ON_THE_STACK = 32 };

void begin_phrase(Call *call) {
    if (!call->infer)
        call->infer = checker_begin_phrase(vm_checker(call->vm), &call->arena, &call->diag);
}

IsarekStatus end_phrase(Call *call, IsarekStatus status) {
    if (call->infer)
        checker_rollback(vm_checker(call->vm));
    call->infer = NULL;
    return status;
}

IsarekStatus abandon_phrase(Call *call) {
    if (call->infer)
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

const IsarekValue *take_argument(Call *call, const char *label) {
    const Request *request = call->request;
    for (size_t i = 0; i < request->count; i++) {
        const char *name = request->values[i].name;
        if (!call->is_taken[i] && (name && label ? *name == *label && strcmp(name, label) == 0 : name == label)) {
            call->is_taken[i] = true;
            call->label = label;
            call->position += !label;
            return &request->values[i];
        }
    }
    return NULL;
}

bool check_all_taken(Call *call, Type *type) {
    const Request *request = call->request;
    for (size_t i = 0; i < request->count; i++) {
        if (call->is_taken[i])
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
static Value import_parameter(Call *call, const Type *arrow, Type *whole) {
    Label label = arrow->label;
    Type *parameter = arrow->args.items[0];
    const IsarekValue *argument = take_argument(call, label.kind == LABEL_NONE ? NULL : label.name);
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

static IsarekStatus apply(Call *call, const IsarekHandle *function) {
    call->owner->sink.expect_long_work(&call->owner->sink);
    call->callee = function->name ? function->name : "the function";
    Infer *infer = call->infer;
    LIST(Value) arguments = {0};
    /* The arrows are counted first, since an argument may turn a result of any type into a function. */
    Type *type = type_instantiate(infer, function->type, NULL);
    TypeList arrows = {0};
    for (; (type = type_expand(infer, type))->tag == TYPE_ARROW; type = type->args.items[1])
        LIST_PUSH(&call->arena, &arrows, type);
    for (size_t i = 0; i < arrows.count; i++) {
        Value argument = import_parameter(call, arrows.items[i], function->type);
        if (argument == VALUE_RAISED)
            return abandon_phrase(call);
        LIST_PUSH(&call->arena, &arguments, argument);
    }
    if (!check_all_taken(call, function->type))
        return abandon_phrase(call);
    return run(call, function->value, arguments.count, arguments.items, type);
}

IsarekStatus work_call(Call *call) {
    const Request *request = call->request;
    IsarekHandle *function = request->handle;
    if (function->session != call->owner || !function->type) {
        diag_error(&call->diag, NO_SPAN, "this is not a function of this session");
        return ISAREK_ERROR;
    }
    bool few[ARGUMENTS_ON_THE_STACK] = {0};
    call->is_taken = request->count <= COUNT_OF(few) ? few : ARENA_ARRAY(&call->arena, bool, request->count);
    if (!function->is_kernel) {
        begin_phrase(call);
        function->is_kernel = sarek_is_launchable(call->infer, function->type);
    }
    IsarekStatus status = function->is_kernel ? launch_kernel(call, function->value) : apply(call, function);
    call->is_taken = NULL;
    return status;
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
