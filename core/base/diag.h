/* Diagnostics: a user's mistake, recorded where it is understood and rendered by whoever shows it.
 *
 * {0} is an empty diagnostic. It owns its text and keeps its sources alive until diag_clear. */
#pragma once

#include "core/base/buffer.h"
#include "core/base/source.h"

typedef struct DiagLabel {
    Span span;
    char *text;
} DiagLabel;

typedef struct Diag {
    const char *title; /* a static heading such as "Type error"; NULL reads as "Error" */
    bool is_warning;
    bool is_lint;  /* a warning about how code looks, which a right answer may get too */
    char *message; /* NULL while nothing is recorded */
    Span span;
    LIST(DiagLabel) labels;
    LIST(char *) footnotes;
} Diag;

/* Each replaces all that was recorded but the title. The span may be NO_SPAN. diag_error always returns false, so that
 * a failing function can return its result. */
bool diag_error(Diag *diag, Span span, const char *format, ...) PRINTF_LIKE(3);
void diag_warning(Diag *diag, Span span, const char *format, ...) PRINTF_LIKE(3);
void diag_lint(Diag *diag, Span span, const char *format, ...) PRINTF_LIKE(3);
/* Records that an interrupt has stopped the work, and returns false. */
bool diag_interrupted(Diag *diag, Span span);
/* Marks a further place; given the diagnostic's own span, it writes beside that mark. */
void diag_label(Diag *diag, Span span, const char *format, ...) PRINTF_LIKE(3);
/* A fact, and a way out, below the source lines. */
void diag_note(Diag *diag, const char *format, ...) PRINTF_LIKE(2);
void diag_hint(Diag *diag, const char *format, ...) PRINTF_LIKE(2);
/* Takes back all its hints, when something better is known. */
void diag_drop_hints(Diag *diag);
/* Gives a place to a diagnostic that has none. */
void diag_locate(Diag *diag, Span span);
/* Leaves `from` empty. */
void diag_move(Diag *to, Diag *from);
void diag_clear(Diag *diag);

/* A notebook shows errors on red, light or dark by its theme, and on neither can a terminal's colours be read. */
typedef enum DiagStyle { DIAG_PLAIN, DIAG_COLOURED, DIAG_BOLD } DiagStyle;

/* Appends the heading, the marked lines and the footnotes, ending in a newline. */
void diag_render(const Diag *diag, DiagStyle style, Buffer *out);

/* For a message: "no arguments", "1 argument", "2 arguments". */
const char *counted(Arena *arena, size_t count, const char *noun);

/* Finds the likeliest intended name: start with {.wanted = name}, offer each candidate, then call diag_suggest. */
typedef struct Suggestion {
    const char *wanted;
    const char *best; /* NULL while no candidate is near enough */
    long edits;       /* that lead to it */
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);
/* Adds "did you mean" if there is a best candidate. */
void diag_suggest(Diag *diag, const Suggestion *suggestion);
