/* The grammar of simple expressions, which can be an argument without brackets, and of the paths in them. */
#include "core/syntax/grammar.h"

static bool at_module_prefix(const Parser *parser, size_t ahead) {
    return parser_peek(parser, ahead)->kind == TOKEN_CAPITAL && token_is(parser_peek(parser, ahead + 1), ".");
}

size_t parser_module_prefix_length(const Parser *parser) {
    size_t length = 0;
    while (at_module_prefix(parser, length))
        length += 2;
    return length;
}

bool parser_at_constructor(const Parser *parser) {
    return parser->token->kind == TOKEN_CAPITAL || parser_at(parser, "`") ||
           (parser_at(parser, "(") && token_is(parser_peek(parser, 1), "::") && token_is(parser_peek(parser, 2), ")"));
}

Path parse_constructor_path(Parser *parser) {
    if (parser->token->kind == TOKEN_CAPITAL)
        return parse_path(parser, TOKEN_CAPITAL, "a constructor");
    Span start = parser->token->span;
    if (parser_accept(parser, "`")) {
        TokenKind kind = parser->token->kind == TOKEN_NAME ? TOKEN_NAME : TOKEN_CAPITAL;
        const char *name = parser_expect_name(parser, kind, "the name of a tag, as in `Red");
        return (Path){.name = arena_printf(parser->arena, "`%s", name), .span = parser_span_from(parser, start)};
    }
    parser->token = parser_peek(parser, 3);
    return (Path){.name = "::", .span = parser_span_from(parser, start)};
}

Path parse_path(Parser *parser, TokenKind kind, const char *description) {
    Path path = {.span = parser->token->span};
    while (at_module_prefix(parser, 0) && (kind == TOKEN_NAME || parser_peek(parser, 2)->kind == TOKEN_CAPITAL)) {
        LIST_PUSH(parser->arena, &path.modules, parser_advance(parser)->text);
        parser_advance(parser);
    }
    path.name = parser_expect_name(parser, kind, description);
    path.span = parser_span_from(parser, path.span);
    return path;
}

const char *parse_operator_name(Parser *parser) {
    const Token *symbol = parser_peek(parser, 1);
    if (!parser_at(parser, "("))
        return NULL;
    if (symbol->kind == TOKEN_INDEX_OPERATOR)
        parser_refuse(parser, FEATURE_INDEX_OPERATORS);
    bool is_operator = symbol->kind == TOKEN_INFIX || symbol->kind == TOKEN_PREFIX || token_is(symbol, ":=") ||
                       symbol->kind == TOKEN_LET_OPERATOR || symbol->kind == TOKEN_AND_OPERATOR;
    if (!is_operator || !token_is(parser_peek(parser, 2), ")"))
        return NULL;
    parser->token = parser_peek(parser, 3);
    return symbol->text;
}

/* [expr {";" expr} [";"]] closer */
static Expr *parse_elements(Parser *parser, ExprKind kind, const char *closer) {
    const Token *opener = parser_advance(parser);
    Expr *expr = build_expr(parser, kind, opener->span);
    while (!parser_at(parser, closer)) {
        LIST_PUSH(parser->arena, &expr->parts, parse_expr(parser));
        if (!parser_accept(parser, ";"))
            break;
    }
    parser_expect_after(parser, closer, opener);
    expr->span = parser_span_from(parser, opener->span);
    if (kind == EXPR_LIST && expr->parts.count == 0) {
        expr->kind = EXPR_CONSTRUCT;
        expr->construct.path = (Path){.name = "[]", .span = expr->span};
    }
    return expr;
}

/* field = path [":" type] ["=" expr] */
static void parse_field_value(Parser *parser, Expr *record) {
    Path path = parse_path(parser, TOKEN_NAME, "a field name");
    TypeExpr *type = parser_accept(parser, ":") ? parse_type(parser) : NULL;
    Expr *value = parser_accept(parser, "=") ? parse_expr(parser) : build_var(parser, path.name, path.span);
    LIST_PUSH(parser->arena, &record->record.fields, (FieldName){.path = path});
    LIST_PUSH(parser->arena, &record->record.values, type ? build_typed(parser, value, type) : value);
}

