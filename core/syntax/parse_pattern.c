/* The grammar of patterns. */
#include "core/syntax/grammar.h"

/* From the loosest to the tightest. */
typedef enum PatternLevel { LEVEL_ALIAS, LEVEL_OR, LEVEL_TUPLE, LEVEL_CONS } PatternLevel;

static Pattern *new_construct(Parser *parser, const char *name, Pattern *argument, Span span) {
    Pattern *pattern = build_pattern(parser, PATTERN_CONSTRUCT, span);
    pattern->path = (Path){.name = name, .span = span};
    if (argument)
        LIST_PUSH(parser->arena, &pattern->parts, argument);
    return pattern;
}

static Pattern *new_cons(Parser *parser, Pattern *head, Pattern *tail) {
    Pattern *pair = build_pair_pattern(parser, PATTERN_TUPLE, head, tail);
    parser_grow(parser);
    return new_construct(parser, "::", pair, pair->span);
}

static Pattern *new_literal(Parser *parser, Literal literal, Span start) {
    Pattern *pattern = build_pattern(parser, PATTERN_LITERAL, parser_span_from(parser, start));
    pattern->literal = literal;
    return pattern;
}

/* constant = ["-" | "+"] literal */
static Literal parse_constant(Parser *parser) {
    const Token *sign = parser_at(parser, "-") || parser_at(parser, "+") ? parser_advance(parser) : NULL;
    Literal literal = parser->token->kind == TOKEN_LITERAL ? *parser->token->literal : literal_plain(LITERAL_UNIT, 0);
    if (literal.kind == LITERAL_UNIT || (sign && !literal_apply_sign(&literal, sign->text)))
        parser_fail_expected(parser, sign ? "a number" : "a character", NULL);
    parser_advance(parser);
    return literal;
}

/* constant [".." constant] */
static Pattern *parse_constant_pattern(Parser *parser) {
    Span start = parser->token->span;
    Pattern *pattern = new_literal(parser, parse_constant(parser), start);
    if (!parser_accept(parser, ".."))
        return pattern;
    Literal last = parse_constant(parser);
    pattern->kind = PATTERN_RANGE;
    pattern->span = parser_span_from(parser, start);
    pattern->range_end = MAX(pattern->literal.integer, last.integer);
    pattern->literal.integer = MIN(pattern->literal.integer, last.integer);
    if ((pattern->literal.kind != LITERAL_CHAR || last.kind != LITERAL_CHAR) &&
        parser_fail(parser, pattern->span, "only characters can form a range in a pattern"))
        diag_hint(parser->diag, "use a guard, as in `n when 1 <= n && n <= 9`");
    return pattern;
}

/* [pattern {";" pattern} [";"]] closer */
static PatternList parse_elements(Parser *parser, const char *closer) {
    const Token *opener = parser_advance(parser);
    PatternList elements = {0};
    while (!parser_at(parser, closer)) {
        LIST_PUSH(parser->arena, &elements, parse_pattern(parser));
        if (!parser_accept(parser, ";"))
            break;
    }
    parser_expect_after(parser, closer, opener);
    return elements;
}

static Pattern *parse_list_pattern(Parser *parser) {
    Span start = parser->token->span;
    PatternList elements = parse_elements(parser, "]");
    Pattern *list = new_construct(parser, "[]", NULL, parser->token[-1].span);
    for (size_t i = elements.count; i-- > 0;)
        list = new_cons(parser, elements.items[i], list);
    list->path.span = list->span = parser_span_from(parser, start);
    return list;
}

/* field = path [":" type] ["=" pattern] */
static void parse_field_pattern(Parser *parser, Pattern *record) {
    Path path = parse_path(parser, TOKEN_NAME, "a field name");
    TypeExpr *type = parser_accept(parser, ":") ? parse_type(parser) : NULL;
    Pattern *value =
        parser_accept(parser, "=") ? parse_pattern(parser) : build_var_pattern(parser, path.name, path.span);
    LIST_PUSH(parser->arena, &record->fields, (FieldName){.path = path});
    LIST_PUSH(parser->arena, &record->parts, type ? build_typed_pattern(parser, value, type) : value);
}

/* "{" field {";" field} [";" "_"] [";"] "}" */
static Pattern *parse_record_pattern(Parser *parser) {
    const Token *opener = parser_advance(parser);
    Pattern *record = build_pattern(parser, PATTERN_RECORD, opener->span);
    do
        parse_field_pattern(parser, record);
    while (parser_accept(parser, ";") && !parser_at(parser, "}") && !parser_accept(parser, "_"));
    parser_accept(parser, ";");
    parser_expect_after(parser, "}", opener);
    record->span = parser_span_from(parser, opener->span);
    return record;
}

/* "(" ")" | "(" operator ")" | "(" pattern [":" type] ")" */
static Pattern *parse_bracketed_pattern(Parser *parser) {
    const Token *opener = parser->token;
    const char *name = parse_operator_name(parser);
    if (name)
        return build_var_pattern(parser, name, parser_span_from(parser, opener->span));
    parser_advance(parser);
    if (parser_accept(parser, ")"))
        return new_literal(parser, literal_plain(LITERAL_UNIT, 0), opener->span);
    parser_refuse_at(parser, "module", FEATURE_FIRST_CLASS_MODULES);
    Pattern *pattern = parse_pattern(parser);
    if (parser_accept(parser, ":"))
        pattern = build_typed_pattern(parser, pattern, parse_type(parser));
    parse_attributes(parser, NULL);
    parser_expect_after(parser, ")", opener);
    pattern->span = parser_span_from(parser, opener->span);
    return pattern;
}

