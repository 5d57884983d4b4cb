/* Expressions: the dispatch, functions and control. */
#include "core/types/infer.h"
#include "core/types/place.h"

bool expect(Infer *infer, Expr *expr, Type *found, Type *expected) {
    return type_unify(infer, found, expected, &expr->span) || explain_mismatch(infer, expr, found, expected);
}

Type *infer_expr(Infer *infer, Expr *expr) {
    Type *type = type_variable(infer);
    return check_expr(infer, expr, type) ? type : NULL;
}

static bool expect_primitive(Infer *infer, Expr *expr, Primitive found, Type *expected) {
    return expect(infer, expr, type_primitive(infer, found), expected);
}

static bool check_primitive(Infer *infer, Expr *expr, Primitive expected) {
    return check_expr(infer, expr, type_primitive(infer, expected));
}

/* Over one of Stdlib's values, a fallback wins where the expected type rules that value out. */
static Binder *find_variable(Infer *infer, const Expr *expr, Type *expected) {
    Binder *hider = NULL, *fallback = scope_hidden_fallback(infer, &expr->var.path, &hider);
    if (fallback && !type_fits(infer, type_instantiate(infer, hider->type, &expr->span), expected))
        return fallback;
    return scope_find_value(infer, &expr->var.path);
}

Type *infer_data(Infer *infer, Expr *expr) {
    Binder *hider = NULL;
    Binder *fallback = expr->kind == EXPR_VAR ? scope_hidden_fallback(infer, &expr->var.path, &hider) : NULL;
    if (!fallback || type_expand(infer, hider->type)->tag != TYPE_ARROW)
        return infer_expr(infer, expr);
    expr->var.binder = fallback;
    return type_instantiate(infer, fallback->type, &expr->span);
}

static bool check_variable(Infer *infer, Expr *expr, Type *expected) {
    Binder *binder = find_variable(infer, expr, expected);
    expr->var.binder = binder_origin(binder);
    if (!binder && replace_with_place(infer, expr))
        return check_expr(infer, expr, expected);
    if (!binder)
        return explain_unbound(infer, SPACE_VALUE, &expr->var.path);
    if (type_is(infer, binder->type, PRIMITIVE_KERNEL) && is_launcher(infer, expected))
        return check_as_launcher(infer, expr, expected);
    return expect(infer, expr, type_instantiate(infer, binder->type, &expr->span), expected);
}

/* Where the outline does not fit, the parts are checked first, so that the message can show their types. */
static bool check_tuple(Infer *infer, Expr *expr, Type *expected) {
    Type *tuple = type_tuple(infer, expr->parts.count);
    bool fits = type_unify(infer, tuple, expected, &expr->span);
    for (size_t i = 0; i < expr->parts.count; i++)
        if (!check_expr(infer, expr->parts.items[i], tuple->args.items[i]))
            return false;
    return fits || expect(infer, expr, tuple, expected);
}

static bool check_elements(Infer *infer, Expr *expr, Primitive container, Type *expected) {
    Type *element = type_variable(infer), *type = type_applied(infer, container, element);
    bool fits = type_unify(infer, type, expected, &expr->span);
    for (size_t i = 0; i < expr->parts.count; i++)
        if (!check_expr(infer, expr->parts.items[i], element))
            return false;
    return fits || expect(infer, expr, type, expected);
}

static bool check_statement(Infer *infer, Expr *expr) {
    Type *type = infer_expr(infer, expr);
    if (type && type_expand(infer, type)->tag != TYPE_VAR && !type_is(infer, type, PRIMITIVE_UNIT))
        warn_of_discarded_value(infer, expr, type);
    return type != NULL;
}

static bool check_sequence(Infer *infer, Expr *expr, Type *expected) {
    for (size_t i = 0; i + 1 < expr->parts.count; i++)
        if (!check_statement(infer, expr->parts.items[i]))
            return false;
    return check_expr(infer, expr->parts.items[expr->parts.count - 1], expected);
}

Type *function_outline(Infer *infer, const Expr *function) {
    const Expr *body = function->fun.body;
    Type *type = body->kind == EXPR_FUN ? function_outline(infer, body) : type_variable(infer);
    for (size_t i = function->fun.params.count; i-- > 0;) {
        Label label = function->fun.params.items[i].label;
        type = type_arrow(infer, label, type_parameter(infer, label), type);
    }
    return type;
}

static bool enter_parameter(Infer *infer, Param *param, Type *type) {
    if (param->fallback) {
        type = type->args.items[0];
        if (!check_expr(infer, param->fallback, type))
            return false;
    }
    if (!enter_pattern(infer, param->pattern, type))
        return false;
    check_coverage(infer, &(Case){.pattern = param->pattern}, 1, param->pattern->span, false);
    return true;
}

