/* Names: locals, intrinsics, and the host's values as terms. */
#include "core/kernel/check/state.h"
#include "core/types/checker.h"

#include <string.h>

static IntrinsicUse intrinsic_at_path(KCheck *check, const Path *path) {
    const char *name = path->modules.count ? path_show(check->arena, path) : path->name;
    for (const KScope *scope = check->scope; scope; scope = scope->outer) {
        IntrinsicUse use = {0};
        if (scope->opened && (use = intrinsic_find(arena_printf(check->arena, "%s.%s", scope->opened, name))).row)
            return use;
    }
    return intrinsic_find(name);
}

IntrinsicUse kcheck_intrinsic_named(KCheck *check, const Expr *expr) {
    if (expr->kind != EXPR_VAR)
        return (IntrinsicUse){0};
    const Binder *binder = expr->var.binder;
    if (!binder)
        return intrinsic_at_path(check, &expr->var.path);
    return binder->library_name ? intrinsic_find(binder->library_name) : (IntrinsicUse){0};
}

Capture *kcheck_capture_path(KCheck *check, const Expr *expr) {
    if (expr->kind == EXPR_VAR) {
        const Binder *binder = expr->var.binder;
        if (!binder || kcheck_find_local(check, binder) || kcheck_intrinsic_named(check, expr).row)
            return NULL;
        bool is_bound = closure_capture(check->closure->value, binder) != 0;
        return is_bound ? capture_name(check->captures, check->closure, binder, expr->span) : NULL;
    }
    const Field *field = expr->kind == EXPR_FIELD ? expr->field.name.field : NULL;
    const Capture *record = field ? kcheck_capture_path(check, expr->field.record) : NULL;
    if (!record || !value_is(record->value, OBJECT_DATA) || value_constructor(record->value)->owner != field->owner)
        return NULL;
    return capture_step(check->captures, record, CAPTURE_PART, field->index);
}

Term *kcheck_name(KCheck *check, const Expr *expr) {
    const KScope *local = kcheck_find_local(check, expr->var.binder);
    if (local && local->recursive)
        return kcheck_function_value(check, local->recursive, expr->span);
    if (local)
        return term_variable(check, local->variable, expr->span);
    IntrinsicUse use = kcheck_intrinsic_named(check, expr);
    if (use.row)
        return kcheck_intrinsic_value(check, use, expr->var.path.name, expr->span);
    Capture *capture = kcheck_capture_path(check, expr);
    if (capture)
        return kcheck_capture(check, capture, expr->span);
    kcheck_unknown_name(check, &expr->var.path);
    return term_unknown(check, expr->span);
}

static Term *capture_scalar(KCheck *check, KSet allowed, Span span) {
    return term_new(check, TERM_CAPTURE, ktype_open(&check->types, allowed, span), span);
}

/* Every use of a vector shares one type, by which the lowering finds it. */
static Term *capture_vector(KCheck *check, Capture *capture, Span span) {
    if (!capture->type) {
        capture->type = ktype_of_vector(&check->types, capture->form.identity);
        capture->type->parts.items[0]->origin = span;
        LIST_PUSH(check->arena, &check->checked->vectors, capture);
    }
    return term_new(check, TERM_CAPTURE, capture->type, span);
}

static TermList capture_parts(KCheck *check, const Capture *capture, CaptureStep step, size_t count, Span span) {
    TermList parts = {0};
    for (size_t i = 0; i < count && !check->has_failed; i++) {
        Term *part = kcheck_capture(check, capture_step(check->captures, capture, step, i), span);
        LIST_PUSH(check->arena, &parts, part);
    }
    return parts;
}

static Term *capture_data(KCheck *check, const Capture *capture, Span span) {
    const Constructor *constructor = value_constructor(capture->value);
    const TypeDecl *decl = constructor->owner;
    if (decl->primitive == PRIMITIVE_REF) {
        Capture *contents = capture_step(check->captures, capture, CAPTURE_PART, 0);
        return term_ref(check, kcheck_capture(check, contents, span), span);
    }
    bool was_fine = !check->has_failed;
    KType *type = kcheck_declared_type(check, decl, span);
    if (was_fine && check->has_failed && decl->primitive == PRIMITIVE_LIST)
        diag_hint(check->diag, "a kernel can read an array: on the host, make one with `Array.of_list %s`",
                  capture->name);
    size_t index =
        decl->primitive == PRIMITIVE_EXN ? kcheck_captured_exception(check, capture->value, span) : constructor->index;
    TermList parts = capture_parts(check, capture, CAPTURE_PART, constructor->args.count, span);
    if (decl->form != DECL_RECORD) {
        Term *payload = parts.count > 1 ? term_tuple(check, parts, span) : parts.count ? parts.items[0] : NULL;
        return term_construct(check, type, index, payload, span);
    }
    for (size_t i = 0; i < parts.count && !check->has_failed; i++)
        kcheck_expect(check, parts.items[i], type->parts.items[i], NULL);
    Term *term = term_new(check, TERM_TUPLE, type, span);
    term->parts = parts;
    return term;
}

/* A function of the library's that kernels cannot run as it is may have a version for them. */
static const Binder *kernel_version(KCheck *check, const char *library_name) {
    const Binder *binder =
        checker_library_value(vm_checker(check->vm), arena_printf(check->arena, "%s_in_kernel", library_name));
    return binder && binder->value ? binder : NULL;
}

