/* Finds an error's tokens, tries each rule on them, and has what the rules share. */
#include "core/syntax/habits/scene.h"

#include <string.h>

/* Nobody has typed a longer text by hand, and the search heeds no interrupt. */
enum { MAX_SEARCHED_BYTES = 128 << 10, LONGEST_QUOTE = 40 };

bool scene_replace(const Scene *scene, Span span, const char *message, const char *hint) {
    scene->diag->title = "Syntax error";
    diag_error(scene->diag, span, "%s", message);
    return scene_hint(scene, hint);
}

bool scene_hint(const Scene *scene, const char *hint) {
    diag_drop_hints(scene->diag);
    diag_hint(scene->diag, "%s", hint);
    return true;
}

bool scene_message_starts(const Scene *scene, const char *words) {
    return strncmp(scene->diag->message, words, strlen(words)) == 0;
}

const char *scene_quote(const Scene *scene, const Token *from, const Token *to) {
    if (from >= to)
        return "...";
    const char *text = from->span.source->text + from->span.start;
    size_t length = to[-1].span.end - from->span.start;
    return length > LONGEST_QUOTE || memchr(text, '\n', length) ? "..." : arena_strndup(scene->arena, text, length);
}

const Token *find_token(const Token *from, const Token *to, const char *text) {
    for (; from < to; from++)
        if (token_is(from, text))
            return from;
    return NULL;
}

const Token *start_of_line(const Scene *scene, const Token *token) {
    while (token > scene->first && !token->starts_line)
        token--;
    return token;
}

const Token *find_partner(const Scene *scene, const Token *bracket) {
    int direction = token_nesting(bracket), depth = 0;
    for (const Token *token = bracket; direction != 0 && token >= scene->first && token < scene->end;
         token += direction) {
        depth += token_nesting(token);
        if (depth == 0)
            return token;
    }
    return NULL;
}

bool token_is_among(const Token *token, const char *words) {
    size_t length = strlen(token->text);
    if (length == 0 || token->kind == TOKEN_LABEL || token->kind == TOKEN_OPTIONAL)
        return false;
    for (const char *found = words; (found = strstr(found, token->text)); found++)
        if (found[-1] == ' ' && found[length] == ' ')
            return true;
    return false;
}

const char *find_word_hint(const WordHint *table, const Token *token) {
    while (table->words && !token_is_among(token, table->words))
        table++;
    return table->hint;
}

/* By the layout, since the parse may have gone astray. */
static bool starts_phrase(const Scene *scene, const Token *token) {
    bool is_outermost = token->starts_line && token->indent <= scene->first->indent;
    return token_is(token - 1, ";;") ||
           (is_outermost && token_is_among(token, " let type open module exception # ") && !token_is(token - 1, "in"));
}

static void place_error(Scene *scene) {
    const Token *at = scene->first;
    while (at + 1 < scene->end && at->span.end <= scene->diag->span.start)
        at++;
    scene->at = at;
    scene->line = start_of_line(scene, at);
    for (scene->line_end = at + 1; scene->line_end < scene->end && !scene->line_end->starts_line;)
        scene->line_end++;
    /* A syntax error at the start of a phrase is that the one before is unfinished. */
    scene->phrase = at - (scene->stage == STAGE_SYNTAX && at > scene->first && token_is(at, "let"));
    while (scene->phrase > scene->first && !starts_phrase(scene, scene->phrase))
        scene->phrase--;
    for (scene->phrase_end = scene->phrase + 1; scene->phrase_end < scene->end;) {
        if (starts_phrase(scene, scene->phrase_end))
            break;
        scene->phrase_end++;
    }
}

static void try_rules(const Scene *scene) {
    static const HabitRule *const lists[] = {notebook_rules, foreign_rules, layout_rules, word_rules};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const HabitRule *rule = lists[i]; *rule; rule++)
            if ((*rule)(scene))
                return;
}

/* The last token that the parser has is the end of the text, which is left out; or else the lexer's error. */
static void copy_tokens(Scene *scene, const Parser *parser) {
    size_t count = parser->tokens.count - (parser->tokens.items[parser->tokens.count - 1].kind == TOKEN_END);
    Token *tokens = ARENA_ARRAY(scene->arena, Token, count + 2 * (size_t)SCENE_MARGIN);
    for (size_t i = 0; i < count + 2 * (size_t)SCENE_MARGIN; i++)
        tokens[i] = (Token){.kind = TOKEN_END, .text = "", .starts_line = true};
    memcpy(tokens + SCENE_MARGIN, parser->tokens.items, count * sizeof *tokens);
    scene->first = tokens + SCENE_MARGIN;
    scene->end = scene->first + count;
}

void habits_explain(Diag *diag, ErrorStage stage) {
    if (!diag->message || !span_is_users(diag->span) || diag->span.source->length > MAX_SEARCHED_BYTES)
        return;
    Source *source = source_retain(diag->span.source);
    Arena arena = {0};
    Diag unused = {0};
    Parser parser;
    parser_open(&parser, &arena, source, &unused);
    Scene scene = {.arena = &arena, .diag = diag, .stage = stage};
    scene.is_unbound = scene_message_starts(&scene, "unbound ");
    copy_tokens(&scene, &parser);
    parser_close(&parser);
    if (scene.first < scene.end) {
        place_error(&scene);
        try_rules(&scene);
    }
    arena_release(&arena);
    source_release(source);
}