static Pattern *parse_constructor_name(Parser *parser) {
    Pattern *pattern = build_pattern(parser, PATTERN_CONSTRUCT, NO_SPAN);
    pattern->path = parse_constructor_path(parser);
    pattern->span = pattern->path.span;
    if (parser_at(parser, ".") && parser_peek(parser, 1)->kind == TOKEN_NAME &&
        parser_fail(parser, span_join(pattern->span, parser_peek(parser, 1)->span), "a pattern cannot name a value"))
        diag_hint(parser->diag, "compare with it in a guard, as in `x when x = ...`");
    parser_refuse_at(parser, ".", FEATURE_PATTERN_OPENS);
    return pattern;
}

bool parser_at_simple_pattern(const Parser *parser) {
    static const char *const starters[] = {"_", "(", "[", "[|", "{", "true", "false", "-", "+", "`", "#", NULL};
    TokenKind kind = parser->token->kind;
    return kind == TOKEN_NAME || kind == TOKEN_CAPITAL || kind == TOKEN_LITERAL ||
           token_is_any(parser->token, starters);
}

Pattern *parse_simple_pattern(Parser *parser) {
    const Token *first = parser->token;
    if (first->kind == TOKEN_NAME)
        return build_var_pattern(parser, parser_advance(parser)->text, first->span);
    if (parser_at_constructor(parser))
        return parse_constructor_name(parser);
    if (first->kind == TOKEN_LITERAL || token_is(first, "-") || token_is(first, "+"))
        return parse_constant_pattern(parser);
    if (parser_accept(parser, "true") || parser_accept(parser, "false"))
        return new_literal(parser, literal_plain(LITERAL_BOOL, token_is(first, "true")), first->span);
    if (token_is(first, "("))
        return parse_bracketed_pattern(parser);
    if (token_is(first, "["))
        return parse_list_pattern(parser);
    if (token_is(first, "{"))
        return parse_record_pattern(parser);
    Pattern *pattern = build_pattern(parser, PATTERN_ANY, first->span);
    if (token_is(first, "[|")) {
        pattern->kind = PATTERN_ARRAY;
        pattern->parts = parse_elements(parser, "|]");
    } else if (parser_accept(parser, "#")) {
        pattern->kind = PATTERN_TAGS;
        pattern->type = parse_type_path(parser);
    } else if (!parser_accept(parser, "_")) {
        parser_refuse_at(parser, "lazy", FEATURE_LAZY_PATTERNS);
        parser_fail_expected(parser, "a pattern", NULL);
    }
    pattern->span = parser_span_from(parser, first->span);
    return pattern;
}

/* applied = Constructor applied | "exception" applied | simple */
static Pattern *parse_applied_pattern(Parser *parser) {
    const Token *first = parser->token;
    bool is_constructor = parser_at_constructor(parser);
    bool is_exception = parser_accept(parser, "exception");
    Pattern *pattern =
        is_exception ? build_pattern(parser, PATTERN_EXCEPTION, first->span) : parse_simple_pattern(parser);
    if (is_exception || (is_constructor && parser_at_simple_pattern(parser))) {
        int outer = parser_descend(parser);
        LIST_PUSH(parser->arena, &pattern->parts, parse_applied_pattern(parser));
        parser_ascend(parser, outer);
        pattern->span = parser_span_from(parser, first->span);
        if (parser_at_simple_pattern(parser))
            parser_fail(parser, parser->token->span, "a constructor's arguments go in brackets, as in `Node (l, r)`");
    }
    return pattern;
}

static Pattern *parse_pattern_from(Parser *parser, PatternLevel level);

/* first "," pattern {"," pattern} */
static Pattern *parse_tuple_pattern(Parser *parser, Pattern *first) {
    Pattern *tuple = build_pattern(parser, PATTERN_TUPLE, first->span);
    LIST_PUSH(parser->arena, &tuple->parts, first);
    while (parser_accept(parser, ","))
        LIST_PUSH(parser->arena, &tuple->parts, parse_pattern_from(parser, LEVEL_CONS));
    tuple->span = parser_span_from(parser, first->span);
    return tuple;
}

/* pattern "as" name */
static Pattern *parse_alias(Parser *parser, Pattern *pattern) {
    Pattern *alias = build_pattern(parser, PATTERN_ALIAS, pattern->span);
    LIST_PUSH(parser->arena, &alias->parts, pattern);
    alias->name = parser_expect_name(parser, TOKEN_NAME, "a name");
    alias->span = parser_span_from(parser, pattern->span);
    return alias;
}

/* Takes the operators of `level` and tighter. As in OCaml, `a as x, b` goes on after the alias. */
static Pattern *parse_pattern_from(Parser *parser, PatternLevel level) {
    int outer = parser_descend(parser);
    Pattern *pattern = parse_applied_pattern(parser);
    for (;; parser_grow(parser)) {
        parse_attributes(parser, parser->attributes);
        if (parser_accept(parser, "::"))
            pattern = new_cons(parser, pattern, parse_pattern_from(parser, LEVEL_CONS));
        else if (level <= LEVEL_TUPLE && parser_at(parser, ","))
            pattern = parse_tuple_pattern(parser, pattern);
        else if (level <= LEVEL_OR && parser_accept(parser, "|"))
            pattern = build_pair_pattern(parser, PATTERN_OR, pattern, parse_pattern_from(parser, LEVEL_TUPLE));
        else if (level == LEVEL_ALIAS && parser_accept(parser, "as"))
            pattern = parse_alias(parser, pattern);
        else
            break;
    }
    parser_ascend(parser, outer);
    return pattern;
}

Pattern *parse_pattern(Parser *parser) {
    return parse_pattern_from(parser, LEVEL_ALIAS);
}
