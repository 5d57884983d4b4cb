/* The grammar of type expressions, and of type and exception definitions. */
#include "core/syntax/grammar.h"

static TypeExpr *new_type(Parser *parser, TypeExprKind kind, Span span) {
    TypeExpr *type = ARENA_NEW(parser->arena, TypeExpr);
    type->kind = kind;
    type->span = span;
    return type;
}

/* variable = "'" name */
static const char *parse_type_variable(Parser *parser) {
    parser_expect(parser, "'");
    TokenKind kind = parser->token->kind == TOKEN_CAPITAL ? TOKEN_CAPITAL : TOKEN_NAME;
    return parser_expect_name(parser, kind, "the name of a type variable");
}

static bool at_type_name(const Parser *parser) {
    return parser->token->kind == TOKEN_NAME || parser->token->kind == TOKEN_CAPITAL;
}

/* Whether a functor is applied in the path that starts here. */
static bool at_applied_path(const Parser *parser) {
    size_t ahead = parser_module_prefix_length(parser);
    return parser_peek(parser, ahead)->kind == TOKEN_CAPITAL && token_is(parser_peek(parser, ahead + 1), "(");
}

static TypeExpr *parse_type_name(Parser *parser, Span start, TypeExprList args) {
    TypeExpr *type = new_type(parser, TYPE_EXPR_NAMED, start);
    type->args = args;
    if (at_applied_path(parser)) {
        type->application = parse_module_expr(parser);
        parser_expect(parser, ".");
    }
    type->path = parse_path(parser, TOKEN_NAME, "a type");
    type->span = parser_span_from(parser, start);
    return type;
}

TypeExpr *parse_type_path(Parser *parser) {
    return parse_type_name(parser, parser->token->span, (TypeExprList){0});
}

/* tag = "`" Name ["of" type] */
static TypeExpr *parse_tag_type(Parser *parser) {
    TypeExpr *tag = new_type(parser, TYPE_EXPR_TAG, parser->token->span);
    tag->path = parse_constructor_path(parser);
    if (parser_accept(parser, "of"))
        LIST_PUSH(parser->arena, &tag->args, parse_type(parser));
    parser_refuse_at(parser, "&", FEATURE_CONJUNCTIVE_TYPES);
    tag->span = parser_span_from(parser, tag->span);
    parse_attributes(parser, NULL);
    return tag;
}

/* row = "[" [">" | "<"] ["|"] [(tag | type) {"|" (tag | type)}] [">" {"`" Name}] "]" */
static TypeExpr *parse_row(Parser *parser) {
    const Token *opener = parser_advance(parser);
    TypeExpr *row = new_type(parser, TYPE_EXPR_ROW, opener->span);
    if (parser_accept(parser, ">"))
        row->bound = ROW_AT_LEAST;
    else if (parser_accept(parser, "<"))
        row->bound = ROW_AT_MOST;
    parser_accept(parser, "|");
    for (bool has_more = row->bound != ROW_AT_LEAST || !parser_at(parser, "]"); has_more;) {
        TypeExpr *part = parser_at(parser, "`") ? parse_tag_type(parser) : parse_type(parser);
        LIST_PUSH(parser->arena, &row->args, part);
        has_more = parser_accept(parser, "|");
    }
    if (row->bound == ROW_AT_MOST && parser_accept(parser, ">"))
        while (parser_at(parser, "`"))
            LIST_PUSH(parser->arena, &row->required, parse_constructor_path(parser).name);
    parser_expect_after(parser, "]", opener);
    row->span = parser_span_from(parser, opener->span);
    return row;
}

/* "(" type ")" | "(" type {"," type} ")" path */
static TypeExpr *parse_bracketed_type(Parser *parser) {
    const Token *opener = parser_advance(parser);
    parser_refuse_at(parser, "module", FEATURE_FIRST_CLASS_MODULES);
    TypeExprList args = {0};
    do
        LIST_PUSH(parser->arena, &args, parse_type(parser));
    while (parser_accept(parser, ","));
    parser_expect_after(parser, ")", opener);
    return args.count == 1 ? args.items[0] : parse_type_name(parser, opener->span, args);
}