static bool check_function(Infer *infer, Expr *expr, Type *expected) {
    Type *type = function_outline(infer, expr), *rest = type;
    bool fits = type_unify(infer, type, expected, NULL), ok = true;
    size_t scope = infer->shadows.count;
    for (size_t i = 0; ok && i < expr->fun.params.count; i++, rest = rest->args.items[1])
        ok = enter_parameter(infer, &expr->fun.params.items[i], rest->args.items[0]);
    ok = ok && check_expr(infer, expr->fun.body, rest);
    scope_leave(infer, scope);
    if (ok)
        warn_of_unerasable_label(infer, expr, type);
    return ok && (fits || expect(infer, expr, type, expected));
}

static bool check_let(Infer *infer, Expr *expr, Type *expected) {
    bool is_leading = expr == infer->leading_let;
    size_t scope = infer->shadows.count;
    BinderList binders = {0};
    bool ok = expr->kind == EXPR_LET ? check_definitions(infer, &expr->let.definitions, is_leading, &binders)
                                     : check_local_item(infer, expr->let_item.item);
    Expr *body = expr->kind == EXPR_LET ? expr->let.body : expr->let_item.body;
    scope_bind_all(infer, &binders);
    if (is_leading)
        infer->leading_let = body;
    for (size_t i = 0; is_leading && i < binders.count; i++)
        LIST_PUSH(infer->arena, &infer->fallbacks, binders.items[i]);
    ok = ok && check_expr(infer, body, expected);
    scope_leave(infer, scope);
    return ok;
}

static bool check_condition(Infer *infer, Expr *condition) {
    return check_primitive(infer, condition, PRIMITIVE_BOOL) || explain_condition(infer, condition);
}

static bool check_if(Infer *infer, Expr *expr, Type *expected) {
    if (!check_condition(infer, expr->branch.condition))
        return false;
    if (expr->branch.otherwise)
        return check_expr(infer, expr->branch.then, expected) && check_expr(infer, expr->branch.otherwise, expected);
    if (!check_primitive(infer, expr->branch.then, PRIMITIVE_UNIT))
        return explain_missing_else(infer, expr);
    return expect_primitive(infer, expr, PRIMITIVE_UNIT, expected);
}

static bool check_case(Infer *infer, Case *arm, const BinderList *names, Type *expected) {
    size_t scope = infer->shadows.count;
    scope_bind_all(infer, names);
    bool ok = (!arm->guard || check_condition(infer, arm->guard)) && check_expr(infer, arm->body, expected);
    scope_leave(infer, scope);
    return ok;
}

/* Fills in the names of each case. As in OCaml, they are as generic as a `let` would make them. */
static bool check_subject_and_patterns(Infer *infer, Expr *expr, BinderList *names) {
    size_t overloads = infer->overloads.count;
    infer->level++;
    Type *subject = infer_expr(infer, expr->match.subject);
    bool ok = subject != NULL;
    for (size_t i = 0; ok && i < expr->match.cases.count; i++) {
        Pattern *pattern = expr->match.cases.items[i].pattern;
        ok = bind_pattern(infer, pattern, false, &names[i]) && check_case_pattern(infer, pattern, subject);
        if (ok && expr->match.cases.items[i].is_refutation)
            ok = check_refutation(infer, expr->match.cases.items, i, subject);
    }
    if (ok)
        settle_tag_patterns(infer, expr->match.cases.items, expr->match.cases.count);
    infer->level--;
    if (!ok)
        return false;
    generalise_subject(infer, expr->match.subject, subject, overloads);
    for (size_t i = 0; i < expr->match.cases.count; i++)
        for (size_t j = 0; j < names[i].count; j++)
            type_generalise(infer, names[i].items[j]->type);
    return true;
}

static bool check_body_and_handlers(Infer *infer, Expr *expr, BinderList *names, Type *expected) {
    bool ok = check_expr(infer, expr->match.subject, expected);
    for (size_t i = 0; ok && i < expr->match.cases.count; i++) {
        Pattern *pattern = expr->match.cases.items[i].pattern;
        ok = bind_pattern(infer, pattern, false, &names[i]) &&
             check_pattern(infer, pattern, type_primitive(infer, PRIMITIVE_EXN));
    }
    if (ok)
        settle_tag_patterns(infer, expr->match.cases.items, expr->match.cases.count);
    return ok;
}