static bool at_record_base(const Parser *parser) {
    size_t ahead = parser_module_prefix_length(parser);
    if (parser_peek(parser, ahead)->kind != TOKEN_NAME)
        return parser_at_simple_expr(parser) && parser->token->kind != TOKEN_LITERAL;
    const Token *next = parser_peek(parser, ahead + 1);
    return token_is(next, "with") || token_is(next, ".") || next->kind == TOKEN_INDEX_OPERATOR;
}

/* "{" [simple "with"] field {";" field} [";"] "}" */
static Expr *parse_record(Parser *parser) {
    const Token *opener = parser_advance(parser);
    Expr *record = build_expr(parser, EXPR_RECORD, opener->span);
    int outer = parser_descend(parser);
    if (at_record_base(parser)) {
        record->record.base = parse_simple_expr(parser);
        if (!parser_accept(parser, "with"))
            parser_fail_expected(parser, "`with` in a record", NULL);
    }
    do
        parse_field_value(parser, record);
    while (parser_accept(parser, ";") && !parser_at(parser, "}"));
    parser_expect_after(parser, "}", opener);
    parser_ascend(parser, outer);
    record->span = parser_span_from(parser, opener->span);
    return record;
}

/* "(" [sequence [":" type]] ")" | "begin" [sequence] "end" */
static Expr *parse_group(Parser *parser, const char *closer) {
    const Token *opener = parser_advance(parser);
    parse_attributes(parser, NULL);
    parser_refuse_at(parser, "module", FEATURE_FIRST_CLASS_MODULES);
    Expr *expr = parser_at(parser, closer) ? build_literal(parser, literal_plain(LITERAL_UNIT, 0), opener->span)
                                           : parse_sequence(parser);
    if (token_is(opener, "(") && parser_accept(parser, ":"))
        expr = build_typed(parser, expr, parse_type(parser));
    parser_expect_after(parser, closer, opener);
    expr->span = parser_span_from(parser, opener->span);
    return expr;
}

/* "[%" "kernel" sequence "]" | "[%" "global" simple-expr "]", where the latter stands for !e */
static Expr *parse_extension(Parser *parser) {
    const Token *opener = parser_advance(parser);
    if (parser_accept(parser, "global")) {
        Expr *ref = parse_simple_expr(parser);
        parser_expect_after(parser, "]", opener);
        Span span = parser_span_from(parser, opener->span);
        return build_call(parser, build_library_var(parser, "Stdlib", "!", span), ref, NULL, span);
    }
    if (!parser_accept(parser, "kernel"))
        parser_refuse_extension(parser);
    Expr *kernel = build_expr(parser, EXPR_KERNEL, opener->span);
    kernel->kernel.body = parse_sequence(parser);
    parser_expect_after(parser, "]", opener);
    kernel->span = parser_span_from(parser, opener->span);
    return kernel;
}

static Expr *parse_atom(Parser *parser);

/* module "." followed by something in brackets */
static Expr *parse_local_open(Parser *parser, Path module) {
    static const char *const openers[] = {"(", "[", "[|", "{", NULL};
    if (!token_is_any(parser->token, openers))
        parser_fail_expected(parser, "a name from this module", NULL);
    Item *open = ARENA_NEW(parser->arena, Item);
    *open = (Item){.kind = ITEM_OPEN, .span = module.span, .module = build_module_path(parser, module)};
    Expr *expr = build_expr(parser, EXPR_LET_ITEM, module.span);
    expr->let_item.item = open;
    expr->let_item.body = parse_atom(parser);
    expr->span = parser_span_from(parser, module.span);
    return expr;
}

/* A constructor, a module's value or a local open. */
static Expr *parse_capitalised(Parser *parser) {
    Path path = parse_constructor_path(parser);
    if (is_tag_name(path.name) || !parser_accept(parser, ".")) {
        Expr *constructor = build_expr(parser, EXPR_CONSTRUCT, path.span);
        constructor->construct.path = path;
        return constructor;
    }
    const char *name = parser->token->kind == TOKEN_NAME ? parser_advance(parser)->text : parse_operator_name(parser);
    if (!name)
        return parse_local_open(parser, path);
    LIST_PUSH(parser->arena, &path.modules, path.name);
    Expr *value = build_var(parser, name, parser_span_from(parser, path.span));
    value->var.path.modules = path.modules;
    return value;
}

