/* Checking expressions: the dispatch, and control flow. */
#include "core/kernel/check/state.h"

static Term *check_statement(KCheck *check, const Expr *expr) {
    Term *term = kcheck_expr(check, expr);
    lint_statement(check, term);
    return term;
}

Term *kcheck_condition(KCheck *check, const Expr *expr) {
    Term *term = kcheck_expr(check, expr);
    kcheck_expect_tag(check, term, KTYPE_BOOL, "a condition");
    return term;
}

static Term *check_sequence(KCheck *check, const Expr *expr) {
    TermList parts = {0};
    for (size_t i = 0; i + 1 < expr->parts.count; i++)
        LIST_PUSH(check->arena, &parts, check_statement(check, expr->parts.items[i]));
    Term *last = kcheck_expr_as(check, expr->parts.items[expr->parts.count - 1], check->wanted);
    LIST_PUSH(check->arena, &parts, last);
    Term *term = term_new(check, TERM_SEQUENCE, last->type, last->span);
    term->parts = parts;
    return term;
}

static Term *check_tuple(KCheck *check, const Expr *expr) {
    TermList parts = {0};
    for (size_t i = 0; i < expr->parts.count; i++) {
        Term *part = kcheck_expr(check, expr->parts.items[i]);
        LIST_PUSH(check->arena, &parts, part);
    }
    return term_tuple(check, parts, expr->span);
}

KType *kcheck_join(KCheck *check, KType *so_far, const Term *first, const Term *next) {
    const KType *functions[] = {ktype_as(so_far, KTYPE_FUNCTION), ktype_as(next->type, KTYPE_FUNCTION)};
    if (functions[0] && functions[1]) {
        KType *either = ktype_compound(&check->types, KTYPE_FUNCTION, (KTypeList){0});
        for (size_t side = 0; side < COUNT_OF(functions); side++)
            for (size_t i = 0; i < functions[side]->callables.count; i++)
                if (!ktype_has_callable(either, functions[side]->callables.items[i]))
                    LIST_PUSH(check->arena, &either->callables, functions[side]->callables.items[i]);
        return either;
    }
    if (!ktype_unify(&check->types, so_far, next->type) &&
        kcheck_fail(check, next->span, "this branch gives %s, but the one before it gives %s",
                    kcheck_a(check, next->type), kcheck_a(check, so_far))) {
        diag_label(check->diag, first->span, "%s", kcheck_show(check, so_far));
        kcheck_explain(check, so_far, next);
    }
    return so_far;
}

static Term *check_if(KCheck *check, const Expr *expr) {
    Term *condition = kcheck_condition(check, expr->branch.condition);
    if (expr->branch.otherwise) {
        Term *then = kcheck_expr_as(check, expr->branch.then, check->wanted);
        Term *otherwise = kcheck_expr_as(check, expr->branch.otherwise, ktype_resolve(then->type)->decl);
        KType *type = kcheck_join(check, then->type, then, otherwise);
        return term_of(check, TERM_IF, type, expr->span, condition, then, otherwise);
    }
    Term *then = check_statement(check, expr->branch.then), *nothing = term_simple(check, LITERAL_UNIT, 0, expr->span);
    if (!ktype_unify(&check->types, nothing->type, then->type) &&
        kcheck_fail(check, then->span, "this is %s, but an `if` without `else` can give no value",
                    kcheck_a(check, then->type)))
        diag_hint(check->diag, "add an `else`, or drop the value with `ignore (...)`");
    return term_of(check, TERM_IF, nothing->type, expr->span, condition, then, nothing);
}

/* OCaml's `&` is an old spelling of `&&`, so C's `x & 1` arrives here. */
static Term *check_logic_side(KCheck *check, const Expr *logic, const Expr *side) {
    Term *term = kcheck_expr(check, side);
    bool is_bits = !check->has_failed && logic->kind == EXPR_AND && ktype_is(term->type, KSET_INTEGER);
    kcheck_expect_tag(check, term, KTYPE_BOOL, "a condition");
    if (is_bits)
        diag_hint(check->diag, "`&` and `&&` join two bools; for the bits of integers, write `a land b`");
    return term;
}

static Term *check_logic(KCheck *check, const Expr *expr) {
    Term *left = check_logic_side(check, expr, expr->logic.left);
    Term *right = check_logic_side(check, expr, expr->logic.right);
    bool is_or = expr->kind == EXPR_OR;
    Term *decided = term_simple(check, LITERAL_BOOL, is_or, expr->span);
    return term_of(check, TERM_IF, decided->type, expr->span, left, is_or ? decided : right, is_or ? right : decided);
}

static void enter_loop(KCheck *check, EnclosingLoop *loop, const Expr *expr) {
    Span keyword = {expr->span.source, expr->span.start, expr->span.start};
    Span last = expr->kind == EXPR_FOR ? expr->count.last->span : expr->loop.condition->span;
    *loop = (EnclosingLoop){.outer = check->loop, .instance = check->instance, .span = span_join(keyword, last)};
    check->loop = loop;
}

/* Checks the body as the loop's last part. */
static Term *finish_loop(KCheck *check, Term *term, const Expr *body) {
    EnclosingLoop *loop = check->loop;
    loop->is_in_body = true;
    Term *checked = check_statement(check, body);
    LIST_PUSH(check->arena, &term->parts, checked);
    term->has_break = loop->has_break;
    term->has_continue = loop->has_continue;
    check->loop = loop->outer;
    return term;
}