static Term *capture_function(KCheck *check, const Capture *capture, Span span) {
    check->checked->takes_function |= !capture->is_fixed;
    const char *library_name = function_library_name(capture->value);
    IntrinsicUse use = library_name ? intrinsic_find(library_name) : (IntrinsicUse){0};
    if (use.row)
        return kcheck_intrinsic_value(check, use, library_name, span);
    const Binder *stand_in = library_name ? kernel_version(check, library_name) : NULL;
    if (stand_in)
        capture = capture_root(check->captures, stand_in->value, true);
    if (value_is(capture->value, OBJECT_BUILTIN)) {
        kcheck_refuse_function(check, span, library_name);
        return term_unknown(check, span);
    }
    KFunction *function = kfunction_new(check, closure_syntax(capture->value), capture, NULL);
    function->is_closure = true;
    if (!function->syntax->fun.name && capture->name && span_is_users(span))
        function->name = capture->name;
    if (stand_in)
        function->name = library_name;
    if (!check->checked->user_span.source && !function->syntax->span.source->is_library)
        check->checked->user_span = function->syntax->span;
    Term *term = kcheck_function_value(check, function, span);
    /* So that an error names the function, and not a list or a string that it is given. */
    if (library_name && span_is_users(span))
        kcheck_apply_open(check, term, KSET_ANY, &(KVariableList){0});
    return term;
}

/* The VM keeps the arguments in the order of the parameters, whatever their labels. */
static Term *capture_partial(KCheck *check, const Capture *capture, Span span) {
    Term *callee = kcheck_capture(check, capture_step(check->captures, capture, CAPTURE_FUNCTION, 0), span);
    TermList given = capture_parts(check, capture, CAPTURE_ARGUMENT, partial_count(capture->value), span);
    if (check->has_failed)
        return callee;
    const KFunction *function = ktype_resolve(callee->type)->callables.items[0]->function;
    Arguments args = {0};
    for (size_t i = 0; i < given.count; i++)
        LIST_PUSH(
            check->arena, &args,
            (Argument){.label = function ? function->params.items[i]->label : (Label){0}, .term = given.items[i]});
    return kcheck_apply(check, callee, args, span);
}

static Term *refuse_capture(KCheck *check, const Capture *capture, Span span) {
    Value value = capture->value;
    const char *what = value_is(value, OBJECT_STRING)    ? "string"
                       : value_is(value, OBJECT_FOREIGN) ? as_foreign(value)->class->name
                                                         : "value";
    if (!kcheck_refuse(check, span, arena_printf(check->arena, "the %s %s", what, capture->name)))
        return term_unknown(check, span);
    if (strcmp(what, "kernel") == 0)
        diag_hint(check->diag, "a kernel cannot call another; put what they share in a `let[@sarek.module]` function");
    else if (value_is(value, OBJECT_STRING))
        diag_hint(check->diag, "capture its chars, `Array.of_seq (String.to_seq %s)`, which the host makes first",
                  capture->name);
    else
        diag_note(
            check->diag,
            "kernels use numbers, bools, chars, vectors, plain functions, and arrays, records and variants of those");
    return term_unknown(check, span);
}

static Term *capture_object(KCheck *check, Capture *capture, Span span) {
    switch (as_object(capture->value)->kind) {
    case OBJECT_FLOAT: return capture_scalar(check, KSET_FLOAT, span);
    case OBJECT_INT64: return capture_scalar(check, KSET(KTYPE_INT64), span);
    case OBJECT_TUPLE:
        return term_tuple(check, capture_parts(check, capture, CAPTURE_PART, value_length(capture->value), span), span);
    case OBJECT_ARRAY: return kcheck_table(check, capture, span);
    case OBJECT_DATA: return capture_data(check, capture, span);
    case OBJECT_CLOSURE:
    case OBJECT_BUILTIN: return capture_function(check, capture, span);
    case OBJECT_PARTIAL: return capture_partial(check, capture, span);
    default:
        return value_vector_methods(capture->value) ? capture_vector(check, capture, span)
                                                    : refuse_capture(check, capture, span);
    }
}

static Term *capture_value(KCheck *check, Capture *capture, Span span) {
    Value value = capture->value;
    if (value_is_int(value) && check->has_wide_ints)
        return capture_scalar(check, KSET_INTEGER, span);
    if (value_is_int(value) || value_has_tag(value, TAG_INT32))
        return capture_scalar(check, KSET(KTYPE_INT32), span);
    if (value_is_constant(value))
        return capture_data(check, capture, span);
    if (value_has_tag(value, TAG_BOOL))
        return capture_scalar(check, KSET(KTYPE_BOOL), span);
    if (value_has_tag(value, TAG_CHAR))
        return capture_scalar(check, KSET(KTYPE_CHAR), span);
    if (value == VALUE_UNIT)
        return term_simple(check, LITERAL_UNIT, 0, span);
    if (!value_is_object(value))
        return refuse_capture(check, capture, span);
    if (check->nesting >= KERNEL_MAX_NESTING) {
        kcheck_fail(check, span, "%s nests more than %d levels deep", capture->name, KERNEL_MAX_NESTING);
        return term_unknown(check, span);
    }
    check->nesting++;
    Term *term = capture_object(check, capture, span);
    check->nesting--;
    return term;
}

Term *kcheck_capture(KCheck *check, Capture *capture, Span span) {
    Term *term = capture_value(check, capture, span);
    term->capture = capture;
    return term;
}