/* prefix-operator atom. It binds tighter than a dot: !r.x is (!r).x */
static Expr *parse_prefixed(Parser *parser) {
    const Token *symbol = parser_advance(parser);
    int outer = parser_descend(parser);
    Expr *operand = parse_atom(parser);
    parser_ascend(parser, outer);
    Expr *function = build_var(parser, symbol->text, symbol->span);
    return build_call(parser, function, operand, NULL, parser_span_from(parser, symbol->span));
}

static Expr *parse_atom(Parser *parser) {
    const Token *first = parser->token;
    switch (first->kind) {
    case TOKEN_NAME: return build_var(parser, parser_advance(parser)->text, first->span);
    case TOKEN_LITERAL: return build_literal(parser, *parser_advance(parser)->literal, first->span);
    case TOKEN_PREFIX: return parse_prefixed(parser);
    default: break;
    }
    if (parser_at_constructor(parser))
        return parse_capitalised(parser);
    const char *name = parse_operator_name(parser);
    if (name)
        return build_var(parser, name, parser_span_from(parser, first->span));
    if (parser_accept(parser, "true") || parser_accept(parser, "false"))
        return build_literal(parser, literal_plain(LITERAL_BOOL, token_is(first, "true")), first->span);
    if (parser_at(parser, "(") || parser_at(parser, "begin"))
        return parse_group(parser, token_is(first, "(") ? ")" : "end");
    if (parser_at(parser, "["))
        return parse_elements(parser, EXPR_LIST, "]");
    if (parser_at(parser, "[|"))
        return parse_elements(parser, EXPR_ARRAY, "|]");
    if (parser_at(parser, "{"))
        return parse_record(parser);
    if (parser_at(parser, "[%"))
        return parse_extension(parser);
    parser_fail_expected(parser, "an expression", NULL);
    return build_literal(parser, literal_plain(LITERAL_UNIT, 0), first->span);
}

static Expr *parse_subscript(Parser *parser, const char *closer) {
    const Token *opener = parser_advance(parser);
    Expr *index = parse_sequence(parser);
    parser_expect_after(parser, closer, opener);
    return index;
}

/* ".(" sequence ")" | ".%[" sequence "]" | ".[" sequence "]" | "." path */
static Expr *parse_access(Parser *parser, Expr *container) {
    if (parser->token->kind == TOKEN_INDEX_OPERATOR &&
        !(parser_at(parser, ".%") && token_is(parser_peek(parser, 1), "[")))
        parser_refuse(parser, FEATURE_INDEX_OPERATORS);
    const Token *dot = parser_advance(parser);
    parser_refuse_at(parser, "{", FEATURE_BIGARRAYS);
    Expr *access = NULL;
    if (dot->kind == TOKEN_INDEX_OPERATOR || parser_at(parser, "(")) {
        access = build_expr(parser, EXPR_INDEX, NO_SPAN);
        access->index.container = container;
        access->index.index = parse_subscript(parser, parser_at(parser, "(") ? ")" : "]");
    } else if (parser_at(parser, "[")) {
        Expr *get = build_library_var(parser, "String", "get", dot->span);
        access = build_call(parser, get, container, parse_subscript(parser, "]"), NO_SPAN);
    } else {
        access = build_expr(parser, EXPR_FIELD, NO_SPAN);
        access->field.record = container;
        access->field.name.path = parse_path(parser, TOKEN_NAME, "a field or an index in brackets");
    }
    access->span = parser_span_from(parser, container->span);
    return access;
}

/* simple = atom {access} */
Expr *parse_simple_expr(Parser *parser) {
    Expr *expr = parse_atom(parser);
    while (parser_at(parser, ".") || parser->token->kind == TOKEN_INDEX_OPERATOR) {
        expr = parse_access(parser, expr);
        parser_grow(parser);
    }
    if (parser_at(parser, "#") && parser->token->span.start == expr->span.end)
        parser_refuse(parser, FEATURE_OBJECTS);
    return expr;
}

bool parser_at_simple_expr(const Parser *parser) {
    static const char *const starters[] = {"(", "[", "[|", "[%", "{", "begin", "true", "false", "`", NULL};
    switch (parser->token->kind) {
    case TOKEN_NAME:
    case TOKEN_CAPITAL:
    case TOKEN_LITERAL:
    case TOKEN_PREFIX: return true;
    case TOKEN_FIXED: return token_is_any(parser->token, starters);
    default: return false;
    }
}
