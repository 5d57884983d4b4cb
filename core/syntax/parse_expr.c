/* The grammar of expressions: operators by precedence, application and control. */
#include "core/syntax/grammar.h"

#include <string.h>

/* From the loosest to the tightest. */
typedef enum Precedence {
    PRECEDENCE_NONE,
    PRECEDENCE_ASSIGN,
    PRECEDENCE_TUPLE,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_COMPARE,
    PRECEDENCE_CONCAT,
    PRECEDENCE_CONS,
    PRECEDENCE_ADD,
    PRECEDENCE_MULTIPLY,
    PRECEDENCE_POWER,
    PRECEDENCE_SIGN,
} Precedence;

static const char *const signs[] = {"-", "-.", "+", "+.", NULL};

static Expr *parse_operators(Parser *parser, Precedence loosest);

/* An operator's first characters decide how it binds. */
static Precedence precedence_of(const Token *token) {
    static const char *const shifts[] = {"lsl", "lsr", "asr", NULL};
    if (token->kind != TOKEN_INFIX)
        return token_is(token, ":=")   ? PRECEDENCE_ASSIGN
               : token_is(token, ",")  ? PRECEDENCE_TUPLE
               : token_is(token, "::") ? PRECEDENCE_CONS
                                       : PRECEDENCE_NONE;
    if (token_is(token, "||") || token_is(token, "or"))
        return PRECEDENCE_OR;
    if (token_is(token, "&&") || token_is(token, "&"))
        return PRECEDENCE_AND;
    if (strncmp(token->text, "**", 2) == 0 || token_is_any(token, shifts))
        return PRECEDENCE_POWER;
    if (strchr("=<>|&$!", token->text[0]))
        return PRECEDENCE_COMPARE;
    if (strchr("@^", token->text[0]))
        return PRECEDENCE_CONCAT;
    return strchr("+-", token->text[0]) ? PRECEDENCE_ADD : PRECEDENCE_MULTIPLY;
}

static bool groups_leftwards(Precedence precedence) {
    return precedence == PRECEDENCE_COMPARE || precedence == PRECEDENCE_ADD || precedence == PRECEDENCE_MULTIPLY;
}

/* Passes a keyword and any attributes on it, and starts its node. */
static Expr *begin_form(Parser *parser, ExprKind kind) {
    Expr *expr = build_expr(parser, kind, parser_advance(parser)->span);
    if (parser_accept(parser, "%"))
        parser_refuse_extension(parser);
    parse_attributes(parser, parser->attributes);
    return expr;
}

/* case = pattern ["when" sequence] "->" sequence */
static Case parse_case(Parser *parser) {
    const Token *after = parser_peek(parser, 1);
    if (parser_at(parser, "effect") && (after->kind == TOKEN_CAPITAL || token_is(after, "(")))
        parser_refuse(parser, FEATURE_EFFECTS);
    Case result = {.pattern = parse_pattern(parser)};
    if (parser_accept(parser, "when"))
        result.guard = parse_sequence(parser);
    parser_expect(parser, "->");
    result.is_refutation = parser_at(parser, ".") && parser_peek(parser, 1)->kind != TOKEN_LITERAL;
    if (result.is_refutation) {
        result.body = begin_form(parser, EXPR_ASSERT);
        result.body->operand = build_literal(parser, literal_plain(LITERAL_BOOL, false), result.body->span);
    } else {
        result.body = parse_sequence(parser);
    }
    return result;
}

/* cases = ["|"] case {"|" case} */
static CaseList parse_cases(Parser *parser) {
    CaseList cases = {0};
    parser_accept(parser, "|");
    do
        LIST_PUSH(parser->arena, &cases, parse_case(parser));
    while (parser_accept(parser, "|"));
    return cases;
}

/* ("match" | "try") sequence "with" cases */
static Expr *parse_match(Parser *parser) {
    const Token *keyword = parser->token;
    Expr *expr = begin_form(parser, token_is(keyword, "try") ? EXPR_TRY : EXPR_MATCH);
    expr->match.subject = parse_sequence(parser);
    parser_expect_after(parser, "with", keyword);
    expr->match.cases = parse_cases(parser);
    return expr;
}

