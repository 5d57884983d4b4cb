/* The grammar of `let` in all its forms, and of parameters. */
#include "core/syntax/grammar.h"

#include <string.h>

bool parser_at_label(const Parser *parser) {
    TokenKind kind = parser->token->kind;
    return kind == TOKEN_LABEL || kind == TOKEN_OPTIONAL || parser_at(parser, "~") || parser_at(parser, "?");
}

Label parse_label(Parser *parser) {
    TokenKind kind = parser->token->kind;
    if (kind != TOKEN_LABEL && kind != TOKEN_OPTIONAL)
        return (Label){0};
    return (Label){kind == TOKEN_LABEL ? LABEL_NAMED : LABEL_OPTIONAL, parser_advance(parser)->text};
}

static bool at_parameter(const Parser *parser) {
    return parser_at_simple_pattern(parser) || parser_at_label(parser);
}

/* [":" type] ["=" sequence] ")", where only an optional parameter has a default. */
static void parse_parameter_tail(Parser *parser, const Token *opener, Param *param) {
    if (parser_accept(parser, ":"))
        param->pattern = build_typed_pattern(parser, param->pattern, parse_type(parser));
    if (param->label.kind != LABEL_OPTIONAL && parser_at(parser, "="))
        parser_fail(parser, parser->token->span, "only an optional parameter has a default, as in `?(x = 1)`");
    if (parser_accept(parser, "="))
        param->fallback = parse_sequence(parser);
    parser_expect_after(parser, ")", opener);
}

/* ("~" | "?") (name | "(" name tail) */
static Param parse_punned_parameter(Parser *parser) {
    Param param = {.label.kind = token_is(parser_advance(parser), "~") ? LABEL_NAMED : LABEL_OPTIONAL};
    const Token *opener = parser->token;
    bool is_bracketed = parser_accept(parser, "(");
    Span span = parser->token->span;
    param.label.name = parser_expect_name(parser, TOKEN_NAME, "a label");
    param.pattern = build_var_pattern(parser, param.label.name, span);
    if (is_bracketed)
        parse_parameter_tail(parser, opener, &param);
    return param;
}

/* parameter = ["~name:" | "?name:"] simple-pattern | "?name:" "(" pattern tail | punned */
static Param parse_parameter(Parser *parser) {
    if (parser_at(parser, "~") || parser_at(parser, "?"))
        return parse_punned_parameter(parser);
    Param param = {.label = parse_label(parser)};
    const Token *opener = parser->token;
    if (param.label.kind == LABEL_OPTIONAL && parser_accept(parser, "(")) {
        param.pattern = parse_pattern(parser);
        parse_parameter_tail(parser, opener, &param);
    } else {
        param.pattern = parse_simple_pattern(parser);
    }
    return param;
}

/* The arrow that ends the head of `fun x : t -> e` must not be read as a part of t. */
static TypeExpr *parse_result_type(Parser *parser, const Token *first) {
    if (!parser_accept(parser, ":"))
        return NULL;
    return token_is(first, "fun") ? parse_applied_type(parser) : parse_type(parser);
}

/* "(" "type" name {name} ")", if it is here */
static bool parse_local_types(Parser *parser, Item **types) {
    if (!parser_at(parser, "(") || !token_is(parser_peek(parser, 1), "type"))
        return false;
    const Token *opener = parser->token;
    if (!*types)
        *types = begin_item(parser, ITEM_TYPE);
    parser->token = parser_peek(parser, 2);
    do {
        TypeDef type = {.span = parser->token->span};
        type.name = parser_expect_name(parser, TOKEN_NAME, "the name of a type");
        LIST_PUSH(parser->arena, &(*types)->types, type);
    } while (parser->token->kind == TOKEN_NAME);
    parser_expect_after(parser, ")", opener);
    (*types)->span = parser_span_from(parser, (*types)->span);
    return true;
}

