/* Makes the nodes that several rules need, most of them to spell out a shorthand. */
#include "core/syntax/grammar.h"

Expr *build_expr(Parser *parser, ExprKind kind, Span span) {
    Expr *expr = ARENA_NEW(parser->arena, Expr);
    expr->kind = kind;
    expr->span = span;
    return expr;
}

Expr *build_literal(Parser *parser, Literal literal, Span span) {
    Expr *expr = build_expr(parser, EXPR_LITERAL, span);
    expr->literal = literal;
    return expr;
}

Expr *build_var(Parser *parser, const char *name, Span span) {
    Expr *expr = build_expr(parser, EXPR_VAR, span);
    expr->var.path = (Path){.name = name, .span = span};
    return expr;
}

Expr *build_library_var(Parser *parser, const char *module, const char *name, Span span) {
    Expr *expr = build_var(parser, name, span);
    LIST_PUSH(parser->arena, &expr->var.path.modules, module);
    return expr;
}

Expr *build_call(Parser *parser, Expr *function, Expr *first, Expr *second, Span span) {
    Expr *expr = build_expr(parser, EXPR_APPLY, span);
    expr->apply.function = function;
    LIST_PUSH(parser->arena, &expr->apply.args, (Arg){.value = first});
    if (second)
        LIST_PUSH(parser->arena, &expr->apply.args, (Arg){.value = second});
    return expr;
}

Expr *build_fun(Parser *parser, Pattern *parameter, Expr *body, Span span) {
    Expr *expr = build_expr(parser, EXPR_FUN, span);
    LIST_PUSH(parser->arena, &expr->fun.params, (Param){.pattern = parameter});
    expr->fun.body = body;
    return expr;
}

static Span span_covering(Span a, Span b) {
    return (Span){a.source, MIN(a.start, b.start), MAX(a.end, b.end)};
}

Expr *build_typed(Parser *parser, Expr *value, TypeExpr *type) {
    Expr *expr = build_expr(parser, EXPR_TYPED, value->span);
    expr->typed.value = value;
    expr->typed.type = type;
    return expr;
}

Pattern *build_pattern(Parser *parser, PatternKind kind, Span span) {
    Pattern *pattern = ARENA_NEW(parser->arena, Pattern);
    pattern->kind = kind;
    pattern->span = span;
    return pattern;
}

Pattern *build_var_pattern(Parser *parser, const char *name, Span span) {
    Pattern *pattern = build_pattern(parser, PATTERN_VAR, span);
    pattern->name = name;
    return pattern;
}

Pattern *build_pair_pattern(Parser *parser, PatternKind kind, Pattern *left, Pattern *right) {
    Pattern *pattern = build_pattern(parser, kind, span_covering(left->span, right->span));
    LIST_PUSH(parser->arena, &pattern->parts, left);
    LIST_PUSH(parser->arena, &pattern->parts, right);
    return pattern;
}

Pattern *build_typed_pattern(Parser *parser, Pattern *pattern, TypeExpr *type) {
    Pattern *typed = build_pattern(parser, PATTERN_TYPED, span_covering(pattern->span, type->span));
    LIST_PUSH(parser->arena, &typed->parts, pattern);
    typed->type = type;
    return typed;
}

Literal literal_plain(LiteralKind kind, int64_t integer) {
    return (Literal){.kind = kind, .host_kind = kind, .integer = integer};
}

bool literal_apply_sign(Literal *literal, const char *sign) {
    bool is_float = literal->kind == LITERAL_FLOAT || literal->kind == LITERAL_FLOAT64;
    bool is_integer = literal->kind == LITERAL_INT || literal->kind == LITERAL_INT32 || literal->kind == LITERAL_INT64;
    if (!is_float && !(is_integer && sign[1] != '.'))
        return false;
    if (sign[0] == '-' && is_float) {
        literal->real = -literal->real;
        literal->real32 = -literal->real32;
    } else if (sign[0] == '-') {
        literal->integer = literal_wrap(literal->kind, 0 - (uint64_t)literal->integer);
    }
    return true;
}
