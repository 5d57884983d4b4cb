/* The parser's place in the tokens, and its limit on the depth of a tree. */
#include "core/syntax/grammar.h"

#include <stdlib.h>
#include <string.h>

/* Low enough for every recursive pass to fit in an 8 MiB stack, also when built with sanitizers. */
enum { MAX_NESTING = 2000 };

bool token_is(const Token *token, const char *text) {
    return token->text[0] == text[0] && token->kind != TOKEN_LABEL && token->kind != TOKEN_OPTIONAL &&
           strcmp(token->text, text) == 0;
}

bool token_is_any(const Token *token, const char *const *null_terminated_texts) {
    for (const char *const *text = null_terminated_texts; *text; text++)
        if (token_is(token, *text))
            return true;
    return false;
}

int token_nesting(const Token *token) {
    static const char *const openers[] = {"(", "[",     "[|", "[%",     "[@",  "[@@", "[@@@",
                                          "{", "begin", "do", "struct", "sig", NULL};
    static const char *const closers[] = {")", "]", "|]", "}", "end", "done", NULL};
    return token->kind == TOKEN_FIXED ? token_is_any(token, openers) - token_is_any(token, closers) : 0;
}

bool token_ends_operand(const Token *token) {
    return token->kind == TOKEN_NAME || token->kind == TOKEN_CAPITAL || token->kind == TOKEN_LITERAL ||
           token_is(token, "true") || token_is(token, "false") || token_nesting(token) < 0;
}

/* Pairs each `in` with its `let`. A `let` left over, outside all brackets but `struct`, is a definition. */
static void mark_definitions(Parser *parser) {
    Token **open = memory_alloc(parser->tokens.count * sizeof *open);
    size_t count = 0;
    for (Token *token = parser->tokens.items; token < parser->tokens.items + parser->tokens.count; token++) {
        if (!arena_step(parser->arena))
            break;
        Token *top = count > 0 ? open[count - 1] : NULL;
        if (token->kind != TOKEN_FIXED && token->kind != TOKEN_LET_OPERATOR)
            continue;
        if (token_is(token, "let") || token->kind == TOKEN_LET_OPERATOR) {
            token->is_definition = !top || top->is_definition || token_is(top, "struct");
            open[count++] = token;
        } else if (token_nesting(token) > 0) {
            open[count++] = token;
        } else if (top && token_is(token, "in") && token_nesting(top) == 0) {
            open[--count]->is_definition = false;
        } else if (token_nesting(token) < 0) {
            while (count > 0 && token_nesting(open[--count]) == 0)
                continue;
        }
    }
    free((void *)open);
}

/* Whether the parse may go on. */
static bool heed_watch(Parser *parser) {
    if (arena_step(parser->arena))
        return true;
    if (parser_fail(parser, NO_SPAN, "stopped"))
        watch_explain(parser->arena->watch, parser->diag, NO_SPAN);
    return false;
}

void parser_open(Parser *parser, Arena *arena, Source *source, Diag *diag) {
    parser_open_part(parser, arena, (FunctorText){.span = {source, 0, UINT32_MAX}}, diag);
}

void parser_open_part(Parser *parser, Arena *arena, FunctorText text, Diag *diag) {
    *parser = (Parser){.arena = arena, .diag = diag};
    Lexer lexer = {arena, text.span.source, &parser->lexer_error, .position = text.span.start, .indent = text.indent};
    Token token;
    do {
        token = lexer.position < text.span.end ? lexer_next(&lexer) : (Token){.kind = TOKEN_END, .text = ""};
        if (!watch_step(arena->watch, arena->size + parser->tokens.count * sizeof token))
            token.kind = TOKEN_END;
        LIST_PUSH(NULL, &parser->tokens, token);
    } while (token.kind != TOKEN_END && token.kind != TOKEN_ERROR);
    parser->is_text_unfinished = lexer.is_unfinished;
    parser->token = parser->tokens.items;
    if (heed_watch(parser))
        mark_definitions(parser);
}

bool parser_close(Parser *parser) {
    free(parser->tokens.items);
    diag_clear(&parser->lexer_error);
    return !parser->failed;
}

bool parser_at(const Parser *parser, const char *text) {
    return token_is(parser->token, text);
}

bool parser_at_end(const Parser *parser) {
    return parser->failed || parser->token->kind == TOKEN_END;
}

const Token *parser_peek(const Parser *parser, size_t ahead) {
    size_t index = (size_t)(parser->token - parser->tokens.items) + ahead;
    return &parser->tokens.items[MIN(index, parser->tokens.count - 1)];
}

const Token *parser_advance(Parser *parser) {
    const Token *token = parser->token;
    parser->token = parser_peek(parser, 1);
    return token;
}

bool parser_accept(Parser *parser, const char *text) {
    bool is_there = parser_at(parser, text);
    if (is_there)
        parser_advance(parser);
    return is_there;
}

void parser_expect_after(Parser *parser, const char *text, const Token *opener) {
    if (!parser_accept(parser, text) && !parser->failed)
        parser_fail_expected(parser, arena_printf(parser->arena, "`%s`", text), opener);
}

void parser_expect(Parser *parser, const char *text) {
    parser_expect_after(parser, text, NULL);
}

const char *parser_expect_name(Parser *parser, TokenKind kind, const char *description) {
    if (parser->token->kind != kind)
        parser_fail_expected(parser, description, NULL);
    return parser_advance(parser)->text;
}

Span parser_span_from(const Parser *parser, Span first) {
    if (parser->token > parser->tokens.items)
        first.end = MAX(first.end, parser->token[-1].span.end);
    return first;
}

static void check_nesting(Parser *parser) {
    if (heed_watch(parser) && parser->depth + parser->height > MAX_NESTING &&
        parser_fail(parser, parser->token->span, "this code is nested too deeply: the limit is %d levels", MAX_NESTING))
        diag_hint(parser->diag, "split it into several definitions, or put repeated parts in a list or an array");
}

int parser_descend(Parser *parser) {
    int outer_height = parser->height;
    parser->height = 0;
    parser->depth++;
    check_nesting(parser);
    return outer_height;
}

void parser_ascend(Parser *parser, int outer_height) {
    parser->depth--;
    parser->height = MAX(outer_height, parser->height + 1);
}

void parser_grow(Parser *parser) {
    parser->height++;
    check_nesting(parser);
}