static TypeExpr *parse_type_atom(Parser *parser) {
    Span start = parser->token->span;
    if (parser_at(parser, "["))
        return parse_row(parser);
    parser_refuse_at(parser, "<", FEATURE_OBJECTS);
    parser_refuse_at(parser, "#", FEATURE_CLASSES);
    if (parser_at(parser, "("))
        return parse_bracketed_type(parser);
    if (parser_accept(parser, "_"))
        return new_type(parser, TYPE_EXPR_ANY, start);
    if (!parser_at(parser, "'"))
        return parse_type_path(parser);
    TypeExpr *type = new_type(parser, TYPE_EXPR_VAR, start);
    type->path.name = parse_type_variable(parser);
    type->path.span = type->span = parser_span_from(parser, start);
    return type;
}

/* applied = atom {path} */
TypeExpr *parse_applied_type(Parser *parser) {
    int outer = parser_descend(parser);
    Span start = parser->token->span;
    TypeExpr *type = parse_type_atom(parser);
    while (at_type_name(parser)) {
        TypeExprList args = {0};
        LIST_PUSH(parser->arena, &args, type);
        type = parse_type_name(parser, start, args);
        parser_grow(parser);
    }
    parser_ascend(parser, outer);
    return type;
}

/* factors = applied {"*" applied} */
static TypeExprList parse_factors(Parser *parser) {
    TypeExprList factors = {0};
    do
        LIST_PUSH(parser->arena, &factors, parse_applied_type(parser));
    while (parser_accept(parser, "*"));
    return factors;
}

/* label = ["?"] name ":" */
static Label parse_type_label(Parser *parser) {
    if (parser->token->kind == TOKEN_OPTIONAL)
        return parse_label(parser);
    bool is_optional = parser_accept(parser, "?");
    if (!is_optional && (parser->token->kind != TOKEN_NAME || !token_is(parser_peek(parser, 1), ":")))
        return (Label){0};
    Label label = {is_optional ? LABEL_OPTIONAL : LABEL_NAMED, parser_expect_name(parser, TOKEN_NAME, "a label")};
    parser_expect(parser, ":");
    return label;
}

/* arrow = [label] factors "->" arrow | factors */
static TypeExpr *parse_arrow_type(Parser *parser) {
    int outer = parser_descend(parser);
    Span start = parser->token->span;
    Label label = parse_type_label(parser);
    TypeExprList factors = parse_factors(parser);
    TypeExpr *type = factors.items[0];
    if (factors.count > 1) {
        type = new_type(parser, TYPE_EXPR_TUPLE, parser_span_from(parser, type->span));
        type->args = factors;
    }
    if (label.kind != LABEL_NONE || parser_at(parser, "->")) {
        parser_expect(parser, "->");
        TypeExpr *arrow = new_type(parser, TYPE_EXPR_ARROW, start);
        arrow->label = label;
        LIST_PUSH(parser->arena, &arrow->args, type);
        LIST_PUSH(parser->arena, &arrow->args, parser->failed ? type : parse_arrow_type(parser));
        arrow->span = parser_span_from(parser, start);
        type = arrow;
    }
    parser_ascend(parser, outer);
    return type;
}

/* type = arrow ["as" variable] */
TypeExpr *parse_type(Parser *parser) {
    TypeExpr *type = parse_arrow_type(parser);
    if (!token_is(parser_peek(parser, 1), "'") || !parser_accept(parser, "as"))
        return type;
    TypeExpr *variable = parse_type_atom(parser);
    TypeExpr *alias = new_type(parser, TYPE_EXPR_ALIAS, parser_span_from(parser, type->span));
    LIST_PUSH(parser->arena, &alias->args, type);
    LIST_PUSH(parser->arena, &alias->args, variable);
    return alias;
}

static bool at_quantifiers(const Parser *parser) {
    size_t ahead = 0;
    while (token_is(parser_peek(parser, ahead), "'"))
        ahead += 2;
    return ahead > 0 && token_is(parser_peek(parser, ahead), ".");
}

/* scheme = [variable {variable} "."] type */
TypeExpr *parse_type_scheme(Parser *parser) {
    parser_refuse_at(parser, "type", FEATURE_LOCAL_TYPES);
    NameList quantified = {0};
    if (at_quantifiers(parser)) {
        while (parser_at(parser, "'"))
            LIST_PUSH(parser->arena, &quantified, parse_type_variable(parser));
        parser_expect(parser, ".");
    }
    TypeExpr *type = parse_type(parser);
    type->quantified = quantified;
    return type;
}