Expr *parse_function(Parser *parser, const Token *first, const char *separator) {
    Expr *function = build_expr(parser, EXPR_FUN, first->span);
    Item *local_types = NULL;
    do {
        if (!parse_local_types(parser, &local_types))
            LIST_PUSH(parser->arena, &function->fun.params, parse_parameter(parser));
        parser_grow(parser);
    } while (at_parameter(parser));
    TypeExpr *result = parse_result_type(parser, first);
    parser_expect(parser, separator);
    Expr *body = parse_sequence(parser);
    function->fun.body = result ? build_typed(parser, body, result) : body;
    function->span = parser_span_from(parser, first->span);
    if (!local_types)
        return function;
    TypeExpr any = {.kind = TYPE_EXPR_ANY, .span = function->span};
    Expr *typed = build_typed(parser, function->fun.params.count > 0 ? function : function->fun.body,
                              arena_copy(parser->arena, &any, sizeof any));
    typed->typed.local_types = local_types;
    return typed;
}

/* binding = name parameter {parameter} [":" type] "=" sequence | pattern [":" scheme] "=" sequence */
static void parse_pattern_and_value(Parser *parser, Binding *binding) {
    const Token *first = parser->token;
    binding->pattern = parse_pattern(parser);
    if (binding->pattern->kind == PATTERN_VAR && at_parameter(parser)) {
        binding->value = parse_function(parser, first, "=");
        return;
    }
    if (parser_accept(parser, ":"))
        binding->pattern = build_typed_pattern(parser, binding->pattern, parse_type_scheme(parser));
    parser_expect(parser, "=");
    binding->value = parse_sequence(parser);
}

static bool is_second_of_kernel(const Expr *expr) {
    return expr->kind == EXPR_APPLY && expr->apply.function->kind == EXPR_VAR &&
           strcmp(expr->apply.function->var.path.name, "snd") == 0 &&
           expr->apply.args.items[0].value->kind == EXPR_KERNEL;
}

/* Tells a function or a kernel the name and attributes that it is bound with. */
static void name_value(const Binding *binding, Expr *value) {
    const Pattern *pattern = pattern_untyped(binding->pattern);
    value = expr_untyped(value);
    /* Sarek programs name a kernel's second half: `let _, k = [%kernel …]`, or `let k = snd [%kernel …]`. */
    if (value->kind == EXPR_KERNEL && pattern->kind == PATTERN_TUPLE)
        pattern = pattern_untyped(pattern->parts.items[1]);
    if (is_second_of_kernel(value))
        value = value->apply.args.items[0].value;
    if (pattern->kind != PATTERN_VAR)
        return;
    if (value->kind == EXPR_KERNEL) {
        value->kernel.name = pattern->name;
        name_value(binding, value->kernel.body);
    } else if (value->kind == EXPR_FUN) {
        value->fun.name = pattern->name;
        value->fun.attributes = binding->attributes;
    }
}

static Binding parse_binding(Parser *parser, const Token *keyword, AttributeList attributes, bool is_kernel) {
    Binding binding = {.attributes = attributes, .doc = keyword->doc, .span = parser->token->span};
    AttributeList *outer = parser->attributes;
    parser->attributes = &binding.attributes;
    parse_attributes(parser, &binding.attributes);
    parse_pattern_and_value(parser, &binding);
    binding.span = parser_span_from(parser, binding.span);
    parse_attributes(parser, &binding.attributes);
    parser->attributes = outer;
    if (is_kernel) {
        Expr *kernel = build_expr(parser, EXPR_KERNEL, binding.span);
        kernel->kernel.body = binding.value;
        binding.value = kernel;
    }
    name_value(&binding, binding.value);
    return binding;
}

/* "%" ("kernel" | "shared" | "superstep"). True for a kernel. */
static bool parse_let_extension(Parser *parser, Let *let) {
    if (!parser_accept(parser, "%"))
        return false;
    if (parser_accept(parser, "kernel"))
        return true;
    if (parser_accept(parser, "shared"))
        let->kind = LET_SHARED;
    else if (parser_accept(parser, "superstep"))
        let->kind = LET_SUPERSTEP;
    else
        parser_refuse_extension(parser);
    return false;
}

static void note_mutable_name(Parser *parser, const Pattern *pattern) {
    if (pattern->kind == PATTERN_VAR)
        LIST_PUSH(parser->arena, &parser->mutable_names, pattern->name);
    else
        parser_fail(parser, pattern->span, "`let mutable` defines one name, as in `let mutable x = 0`");
}