/* "function" cases. The keyword also names the parameter, so no program can refer to it. */
static Expr *parse_function_cases(Parser *parser) {
    const Token *keyword = parser->token;
    Expr *match = begin_form(parser, EXPR_MATCH);
    match->match.subject = build_var(parser, keyword->text, keyword->span);
    match->match.cases = parse_cases(parser);
    match->span = parser_span_from(parser, keyword->span);
    return build_fun(parser, build_var_pattern(parser, keyword->text, keyword->span), match, match->span);
}

/* "fun" parameter {parameter} "->" sequence */
static Expr *parse_fun(Parser *parser) {
    const Token *keyword = parser_advance(parser);
    parse_attributes(parser, parser->attributes);
    return parse_function(parser, keyword, "->");
}

/* "if" sequence "then" expr ["else" expr] */
static Expr *parse_if(Parser *parser) {
    const Token *keyword = parser->token;
    Expr *expr = begin_form(parser, EXPR_IF);
    expr->branch.condition = parse_sequence(parser);
    parser_expect_after(parser, "then", keyword);
    expr->branch.then = parse_expr(parser);
    if (parser_accept(parser, "else"))
        expr->branch.otherwise = parse_expr(parser);
    return expr;
}

/* body = "do" sequence "done" */
static Expr *parse_loop_body(Parser *parser, const Token *keyword) {
    const Token *opener = parser->token;
    parser_expect_after(parser, "do", keyword);
    Expr *body = parse_sequence(parser);
    parser_expect_after(parser, "done", opener);
    return body;
}

/* "while" sequence body */
static Expr *parse_while(Parser *parser) {
    const Token *keyword = parser->token;
    Expr *expr = begin_form(parser, EXPR_WHILE);
    expr->loop.condition = parse_sequence(parser);
    expr->loop.body = parse_loop_body(parser, keyword);
    return expr;
}

/* "for" name "=" sequence ("to" | "downto") sequence body */
static Expr *parse_for(Parser *parser) {
    const Token *keyword = parser->token;
    Expr *expr = begin_form(parser, EXPR_FOR);
    if (parser->token->kind != TOKEN_NAME && !parser_at(parser, "_"))
        parser_fail_expected(parser, "counter's name", keyword);
    expr->count.counter = parse_simple_pattern(parser);
    parser_expect_after(parser, "=", keyword);
    expr->count.first = parse_sequence(parser);
    expr->count.downwards = parser_accept(parser, "downto");
    if (!expr->count.downwards)
        parser_expect_after(parser, "to", keyword);
    expr->count.last = parse_sequence(parser);
    expr->count.body = parse_loop_body(parser, keyword);
    return expr;
}

/* "assert" simple */
static Expr *parse_assert(Parser *parser) {
    Expr *expr = begin_form(parser, EXPR_ASSERT);
    expr->operand = parse_simple_expr(parser);
    return expr;
}

/* Through Stdlib, since a program may have a module Lazy of its own. */
static Expr *call_lazy(Parser *parser, const char *name, Expr *argument, Span keyword) {
    Expr *function = build_library_var(parser, "Stdlib", name, keyword);
    LIST_PUSH(parser->arena, &function->var.path.modules, "Lazy");
    return build_call(parser, function, argument, NULL, keyword);
}

/* "lazy" simple, which stands for Lazy.from_fun (fun () -> simple). As in OCaml, a constant is known at once. */
static Expr *parse_lazy(Parser *parser) {
    Span keyword = parser_advance(parser)->span;
    Expr *body = parse_simple_expr(parser);
    if (body->kind == EXPR_LITERAL || (body->kind == EXPR_CONSTRUCT && !body->construct.argument))
        return call_lazy(parser, "from_val", body, keyword);
    Pattern *unit = build_pattern(parser, PATTERN_LITERAL, keyword);
    unit->literal = literal_plain(LITERAL_UNIT, 0);
    return call_lazy(parser, "from_fun", build_fun(parser, unit, body, body->span), keyword);
}

typedef Expr *(*Rule)(Parser *parser);

/* The rule for the expression that this token starts, or NULL if it is no such keyword. */
static Rule keyword_rule(const Token *token) {
    static const struct {
        const char *keyword;
        Rule rule;
    } forms[] = {
        {"let", parse_let},     {"if", parse_if},   {"match", parse_match},
        {"try", parse_match},   {"fun", parse_fun}, {"function", parse_function_cases},
        {"while", parse_while}, {"for", parse_for}, {"assert", parse_assert},
        {"lazy", parse_lazy},
    };
    for (size_t i = 0; token->kind == TOKEN_FIXED && i < COUNT_OF(forms); i++)
        if (token_is(token, forms[i].keyword))
            return forms[i].rule;
    return token->kind == TOKEN_LET_OPERATOR ? parse_let : NULL;
}

