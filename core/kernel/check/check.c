/* The kernel checker's entry points. */
#include "core/kernel/check/state.h"

static KCheck begin(Vm *vm, Captures *captures, const Capture *closure, Diag *diag) {
    Arena *arena = captures->arena;
    return (KCheck){.vm = vm,
                    .watch = vm_watch(vm),
                    .arena = arena,
                    .types = ktypes_of_session(vm, arena, NULL),
                    .captures = captures,
                    .diag = diag,
                    .checked = ARENA_NEW(arena, Checked),
                    .closure = closure,
                    .instance = ARENA_NEW(arena, Instance)};
}

/* Every float starts as one of these terms. */
static bool may_be_either_float(const Term *term) {
    bool is_source = term->kind == TERM_CONSTANT || term->kind == TERM_ARGUMENT || term->kind == TERM_CAPTURE ||
                     term->kind == TERM_INTRINSIC;
    /* A table or a structured argument may have floats anywhere inside it. */
    if ((term->kind == TERM_ARGUMENT || term->kind == TERM_CAPTURE) && ktype_resolve(term->type)->is_compound)
        return true;
    return is_source && (ktype_resolve(term->type)->allowed & KSET_FLOAT) == KSET_FLOAT;
}

/* A function keeps its warnings for the kernels that call it, or they would be shown twice. */
static Checked *finish(KCheck *check, bool is_kernel) {
    for (size_t i = 0; i < check->terms.count && kcheck_poll(check); i++) {
        Term *term = check->terms.items[i];
        term_limit_type(check, term);
        if (may_be_either_float(term))
            LIST_PUSH(check->arena, &check->checked->open_floats, term);
    }
    if (check->has_refs && !check->has_failed)
        kcheck_refs(check, is_kernel);
    if (!check->has_failed)
        kcheck_note_element_fields(check);
    if (check->assigned_fields.count > 0 && !check->has_failed)
        kcheck_aliases(check, is_kernel);
    lints_finish(check, is_kernel && !check->has_failed);
    if (!check->has_failed)
        return check->checked;
    kcheck_finish_report(check);
    return NULL;
}

/* Where the code takes an element of that type for an array, as in `v.(r).(c)`. */
static Span use_as_array(const KCheck *check, KType *element, Span otherwise) {
    for (size_t i = 0; i < check->terms.count; i++) {
        const Term *term = check->terms.items[i], *memory = term->kind == TERM_ELEMENT ? term->parts.items[0] : NULL;
        if (memory && ktype_resolve(memory->type) == ktype_resolve(element) && span_is_users(memory->span))
            return memory->span;
    }
    return otherwise;
}

static void check_parameters(KCheck *check) {
    const KVariableList *params = &check->checked->params;
    for (size_t i = 0; i < params->count; i++) {
        const KVariable *param = params->items[i];
        const KType *memory = ktype_as(param->type, KTYPE_MEMORY);
        if (!memory || memory->is_array || ktype_narrow(&check->types, memory->parts.items[0], KSET_DATA))
            continue;
        if (!kcheck_fail(check, use_as_array(check, memory->parts.items[0], param->span),
                         "only a vector or an array has elements, but this is an element of the vector %s",
                         param->name))
            continue;
        diag_hint(check->diag, "a vector with a shape takes all its indices at once, as in `v.(r, c)`");
        diag_hint(check->diag, "to pass an array of arrays, say so, as in `(%s : float array array)`", param->name);
    }
}

/* An error marks the last expression of the kernel's own text. */
static void check_result(KCheck *check, const Term *call) {
    while (call->kind == TERM_SEQUENCE || call->kind == TERM_LET ||
           (call->kind == TERM_CALL && !call->instance->caller->caller))
        call = call->kind == TERM_CALL ? call->instance->body : call->parts.items[call->parts.count - 1];
    if (ktype_narrow(&check->types, call->type, KSET(KTYPE_UNIT)) ||
        !kcheck_fail(check, call->span, "a kernel returns nothing, but this is %s", kcheck_a(check, call->type)))
        return;
    if (ktype_as(call->type, KTYPE_FUNCTION))
        kcheck_explain_function(call->type, check->diag);
    else
        diag_hint(check->diag, "store a result with `out.(i) <- ...`, or drop it with `ignore (...)`");
}

Checked *kcheck_kernel(Vm *vm, Captures *captures, const Capture *closure, Diag *diag) {
    KCheck check = begin(vm, captures, closure, diag);
    Term *function = kcheck_expr(&check, closure_syntax(closure->value)->kernel.body);
    if (!ktype_as(function->type, KTYPE_FUNCTION) &&
        kcheck_fail(&check, function->span, "a kernel is a function, but this is %s", kcheck_a(&check, function->type)))
        diag_hint(diag, "give it parameters, as in `let%%kernel k (v : float32 vector) = ...`");
    if (!check.has_failed) {
        check.checked->body = kcheck_apply_open(&check, function, KSET_ELEMENT, &check.checked->params);
        check_parameters(&check);
        check_result(&check, check.checked->body);
    }
    return finish(&check, true);
}

Checked *kcheck_function(Vm *vm, Captures *captures, Capture *closure, Diag *diag) {
    KCheck check = begin(vm, captures, closure, diag);
    Term *function = kcheck_capture(&check, closure, closure_syntax(closure->value)->span);
    if (!check.has_failed)
        check.checked->body = kcheck_apply_open(&check, function, KSET_ANY, &check.checked->params);
    return finish(&check, false);
}