/* field = ["mutable"] name ":" type */
static FieldDef parse_field_definition(Parser *parser) {
    FieldDef field = {.is_mutable = parser_accept(parser, "mutable")};
    field.span = parser->token->span;
    field.name = parser_expect_name(parser, TOKEN_NAME, "the name of a field");
    parser_expect(parser, ":");
    if (at_quantifiers(parser))
        parser_refuse(parser, FEATURE_POLYMORPHIC_FIELDS);
    field.type = parse_type(parser);
    field.span = parser_span_from(parser, field.span);
    parse_attributes(parser, NULL);
    return field;
}

/* record = "{" field {";" field} [";"] "}" */
static void parse_record_definition(Parser *parser, TypeDef *definition) {
    const Token *opener = parser_advance(parser);
    bool has_separator = false;
    do {
        LIST_PUSH(parser->arena, &definition->fields, parse_field_definition(parser));
        has_separator = parser_accept(parser, ";");
        parse_attributes(parser, NULL);
    } while (has_separator && !parser_at(parser, "}"));
    parser_expect_after(parser, "}", opener);
}

/* The record in `type t = A of { ... }` becomes a type of its own, named t.A, in the same group. */
static TypeExpr *parse_inline_record(Parser *parser, const TypeDef *owner, const char *constructor, Item *item) {
    TypeDef record = {.params = owner->params, .variances = owner->variances, .span = parser->token->span};
    record.name = arena_printf(parser->arena, "%s.%s", owner->name, constructor);
    parse_record_definition(parser, &record);
    record.span = parser_span_from(parser, record.span);
    LIST_PUSH(parser->arena, &item->types, record);

    TypeExpr *type = new_type(parser, TYPE_EXPR_NAMED, record.span);
    type->path = (Path){.name = record.name, .span = record.span};
    for (size_t i = 0; i < record.params.count; i++) {
        TypeExpr *variable = new_type(parser, TYPE_EXPR_VAR, record.span);
        variable->path = (Path){.name = record.params.items[i], .span = record.span};
        LIST_PUSH(parser->arena, &type->args, variable);
    }
    return type;
}

/* constructor = Name ["of" (factors | record)]. An exception has no owner. */
static ConstructorDef parse_constructor_definition(Parser *parser, const TypeDef *owner, Item *item) {
    ConstructorDef constructor = {.span = parser->token->span};
    constructor.name = parser_expect_name(parser, TOKEN_CAPITAL, "a constructor, which starts with a capital letter");
    parser_refuse_at(parser, ":", FEATURE_GADTS);
    if (parser_accept(parser, "of")) {
        if (!parser_at(parser, "{"))
            constructor.args = parse_factors(parser);
        else if (owner)
            LIST_PUSH(parser->arena, &constructor.args, parse_inline_record(parser, owner, constructor.name, item));
        else
            parser_refuse(parser, FEATURE_EXCEPTION_RECORDS);
    }
    if (parser_at(parser, "->"))
        parser_fail(parser, parser->token->span, "a function type needs brackets here, as in `A of (int -> int)`");
    constructor.span = parser_span_from(parser, constructor.span);
    return constructor;
}

ConstructorDef parse_exception_definition(Parser *parser) {
    return parse_constructor_definition(parser, NULL, NULL);
}

static bool at_representation(const Parser *parser) {
    const Token *next = parser_peek(parser, 1);
    bool at_constructor = parser->token->kind == TOKEN_CAPITAL && !token_is(next, ".") && !token_is(next, "(");
    return at_constructor || parser_at(parser, "|") || parser_at(parser, "{") || parser_at(parser, "..");
}

/* representation = record | "|" | ["|"] constructor {"|" constructor} */
static void parse_representation(Parser *parser, TypeDef *definition, Item *item) {
    parser_refuse_at(parser, "..", FEATURE_EXTENSIBLE_VARIANTS);
    if (parser_at(parser, "{")) {
        parse_record_definition(parser, definition);
        return;
    }
    definition->is_variant = true;
    if (parser_accept(parser, "|") && parser->token->kind != TOKEN_CAPITAL && parser->token->kind != TOKEN_NAME)
        return;
    do {
        LIST_PUSH(parser->arena, &definition->constructors, parse_constructor_definition(parser, definition, item));
        parse_attributes(parser, &definition->attributes);
    } while (parser_accept(parser, "|"));
}

