/* An error among its tokens, and the rules that look at it. */
#pragma once

#include "core/syntax/grammar.h"
#include "core/syntax/habits/habits.h"

/* Several tokens of no kind stand before the first and after the last, so a rule may look that far without a test. */
enum { SCENE_MARGIN = 8 };

typedef struct Scene {
    Arena *arena;
    Diag *diag;
    ErrorStage stage;
    bool is_unbound; /* the error is that a name means nothing */
    const Token *first, *end;
    const Token *at;              /* where the error starts */
    const Token *line, *line_end; /* the tokens of that line */
    const Token *phrase, *phrase_end;
} Scene;

/* Each rule gives true if it has explained the error. */
typedef bool (*HabitRule)(const Scene *scene);

/* Each list ends in NULL. */
extern const HabitRule notebook_rules[], foreign_rules[], layout_rules[], word_rules[];

/* Puts another error in its place. Both give true. */
bool scene_replace(const Scene *scene, Span span, const char *message, const char *hint);
/* Keeps the error, but with this as its one hint. */
bool scene_hint(const Scene *scene, const char *hint);
bool scene_message_starts(const Scene *scene, const char *words);

/* The source of the tokens [from, to), or "..." if that is long or not on one line. */
const char *scene_quote(const Scene *scene, const Token *from, const Token *to);
/* The first of the tokens [from, to) with that text, or NULL. */
const Token *find_token(const Token *from, const Token *to, const char *text);
const Token *start_of_line(const Scene *scene, const Token *token);
/* The bracket that pairs with an opening or a closing one, or NULL. */
const Token *find_partner(const Scene *scene, const Token *bracket);

/* Whether nothing stands between the token and the one before it. */
static inline bool is_attached(const Token *token) {
    return token[-1].kind != TOKEN_END && token[-1].span.end == token->span.start;
}
/* `words` each have a space on both sides. */
bool token_is_among(const Token *token, const char *words);

/* A table that gives a hint for any of some words. It ends in a row whose words are NULL, with the hint for all others.
 */
typedef struct WordHint {
    const char *words, *hint;
} WordHint;
const char *find_word_hint(const WordHint *table, const Token *token);
