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

static Expr *new_apply(Infer *infer, Expr *function, Expr **arguments, size_t count, Span span) {
    if (count == 0)
        return function;
    Expr *expr = new_expr(infer, EXPR_APPLY, span);
    expr->apply.function = function;
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(infer->arena, &expr->apply.args, (Arg){.value = arguments[i]});
    return expr;
}

/* Adds a binding of the value to a `let`, and returns its name. */
static Expr *evaluate_first(Infer *infer, Expr *let, Expr *value) {
    Pattern *name = new_name(infer, value->span);
    LIST_PUSH(infer->arena, &let->let.definitions.bindings,
              (Binding){.pattern = name, .value = value, .span = value->span});
    return new_variable(infer, name->binder, value->span);
}

static void restore_labels(Infer *infer, Expr *fun, Type *type, const ExprList *arguments, size_t given) {
    Param *param = fun->fun.params.items;
    for (size_t i = 0; i < arguments->count; i++, type = type->args.items[1]) {
        type = type_expand(infer, type);
        if (i >= given)
            fun->fun.body->apply.args.items[i - given].label = type->label;
        if (!arguments->items[i])
            param++->label = type->label;
    }
}

/* f a _ c becomes `let g = f a and z = c in fun y -> g y z`. */
Expr *elaborate_call(Infer *infer, Expr *function, Type *type, const ExprList *arguments, Span span) {
    size_t given = 0;
    while (given < arguments->count && arguments->items[given])
        given++;
    Expr *start = new_apply(infer, function, arguments->items, given, span);
    if (given == arguments->count)
        return start;

    Expr *let = new_expr(infer, EXPR_LET, span), *fun = let->let.body = new_expr(infer, EXPR_FUN, span);
    Expr *started = evaluate_first(infer, let, start);
    ExprList rest = {0};
    for (size_t i = given; i < arguments->count; i++) {
        Pattern *param = arguments->items[i] ? NULL : new_name(infer, span);
        if (param)
            LIST_PUSH(infer->arena, &fun->fun.params, (Param){.pattern = param});
        LIST_PUSH(infer->arena, &rest,
                  param ? new_variable(infer, param->binder, span) : evaluate_first(infer, let, arguments->items[i]));
    }
    fun->fun.body = new_apply(infer, started, rest.items, rest.count, span);
    restore_labels(infer, fun, type, arguments, given);
    return let;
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

Expr *elaborate_array(Infer *infer, ExprList elements, Span span) {
    Expr *expr = new_expr(infer, EXPR_ARRAY, span);
    expr->parts = elements;
    return expr;
}
