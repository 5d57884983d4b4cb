/* The parser's entry points. */
#include "core/syntax/parser.h"

#include "core/syntax/grammar.h"

static void expect_end(Parser *parser) {
    if (!parser_at_end(parser))
        parser_fail_expected(parser, "the end of the phrase", NULL);
}

bool parse_cell(Arena *arena, Source *source, ItemList *items, Diag *diag) {
    Parser parser;
    parser_open(&parser, arena, source, diag);
    parse_items(&parser, items);
    expect_end(&parser);
    return parser_close(&parser);
}

TypeExpr *parse_type_text(Arena *arena, Source *source, Diag *diag) {
    Parser parser;
    parser_open(&parser, arena, source, diag);
    TypeExpr *type = parse_type(&parser);
    expect_end(&parser);
    return parser_close(&parser) ? type : NULL;
}

ModuleExpr *parse_functor_text(Arena *arena, FunctorText text, int depth, Diag *diag) {
    Parser parser;
    parser_open_part(&parser, arena, text, diag);
    parser.depth = depth;
    ModuleExpr *body = parse_module_tail(&parser);
    return parser_close(&parser) ? body : NULL;
}

/* A source that borrows its text. Its one reference is never released. */
static Source borrow_source(const char *text, size_t length) {
    return (Source){.text = (char *)text, .length = length, .references = 1};
}

Completeness parse_completeness(const char *text, size_t length) {
    Source source = borrow_source(text, length);
    Arena arena = {0};
    Diag diag = {0};
    Parser parser;
    parser_open(&parser, &arena, &source, &diag);
    parse_items(&parser, &(ItemList){0});
    expect_end(&parser);
    Completeness result = !parser.failed ? TEXT_COMPLETE : parser.wants_more ? TEXT_INCOMPLETE : TEXT_INVALID;
    parser_close(&parser);
    diag_clear(&diag);
    arena_release(&arena);
    return result;
}

size_t parse_terminated_length(const char *text, size_t length, Watch *watch) {
    enum { KEPT_BYTES = 1 << 20 }; /* of the texts of tokens that have been passed */
    static const char *const closed_by_end[] = {"begin", "object", NULL};
    Source source = borrow_source(text, length);
    Arena arena = {0};
    Diag diag = {0};
    Lexer lexer = {.arena = &arena, .source = &source, .diag = &diag};
    size_t depth = 0; /* of the blocks from the outermost struct or sig inwards */
    Token token;
    bool ended;
    do {
        arena.watch = watch;
        token = lexer_next(&lexer);
        if (token_is(&token, "struct") || token_is(&token, "sig") || (depth > 0 && token_is_any(&token, closed_by_end)))
            depth++;
        else if (depth > 0 && token_is(&token, "end"))
            depth--;
        ended = token.kind == TOKEN_END || watch_has_stopped(watch) || (depth == 0 && token_is(&token, ";;"));
        if (arena.size > KEPT_BYTES)
            arena_release(&arena);
    } while (!ended);
    diag_clear(&diag);
    arena_release(&arena);
    return token.kind == TOKEN_END ? 0 : token.span.end;
}