static Term *check_while(KCheck *check, const Expr *expr) {
    EnclosingLoop loop;
    enter_loop(check, &loop, expr);
    Term *condition = kcheck_condition(check, expr->loop.condition);
    Term *term = term_of(check, TERM_WHILE, kcheck_scalar(check, KTYPE_UNIT), expr->span, condition, NULL, NULL);
    return finish_loop(check, term, expr->loop.body);
}

static Term *check_for(KCheck *check, const Expr *expr) {
    lint_for(check, expr);
    Term *first = kcheck_expr(check, expr->count.first), *last = kcheck_expr(check, expr->count.last);
    kcheck_expect(check, first, ktype_open(&check->types, KSET_INTEGER, first->span), "the start of a for loop");
    kcheck_expect(check, last, first->type, "the end of a for loop");
    const KScope *outer = check->scope;
    Term *term = term_of(check, TERM_FOR, kcheck_scalar(check, KTYPE_UNIT), expr->span, first, last, NULL);
    term->pattern = kcheck_sure_pattern(check, expr->count.counter, first);
    term->downwards = expr->count.downwards;
    EnclosingLoop loop;
    enter_loop(check, &loop, expr);
    finish_loop(check, term, expr->count.body);
    check->scope = outer;
    return term;
}

static Term *check_assert(KCheck *check, const Expr *expr) {
    Term *condition = kcheck_condition(check, expr->operand);
    bool never_returns = condition->kind == TERM_CONSTANT && !condition->literal->integer;
    KType *type = kcheck_open(check, never_returns ? KSET_ANY : KSET(KTYPE_UNIT));
    return term_of(check, TERM_ASSERT, type, expr->span, condition, NULL, NULL);
}

static Term *check_typed(KCheck *check, const Expr *expr) {
    Term *term = kcheck_expr_as(check, expr->typed.value, expr->typed.type->decl);
    kcheck_expect(check, term, kcheck_annotation(check, expr->typed.type), NULL);
    return term;
}

static Term *check_index(KCheck *check, const Expr *expr) {
    Term *memory = kcheck_expr(check, expr->index.container), *index = kcheck_expr(check, expr->index.index);
    if (expr->kind == EXPR_INDEX)
        return kcheck_as_host_int(check, kcheck_element(check, memory, index, expr->span));
    Span place = span_join(expr->span, expr->index.index->span);
    place.end += place.end < expr->index.value->span.start;
    Term *element = kcheck_element(check, memory, index, place);
    Term *value = kcheck_expr_as(check, expr->index.value, ktype_resolve(element->type)->decl);
    return kcheck_assign(check, element, value, expr->span);
}

static Term *refuse(KCheck *check, const Expr *expr, const char *what, const char *hint) {
    if (kcheck_refuse(check, expr->span, what))
        diag_hint(check->diag, "%s", hint);
    return term_unknown(check, expr->span);
}

static Term *dispatch(KCheck *check, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_LITERAL: return term_constant(check, &expr->literal, expr->span);
    case EXPR_VAR: return kcheck_name(check, expr);
    case EXPR_CONSTRUCT: return kcheck_construct(check, expr);
    case EXPR_TUPLE: return check_tuple(check, expr);
    case EXPR_SEQUENCE: return check_sequence(check, expr);
    case EXPR_RECORD: return kcheck_record(check, expr);
    case EXPR_FIELD: return kcheck_field(check, expr);
    case EXPR_SET_FIELD: return kcheck_set_field(check, expr);
    case EXPR_INDEX:
    case EXPR_SET_INDEX: return check_index(check, expr);
    case EXPR_APPLY: return kcheck_application(check, expr);
    case EXPR_AND:
    case EXPR_OR: return check_logic(check, expr);
    case EXPR_FUN:
        return kcheck_function_value(check, kfunction_new(check, expr, check->closure, check->scope), expr->span);
    case EXPR_LET: return kcheck_let(check, expr);
    case EXPR_LET_ITEM: return kcheck_let_item(check, expr);
    case EXPR_IF: return check_if(check, expr);
    case EXPR_MATCH: return kcheck_match(check, expr);
    case EXPR_TRY: return kcheck_try(check, expr);
    case EXPR_WHILE: return check_while(check, expr);
    case EXPR_FOR: return check_for(check, expr);
    case EXPR_ASSERT: return check_assert(check, expr);
    case EXPR_TYPED: return check_typed(check, expr);
    case EXPR_ARRAY: return kcheck_array_literal(check, expr);
    case EXPR_LIST: return refuse(check, expr, "a list", "an array is written `[| a; b |]`, and its element `v.(i)`");
    default: return refuse(check, expr, "another kernel", "write it as a plain function, which kernels can call");
    }
}

Term *kcheck_expr_as(KCheck *check, const Expr *expr, const TypeDecl *wanted) {
    if (check->nesting >= KERNEL_MAX_NESTING)
        kcheck_fail(check, expr->span, KERNEL_TOO_DEEP, KERNEL_MAX_NESTING);
    if (check->has_failed)
        return term_unknown(check, expr->span);
    const TypeDecl *outer = check->wanted;
    check->wanted = wanted;
    check->nesting++;
    Term *term = dispatch(check, expr);
    check->nesting--;
    check->wanted = outer;
    return term;
}

Term *kcheck_expr(KCheck *check, const Expr *expr) {
    return kcheck_expr_as(check, expr, NULL);
}
