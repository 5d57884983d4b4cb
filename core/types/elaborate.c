/* Spells out what types decided, in syntax that the bytecode compiler can read without them. */
#include "core/types/elaborate.h"

#include "core/types/scope.h"
#include "core/types/unify.h"

static Expr *new_expr(Infer *infer, ExprKind kind, Span span) {
    Expr *expr = ARENA_NEW(infer->arena, Expr);
    expr->kind = kind;
    expr->span = span;
    return expr;
}

static Expr *new_variable(Infer *infer, Binder *binder, Span span) {
    Expr *expr = new_expr(infer, EXPR_VAR, span);
    expr->var.path = (Path){.name = binder->name, .span = span};
    expr->var.binder = binder;
    return expr;
}

static Pattern *new_name(Infer *infer, Span span) {
    Pattern *pattern = ARENA_NEW(infer->arena, Pattern);
    *pattern = (Pattern){.kind = PATTERN_VAR, .span = span, .name = "argument"};
    pattern->binder = scope_new_binder(infer, pattern->name, false);
    return pattern;
}

Expr *elaborate_option(Infer *infer, Expr *value, Span span) {
    const TypeDecl *option = infer->checker->primitives[PRIMITIVE_OPTION];
    Expr *expr = new_expr(infer, EXPR_CONSTRUCT, value ? value->span : span);
    expr->construct.constructor = option->constructors.items[value != NULL];
    expr->construct.path = (Path){.name = expr->construct.constructor->name, .span = span};
    expr->construct.argument = value;
    return expr;
}

static Expr *new_apply(Infer *infer, Expr *function, const Arg *args, size_t count, Span span) {
    if (count == 0)
        return function;
    Expr *expr = new_expr(infer, EXPR_APPLY, span);
    expr->apply.function = function;
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(infer->arena, &expr->apply.args, args[i]);
    return expr;
}

/* Adds a binding of the value to a `let`, and returns its name. A name needs no other. */
static Expr *evaluate_first(Infer *infer, Expr *let, Expr *value) {
    if (value->kind == EXPR_VAR && !value->elaborated)
        return value;
    Pattern *name = new_name(infer, value->span);
    LIST_PUSH(infer->arena, &let->let.definitions.bindings,
              (Binding){.pattern = name, .value = value, .span = value->span});
    return new_variable(infer, name->binder, value->span);
}

/* As in OCaml, `f a _ c` becomes `let z = c in let g = f a in fun y -> g y z`: the arguments that are given are
 * evaluated from right to left, and then f gets those before the gap. If these are all optional, f waits for the
 * missing one instead. A later gap is treated in the same way, inside the new function. */
static Expr *apply_with_gaps(Infer *infer, Expr *function, Arg *args, size_t count, Span span) {
    size_t gap = 0;
    bool are_all_optional = true;
    for (; gap < count && args[gap].value; gap++)
        are_all_optional &= args[gap].label.kind == LABEL_OPTIONAL;
    if (gap == count)
        return new_apply(infer, function, args, count, span);

    size_t passed = are_all_optional ? 0 : gap;
    Expr *let = new_expr(infer, EXPR_LET, span), *fun = let->let.body = new_expr(infer, EXPR_FUN, span);
    for (size_t i = count; i-- > passed;)
        if (args[i].value)
            args[i].value = evaluate_first(infer, let, args[i].value);
    Expr *started = evaluate_first(infer, let, new_apply(infer, function, args, passed, span));

    Pattern *param = new_name(infer, span);
    LIST_PUSH(infer->arena, &fun->fun.params, (Param){.label = args[gap].label, .pattern = param});
    args[gap].value = new_variable(infer, param->binder, span);
    fun->fun.body = apply_with_gaps(infer, started, args + passed, count - passed, span);
    return let->let.definitions.bindings.count > 0 ? let : fun;
}

Expr *elaborate_call(Infer *infer, Expr *function, Type *type, const ExprList *arguments, Span span) {
    Arg *args = ARENA_ARRAY(infer->arena, Arg, arguments->count);
    for (size_t i = 0; i < arguments->count; i++) {
        args[i].value = arguments->items[i];
        if (type) {
            type = type_expand(infer, type);
            args[i].label = type->label;
            type = type->args.items[1];
        }
    }
    return apply_with_gaps(infer, function, args, arguments->count, span);
}

Expr *elaborate_forwarder(Infer *infer, Expr *callee, Type *type) {
    Span span = callee->span;
    Expr *fun = new_expr(infer, EXPR_FUN, span), *call = fun->fun.body = new_expr(infer, EXPR_APPLY, span);
    call->apply.function = callee;
    for (type = type_expand(infer, type); type->tag == TYPE_ARROW; type = type_expand(infer, type->args.items[1])) {
        Pattern *param = new_name(infer, span);
        param->name = param->binder->name = arena_printf(infer->arena, "argument %zu", fun->fun.params.count + 1);
        LIST_PUSH(infer->arena, &fun->fun.params, (Param){.label = type->label, .pattern = param});
        LIST_PUSH(infer->arena, &call->apply.args,
                  (Arg){.label = type->label, .value = new_variable(infer, param->binder, span)});
    }
    return fun;
}

Expr *elaborate_library_value(Infer *infer, const char *name, Span span) {
    Binder *binder = checker_library_value(infer->checker, name);
    if (!binder)
        diag_error(infer->diag, span, "the library has no %s", name);
    return binder ? new_variable(infer, binder, span) : NULL;
}

Expr *elaborate_getter(Infer *infer, const Expr *access) {
    Expr *getter = elaborate_library_value(infer, access->field.name.getter, access->span);
    return getter ? new_apply(infer, getter, &(Arg){.value = access->field.record}, 1, access->span) : NULL;
}

Expr *elaborate_array(Infer *infer, ExprList elements, Span span) {
    Expr *expr = new_expr(infer, EXPR_ARRAY, span);
    expr->parts = elements;
    return expr;
}