static bool check_match(Infer *infer, Expr *expr, Type *expected) {
    bool is_try = expr->kind == EXPR_TRY;
    BinderList *names = ARENA_ARRAY(infer->arena, BinderList, expr->match.cases.count);
    if (!(is_try ? check_body_and_handlers(infer, expr, names, expected)
                 : check_subject_and_patterns(infer, expr, names)))
        return false;
    for (size_t i = 0; i < expr->match.cases.count; i++)
        if (!check_case(infer, &expr->match.cases.items[i], &names[i], expected))
            return false;
    check_coverage(infer, expr->match.cases.items, expr->match.cases.count, expr->span, is_try);
    return true;
}

static bool check_for(Infer *infer, Expr *expr, Type *expected) {
    size_t scope = infer->shadows.count;
    bool ok = check_primitive(infer, expr->count.first, PRIMITIVE_INT) &&
              check_primitive(infer, expr->count.last, PRIMITIVE_INT) &&
              enter_pattern(infer, expr->count.counter, type_primitive(infer, PRIMITIVE_INT)) &&
              check_statement(infer, expr->count.body);
    scope_leave(infer, scope);
    return ok && expect_primitive(infer, expr, PRIMITIVE_UNIT, expected);
}

static bool is_constant(const Expr *condition, bool truth) {
    return condition->kind == EXPR_LITERAL && condition->literal.integer == truth;
}

static bool check_typed(Infer *infer, Expr *expr, Type *expected) {
    if (expr->typed.local_types)
        return check_local_types(infer, expr, expected);
    Type *type = annotation_type(infer, expr->typed.type);
    return type && check_argument(infer, expr->typed.value, type) && expect(infer, expr, type, expected);
}

static bool check_form(Infer *infer, Expr *expr, Type *expected) {
    switch (expr->kind) {
    case EXPR_LITERAL: {
        Type *type = literal_type(infer, &expr->literal, &expr->span, expected);
        return type && expect(infer, expr, type, expected);
    }
    case EXPR_VAR: return check_variable(infer, expr, expected);
    case EXPR_CONSTRUCT: return check_construct(infer, expr, expected);
    case EXPR_TUPLE: return check_tuple(infer, expr, expected);
    case EXPR_ARRAY: return check_elements(infer, expr, PRIMITIVE_ARRAY, expected);
    case EXPR_LIST: return check_elements(infer, expr, PRIMITIVE_LIST, expected);
    case EXPR_SEQUENCE: return check_sequence(infer, expr, expected);
    case EXPR_RECORD: return check_record(infer, expr, expected);
    case EXPR_FIELD:
    case EXPR_SET_FIELD: return check_field(infer, expr, expected);
    case EXPR_INDEX:
    case EXPR_SET_INDEX: return check_index(infer, expr, expected);
    case EXPR_APPLY: return check_apply(infer, expr, expected);
    case EXPR_AND:
    case EXPR_OR:
        return check_condition(infer, expr->logic.left) && check_condition(infer, expr->logic.right) &&
               expect_primitive(infer, expr, PRIMITIVE_BOOL, expected);
    case EXPR_FUN: return check_function(infer, expr, expected);
    case EXPR_LET:
    case EXPR_LET_ITEM: return check_let(infer, expr, expected);
    case EXPR_IF: return check_if(infer, expr, expected);
    case EXPR_MATCH:
    case EXPR_TRY: return check_match(infer, expr, expected);
    case EXPR_WHILE:
        /* As in OCaml 5.2, `while true` has any type, since only an exception ends it. */
        return check_condition(infer, expr->loop.condition) && check_statement(infer, expr->loop.body) &&
               (is_constant(expr->loop.condition, true) || expect_primitive(infer, expr, PRIMITIVE_UNIT, expected));
    case EXPR_FOR: return check_for(infer, expr, expected);
    case EXPR_ASSERT:
        return check_condition(infer, expr->operand) &&
               (is_constant(expr->operand, false) || expect_primitive(infer, expr, PRIMITIVE_UNIT, expected));
    case EXPR_TYPED: return check_typed(infer, expr, expected);
    case EXPR_KERNEL:
        return resolve_kernel_code(infer, expr->kernel.body) &&
               expect_primitive(infer, expr, PRIMITIVE_KERNEL, expected);
    }
    return false;
}

bool check_expr(Infer *infer, Expr *expr, Type *expected) {
    if (!arena_step(infer->arena))
        return watch_explain(infer->arena->watch, infer->diag, expr->span);
    return check_form(infer, expr, expected) && (!infer->is_too_large || explain_too_large(infer, expr->span));
}