static bool at_argument(const Parser *parser) {
    return parser_at_simple_expr(parser) || parser_at_label(parser);
}

/* The name or "(" name ":" type ")" after a bare ~ or ?, which is both label and value. */
static Arg parse_punned_argument(Parser *parser, LabelKind kind) {
    const Token *opener = parser->token;
    bool is_typed = parser_accept(parser, "(");
    Span span = parser->token->span;
    Arg arg = {.label = {kind, parser_expect_name(parser, TOKEN_NAME, "a label")}};
    arg.value = build_var(parser, arg.label.name, span);
    if (is_typed) {
        parser_expect(parser, ":");
        arg.value = build_typed(parser, arg.value, parse_type(parser));
        parser_expect_after(parser, ")", opener);
    }
    return arg;
}

/* argument = ["~name:" | "?name:"] simple | ("~" | "?") name */
static Arg parse_argument(Parser *parser) {
    if (parser_accept(parser, "~"))
        return parse_punned_argument(parser, LABEL_NAMED);
    if (parser_accept(parser, "?"))
        return parse_punned_argument(parser, LABEL_OPTIONAL);
    Arg arg = {.label = parse_label(parser)};
    arg.value = parse_simple_expr(parser);
    return arg;
}

/* Constructor simple */
static Expr *parse_constructor_argument(Parser *parser, Expr *constructor) {
    constructor->construct.argument = parse_simple_expr(parser);
    constructor->span = parser_span_from(parser, constructor->span);
    const char *name = constructor->construct.path.name;
    if (at_argument(parser) && parser_fail(parser, parser->token->span, "`%s` is given more than one argument", name))
        diag_hint(parser->diag, "write `%s (a, b)` for several arguments, or `%s (f x)` for the result of a call", name,
                  name);
    return constructor;
}

static bool is_mutable_local(const Parser *parser, const Expr *expr) {
    for (size_t i = 0; expr->kind == EXPR_VAR && i < parser->mutable_names.count; i++)
        if (strcmp(parser->mutable_names.items[i], expr->var.path.name) == 0)
            return true;
    return false;
}

/* target "<-" expr */
static Expr *parse_store(Parser *parser, Expr *target) {
    bool is_character = target->kind == EXPR_APPLY && token_is(parser->token - 1, "]") && target->apply.args.count == 2;
    if (target->kind != EXPR_FIELD && target->kind != EXPR_INDEX && !is_character &&
        !is_mutable_local(parser, target) &&
        parser_fail(parser, target->span, "`<-` needs a field or an element on its left"))
        diag_hint(parser->diag, "set a reference with `x := e`, a field with `r.f <- e`, an element with `a.(i) <- e`");
    Span arrow = parser_advance(parser)->span;
    Expr *value = parse_expr(parser);
    Span span = span_join(target->span, value->span);
    if (target->kind == EXPR_FIELD) {
        target->kind = EXPR_SET_FIELD;
        target->field.value = value;
    } else if (target->kind == EXPR_INDEX) {
        target->kind = EXPR_SET_INDEX;
        target->index.value = value;
    } else if (is_character) {
        target->apply.function = build_library_var(parser, "Bytes", "set", arrow);
        LIST_PUSH(parser->arena, &target->apply.args, (Arg){.value = value});
    } else {
        return build_call(parser, build_var(parser, ":=", arrow), target, value, span);
    }
    target->span = span;
    return target;
}

/* application = simple {argument} | Constructor simple | simple "<-" expr */
static Expr *parse_application(Parser *parser) {
    bool is_constructor = parser_at_constructor(parser);
    Expr *head = parse_simple_expr(parser);
    if (parser_at(parser, "<-"))
        return parse_store(parser, head);
    if (is_constructor && head->kind == EXPR_CONSTRUCT && parser_at_simple_expr(parser))
        return parse_constructor_argument(parser, head);
    if (!at_argument(parser))
        return head;
    Expr *call = build_expr(parser, EXPR_APPLY, head->span);
    call->apply.function = head;
    while (at_argument(parser)) {
        LIST_PUSH(parser->arena, &call->apply.args, parse_argument(parser));
        parser_grow(parser);
    }
    call->span = parser_span_from(parser, head->span);
    return call;
}

