/* The grammar of phrases, directives and attributes. */
#include "core/syntax/grammar.h"

#include <ctype.h>
#include <string.h>

/* word {"." word} */
static const char *parse_attribute_name(Parser *parser) {
    Buffer name = {0};
    do {
        if (!isalpha((unsigned char)parser->token->text[0]))
            parser_fail_expected(parser, "the name of an attribute", NULL);
        buffer_printf(&name, "%s%s", name.length > 0 ? "." : "", parser_advance(parser)->text);
    } while (parser_accept(parser, "."));
    const char *result = arena_strdup(parser->arena, buffer_text(&name));
    buffer_release(&name);
    return result;
}

/* Another tool's payload follows that tool's grammar, so only its brackets are read. */
static void skip_payload(Parser *parser) {
    for (size_t depth = 0; parser->token != parser_peek(parser, 1); parser_advance(parser)) {
        if (parser->token->text[0] == '[')
            depth++;
        else if ((parser_at(parser, "]") || parser_at(parser, "|]")) && depth-- == 0)
            return;
    }
}

/* attribute = ("[@" | "[@@" | "[@@@") name [payload] "]" */
static Attribute parse_attribute(Parser *parser) {
    const Token *opener = parser_advance(parser);
    Attribute attribute = {.name = parse_attribute_name(parser)};
    if (strncmp(attribute.name, "sarek", strlen("sarek")) == 0 && parser_at_expr(parser))
        attribute.payload = parse_expr(parser);
    else
        skip_payload(parser);
    parser_expect_after(parser, "]", opener);
    attribute.span = parser_span_from(parser, opener->span);
    return attribute;
}

void parse_attributes(Parser *parser, AttributeList *attributes) {
    while (parser_at(parser, "[@") || parser_at(parser, "[@@")) {
        Attribute attribute = parse_attribute(parser);
        if (attributes)
            LIST_PUSH(parser->arena, attributes, attribute);
    }
}

bool parser_skip_floating_attribute(Parser *parser) {
    if (!parser_at(parser, "[@@@"))
        return false;
    parse_attribute(parser);
    return true;
}

Item *begin_item(Parser *parser, ItemKind kind) {
    Item *item = ARENA_NEW(parser->arena, Item);
    item->kind = kind;
    item->span = parser->token->span;
    return item;
}

Item *end_item(Parser *parser, Item *item) {
    item->span = parser_span_from(parser, item->span);
    parse_attributes(parser, NULL);
    return item;
}

Item *parse_local_item(Parser *parser) {
    Item *item = begin_item(parser, parser_at(parser, "include") ? ITEM_INCLUDE : ITEM_OPEN);
    const Token *keyword = parser_advance(parser);
    parse_attributes(parser, NULL);
    if (token_is(keyword, "module")) {
        parse_module_definition(parser, item);
    } else if (token_is(keyword, "exception")) {
        item->kind = ITEM_EXCEPTION;
        item->exception = parse_exception_definition(parser);
        if (item->exception.args.count == 0 && parser_accept(parser, "="))
            item->path = parse_path(parser, TOKEN_CAPITAL, "an exception");
    } else {
        parser_accept(parser, "!");
        item->module = parse_module_expr(parser);
    }
    return end_item(parser, item);
}

/* "#" name [expr], where the argument starts on the same line */
static Item *parse_directive(Parser *parser) {
    Item *item = begin_item(parser, ITEM_DIRECTIVE);
    parser_advance(parser);
    if (parser->token->kind != TOKEN_NAME || parser->token->span.start != item->span.end) {
        if (parser_fail(parser, item->span, "`#` starts a directive, such as `#help`"))
            diag_hint(parser->diag, "comments are written (* like this *), and a pasted prompt must be removed");
        return item;
    }
    item->name = parser_advance(parser)->text;
    if (parser->token->starts_line || !parser_at_expr(parser))
        return end_item(parser, item);
    /* A lone word or literal ends with its line, unless the next is indented under it. */
    const Token *next = parser_peek(parser, 1 + parser_module_prefix_length(parser));
    bool is_continued = parser->token->kind != TOKEN_LITERAL && next->indent > parser->token->indent;
    bool is_lone = next->starts_line && !is_continued && parser->token->kind != TOKEN_FIXED;
    item->expr = is_lone ? parse_simple_expr(parser) : parse_sequence(parser);
    return end_item(parser, item);
}

/* "let" "%" "sarek_include" "_" "=" string, which stands for a directive */
static Item *parse_sarek_include(Parser *parser) {
    Item *item = begin_item(parser, ITEM_DIRECTIVE);
    parser_advance(parser);
    parser_advance(parser);
    item->name = parser_advance(parser)->text;
    parser_expect(parser, "_");
    parser_expect(parser, "=");
    item->expr = parse_simple_expr(parser);
    return end_item(parser, item);
}

/* A definition, or an expression if `in` follows. */
static Item *parse_let_phrase(Parser *parser) {
    if (token_is(parser_peek(parser, 1), "%") && token_is(parser_peek(parser, 2), "sarek_include"))
        return parse_sarek_include(parser);
    Item *item = begin_item(parser, ITEM_LET);
    const Token *let = parser->token;
    Let definitions = parse_definitions(parser);
    if (parser_at(parser, "in") || (definitions.kind != LET_PLAIN && definitions.kind != LET_REC)) {
        item->kind = ITEM_EXPR;
        item->expr = parse_let_body(parser, let, definitions);
    } else {
        item->definitions = definitions;
    }
    return end_item(parser, item);
}

/* As in OCaml, a bare expression must come first or follow ";;", lest a forgotten ";" go unnoticed. */
static Item *parse_item(Parser *parser, bool allows_expression) {
    static const char *const local_keywords[] = {"open", "include", "module", "exception", NULL};
    if (token_is_any(parser->token, local_keywords))
        return parse_local_item(parser);
    if (parser_at(parser, "#"))
        return parse_directive(parser);
    if (parser_at(parser, "let") && !parser_at_local_item(parser))
        return parse_let_phrase(parser);
    Item *item = begin_item(parser, parser_at(parser, "type") ? ITEM_TYPE : ITEM_EXPR);
    if (item->kind == ITEM_TYPE)
        parse_type_definitions(parser, item, false);
    else if (parser_accept(parser, "[%%"))
        parser_refuse_extension(parser);
    else if (allows_expression || parser_at(parser, "let") || parser->token->kind == TOKEN_LET_OPERATOR)
        item->expr = parse_sequence(parser);
    else
        parser_fail_expected(parser, "the end of the phrase", NULL);
    return end_item(parser, item);
}

void parse_items(Parser *parser, ItemList *items) {
    int outer_height = parser_descend(parser);
    uint32_t outer_indent = parser->item_indent;
    for (bool allows_expression = true; !parser_at_end(parser) && !parser_at(parser, "end");) {
        if (parser_accept(parser, ";;")) {
            allows_expression = true;
        } else if (!parser_skip_floating_attribute(parser)) {
            int siblings_height = parser_descend(parser);
            parser->item_indent = parser->token->indent;
            Item *item = parse_item(parser, allows_expression);
            parser_ascend(parser, siblings_height);
            LIST_PUSH(parser->arena, items, item);
            allows_expression = item->kind == ITEM_DIRECTIVE;
        }
    }
    parser->item_indent = outer_indent;
    parser_ascend(parser, outer_height);
}