/* "let" [extension] ["rec" | "mutable"] binding {"and" binding} */
Let parse_definitions(Parser *parser) {
    const Token *keyword = parser_advance(parser);
    Let let = {.kind = LET_PLAIN};
    bool is_kernel = parse_let_extension(parser, &let);
    AttributeList attributes = {0};
    parse_attributes(parser, &attributes);
    if (is_kernel && parser_at(parser, "rec"))
        parser_fail(parser, parser->token->span, "a kernel cannot be recursive, but a function that it calls can");
    if (let.kind == LET_PLAIN && parser_accept(parser, "rec"))
        let.kind = LET_REC;
    else if (let.kind == LET_PLAIN && !token_is(parser_peek(parser, 1), "=") && parser_accept(parser, "mutable"))
        let.kind = LET_MUTABLE;
    do {
        Binding binding = parse_binding(parser, keyword, attributes, is_kernel);
        LIST_PUSH(parser->arena, &let.bindings, binding);
        if (let.kind == LET_MUTABLE)
            note_mutable_name(parser, pattern_untyped(binding.pattern));
        keyword = parser->token;
        attributes = (AttributeList){0};
    } while (parser_accept(parser, "and"));
    return let;
}

Expr *parse_let_body(Parser *parser, const Token *let, Let definitions) {
    parser_expect_after(parser, "in", let);
    Expr *expr = build_expr(parser, EXPR_LET, let->span);
    expr->let.definitions = definitions;
    expr->let.body = parse_sequence(parser);
    expr->span = parser_span_from(parser, let->span);
    return expr;
}

/* binding, or a name alone, which is bound to itself */
static Binding parse_operator_binding(Parser *parser) {
    const Token *name = parser->token, *next = parser_peek(parser, 1);
    if (name->kind != TOKEN_NAME || !(token_is(next, "in") || next->kind == TOKEN_AND_OPERATOR))
        return parse_binding(parser, name, (AttributeList){0}, false);
    parser_advance(parser);
    return (Binding){.pattern = build_var_pattern(parser, name->text, name->span),
                     .value = build_var(parser, name->text, name->span)};
}

/* `let* p = a and* q = b in e` stands for `( let* ) (( and* ) a b) (fun (p, q) -> e)`. */
static Expr *parse_binding_operators(Parser *parser) {
    const Token *let = parser_advance(parser);
    Binding all = parse_operator_binding(parser);
    while (parser->token->kind == TOKEN_AND_OPERATOR) {
        const Token *symbol = parser_advance(parser);
        Binding next = parse_operator_binding(parser);
        all.pattern = build_pair_pattern(parser, PATTERN_TUPLE, all.pattern, next.pattern);
        all.value = build_call(parser, build_var(parser, symbol->text, symbol->span), all.value, next.value,
                               parser_span_from(parser, all.value->span));
        parser_grow(parser);
    }
    parser_expect_after(parser, "in", let);
    Expr *body = parse_sequence(parser);
    Expr *rest = build_fun(parser, all.pattern, body, span_join(all.pattern->span, body->span));
    return build_call(parser, build_var(parser, let->text, let->span), all.value, rest, let->span);
}

bool parser_at_local_item(const Parser *parser) {
    static const char *const keywords[] = {"open", "module", "exception", NULL};
    return parser_at(parser, "let") && token_is_any(parser_peek(parser, 1), keywords) &&
           !token_is(parser_peek(parser, 2), "=");
}

Expr *parse_let(Parser *parser) {
    const Token *let = parser->token;
    if (let->kind == TOKEN_LET_OPERATOR)
        return parse_binding_operators(parser);
    if (!parser_at_local_item(parser))
        return parse_let_body(parser, let, parse_definitions(parser));
    Expr *expr = build_expr(parser, EXPR_LET_ITEM, parser_advance(parser)->span);
    expr->let_item.item = parse_local_item(parser);
    parser_expect_after(parser, "in", let);
    expr->let_item.body = parse_sequence(parser);
    return expr;
}