/* parameter = ["+" | "-"] ["!"] (variable | "_"). Every type is taken to be injective, so the ! is dropped. */
static void parse_type_parameter(Parser *parser, TypeDef *definition) {
    const char *variance = "";
    if (parser_accept(parser, "+") || parser_accept(parser, "+!") || parser_accept(parser, "!+"))
        variance = "+";
    else if (parser_accept(parser, "-") || parser_accept(parser, "-!") || parser_accept(parser, "!-"))
        variance = "-";
    parser_accept(parser, "!");
    LIST_PUSH(parser->arena, &definition->variances, variance);
    LIST_PUSH(parser->arena, &definition->params, parser_accept(parser, "_") ? "_" : parse_type_variable(parser));
}

static void parse_type_parameters(Parser *parser, TypeDef *definition) {
    static const char *const starters[] = {"'", "_", "+", "-", "!", "+!", "-!", "!+", "!-", NULL};
    const Token *opener = parser->token;
    if (token_is_any(opener, starters)) {
        parse_type_parameter(parser, definition);
    } else if (parser_accept(parser, "(")) {
        do
            parse_type_parameter(parser, definition);
        while (parser_accept(parser, ","));
        parser_expect_after(parser, ")", opener);
    }
}

/* type t += A, which is also how an effect is declared. */
static void refuse_type_extension(Parser *parser) {
    size_t ahead = parser_module_prefix_length(parser);
    bool is_effect = parser_at(parser, "Effect") || parser_at(parser, "eff");
    if (token_is(parser_peek(parser, ahead + 1), "+="))
        parser_refuse(parser, is_effect ? FEATURE_EFFECTS : FEATURE_EXTENSIBLE_VARIANTS);
}

/* definition = [parameters] name (":=" type | ["=" ["private"] type] ["=" ["private"] representation]) */
static TypeDef parse_type_definition(Parser *parser, Item *item, AttributeList attributes, bool is_in_signature) {
    TypeDef definition = {.span = parser->token->span, .attributes = attributes};
    parse_type_parameters(parser, &definition);
    refuse_type_extension(parser);
    definition.name = parser_expect_name(parser, TOKEN_NAME, "the name of a type, which starts with a small letter");
    if (is_in_signature && parser_accept(parser, ":=")) {
        item->is_substitution = item->is_nonrec = true;
        definition.manifest = parse_type(parser);
    } else if (parser_accept(parser, "=")) {
        definition.is_private = parser_accept(parser, "private");
        if (!at_representation(parser))
            definition.manifest = parse_type(parser);
        if (!definition.manifest || parser_accept(parser, "=")) {
            definition.is_private |= parser_accept(parser, "private");
            parse_representation(parser, &definition, item);
        } else if (parser_at(parser, "|") || parser_at(parser, "of")) {
            parser_fail(parser, definition.manifest->span, "a constructor must start with a capital letter");
        }
    }
    definition.span = parser_span_from(parser, definition.span);
    parse_attributes(parser, &definition.attributes);
    return definition;
}

/* "type" ["nonrec"] definition {"and" definition} */
void parse_type_definitions(Parser *parser, Item *item, bool is_in_signature) {
    do {
        parser_advance(parser);
        AttributeList attributes = {0};
        parse_attributes(parser, &attributes);
        item->is_nonrec |= parser_accept(parser, "nonrec");
        TypeDef definition = parse_type_definition(parser, item, attributes, is_in_signature);
        LIST_PUSH(parser->arena, &item->types, definition);
    } while (parser_at(parser, "and"));
}

/* [parameters] path ("=" | ":=") ["private"] type */
void parse_type_constraint(Parser *parser, Item *item) {
    TypeDef definition = {.span = parser->token->span};
    parse_type_parameters(parser, &definition);
    item->path = parse_path(parser, TOKEN_NAME, "the name of a type");
    definition.name = item->path.name;
    item->is_nonrec = true;
    item->is_substitution = parser_accept(parser, ":=");
    if (!item->is_substitution) {
        parser_expect(parser, "=");
        definition.is_private = parser_accept(parser, "private");
    }
    definition.manifest = parse_type(parser);
    definition.span = parser_span_from(parser, definition.span);
    LIST_PUSH(parser->arena, &item->types, definition);
}