/* sign operand */
static Expr *parse_signed(Parser *parser) {
    const Token *sign = parser_advance(parser);
    Expr *operand = parse_operators(parser, PRECEDENCE_SIGN);
    Span span = span_join(sign->span, operand->span);
    if (operand->kind == EXPR_LITERAL && literal_apply_sign(&operand->literal, sign->text)) {
        operand->span = span;
        return operand;
    }
    Expr *function = build_var(parser, arena_printf(parser->arena, "~%s", sign->text), sign->span);
    return build_call(parser, function, operand, NULL, span);
}

static Expr *parse_operand(Parser *parser) {
    const Token *first = parser->token;
    Rule rule = keyword_rule(first);
    if (!rule)
        return token_is_any(first, signs) ? parse_signed(parser) : parse_application(parser);
    Expr *expr = rule(parser);
    expr->span = parser_span_from(parser, first->span);
    return expr;
}

/* first "," expr {"," expr} */
static Expr *parse_tuple(Parser *parser, Expr *first) {
    Expr *tuple = build_expr(parser, EXPR_TUPLE, first->span);
    LIST_PUSH(parser->arena, &tuple->parts, first);
    while (parser_accept(parser, ","))
        LIST_PUSH(parser->arena, &tuple->parts, parse_operators(parser, PRECEDENCE_OR));
    tuple->span = parser_span_from(parser, first->span);
    return tuple;
}

static Expr *new_cons(Parser *parser, Span symbol, Expr *head, Expr *tail) {
    Expr *pair = build_expr(parser, EXPR_TUPLE, span_join(head->span, tail->span));
    LIST_PUSH(parser->arena, &pair->parts, head);
    LIST_PUSH(parser->arena, &pair->parts, tail);
    Expr *cons = build_expr(parser, EXPR_CONSTRUCT, pair->span);
    cons->construct.path = (Path){.name = "::", .span = symbol};
    cons->construct.argument = pair;
    return cons;
}

/* left operator expr */
static Expr *parse_infix(Parser *parser, Expr *left, Precedence precedence) {
    const Token *symbol = parser_advance(parser);
    Expr *right = parse_operators(parser, groups_leftwards(precedence) ? precedence + 1 : precedence);
    Span span = span_join(left->span, right->span);
    if (precedence == PRECEDENCE_CONS)
        return new_cons(parser, symbol->span, left, right);
    if (precedence != PRECEDENCE_AND && precedence != PRECEDENCE_OR)
        return build_call(parser, build_var(parser, symbol->text, symbol->span), left, right, span);
    Expr *logic = build_expr(parser, precedence == PRECEDENCE_AND ? EXPR_AND : EXPR_OR, span);
    logic->logic.left = left;
    logic->logic.right = right;
    return logic;
}

static Expr *parse_operators(Parser *parser, Precedence loosest) {
    int outer = parser_descend(parser);
    Expr *expr = parse_operand(parser);
    for (;; parser_grow(parser)) {
        if (parser_at(parser, "[@"))
            parse_attributes(parser, parser->attributes);
        Precedence precedence = precedence_of(parser->token);
        if (precedence < loosest)
            break;
        expr = precedence == PRECEDENCE_TUPLE ? parse_tuple(parser, expr) : parse_infix(parser, expr, precedence);
    }
    parser_ascend(parser, outer);
    return expr;
}

Expr *parse_expr(Parser *parser) {
    return parse_operators(parser, PRECEDENCE_ASSIGN);
}

/* A `let` with no `in` starts the next phrase, unless it is indented as a part of this one and so has lost its `in`. */
bool parser_at_expr(const Parser *parser) {
    const Token *token = parser->token;
    if (token->is_definition && token->indent <= parser->item_indent)
        return false;
    return parser_at_simple_expr(parser) || keyword_rule(token) || token_is_any(token, signs);
}

/* sequence = expr {";" expr} [";"] */
Expr *parse_sequence(Parser *parser) {
    Expr *first = parse_expr(parser);
    if (!parser_accept(parser, ";") || !parser_at_expr(parser))
        return first;
    Expr *sequence = build_expr(parser, EXPR_SEQUENCE, first->span);
    LIST_PUSH(parser->arena, &sequence->parts, first);
    do {
        LIST_PUSH(parser->arena, &sequence->parts, parse_expr(parser));
        sequence->span = parser_span_from(parser, first->span);
    } while (parser_accept(parser, ";") && parser_at_expr(parser));
    return sequence;
}
