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
    if (check->assigned_fields.count > 0 && !check->has_failed)
        kcheck_aliases(check);
    lints_finish(check, is_kernel && !check->has_failed);
    if (!check->has_failed)
        return check->checked;
    kcheck_finish_report(check);
    return NULL;
}

static void check_parameters(KCheck *check) {
    const KVariableList *params = &check->checked->params;
    for (size_t i = 0; i < params->count; i++) {
        const KVariable *param = params->items[i];
        if (!ktype_narrow(&check->types, param->type, KSET_SCALAR | KSET(KTYPE_UNIT) | KSET(KTYPE_MEMORY)) &&
            kcheck_fail(check, param->span, "a kernel's parameter is a number, a bool or a vector, but this one is %s",
                        kcheck_a(check, param->type)))
            diag_hint(check->diag, ktype_as(param->type, KTYPE_TUPLE)
                                       ? "parameters follow each other without commas, as in `let%%kernel k a b = ...`"
                                       : "a kernel can capture such a value, or take it in a vector");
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
        check.checked->body =
            kcheck_apply_open(&check, function, KSET_DATA | KSET(KTYPE_MEMORY), &check.checked->params);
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
