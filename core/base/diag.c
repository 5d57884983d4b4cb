/* Recording diagnostics, and suggesting names. */
#include "core/base/diag.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static char *format_text(const char *prefix, const char *format, va_list arguments) {
    Buffer text = {0};
    buffer_puts(&text, prefix);
    buffer_message(&text, format, arguments);
    return buffer_take(&text);
}

/* The arguments may point into the old message, so the new one is made first. A title set beforehand stays. */
static void diag_record(Diag *diag, bool is_warning, Span span, const char *format, va_list arguments) {
    Diag recorded = {
        .title = diag->title, .is_warning = is_warning, .message = format_text("", format, arguments), .span = span};
    source_retain(span.source);
    diag_move(diag, &recorded);
}

bool diag_error(Diag *diag, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diag_record(diag, false, span, format, arguments);
    va_end(arguments);
    return false;
}

void diag_warning(Diag *diag, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diag_record(diag, true, span, format, arguments);
    va_end(arguments);
}

void diag_label(Diag *diag, Span span, const char *format, ...) {
    if (!span.source)
        return;
    va_list arguments;
    va_start(arguments, format);
    LIST_PUSH(NULL, &diag->labels, (DiagLabel){span, format_text("", format, arguments)});
    va_end(arguments);
    source_retain(span.source);
}

void diag_note(Diag *diag, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    LIST_PUSH(NULL, &diag->footnotes, format_text("note: ", format, arguments));
    va_end(arguments);
}

void diag_hint(Diag *diag, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    LIST_PUSH(NULL, &diag->footnotes, format_text("hint: ", format, arguments));
    va_end(arguments);
}

void diag_locate(Diag *diag, Span span) {
    if (diag->span.source)
        return;
    diag->span = span;
    source_retain(span.source);
}

void diag_move(Diag *to, Diag *from) {
    diag_clear(to);
    *to = *from;
    *from = (Diag){0};
}

void diag_clear(Diag *diag) {
    for (size_t i = 0; i < diag->labels.count; i++) {
        source_release(diag->labels.items[i].span.source);
        free(diag->labels.items[i].text);
    }
    for (size_t i = 0; i < diag->footnotes.count; i++)
        free(diag->footnotes.items[i]);
    source_release(diag->span.source);
    free(diag->labels.items);
    free(diag->footnotes.items);
    free(diag->message);
    *diag = (Diag){0};
}

enum { LONGEST_SUGGESTION = 63 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, substitutions and swaps of neighbours each count one; letter case counts nothing. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    uint8_t cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int best =
                MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[a_length][b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate) {
    size_t wanted_length = strlen(suggestion->wanted), length = strlen(candidate);
    if (MAX(wanted_length, length) > LONGEST_SUGGESTION || strcmp(candidate, suggestion->wanted) == 0)
        return;
    size_t distance = edit_distance(suggestion->wanted, wanted_length, candidate, length);
    size_t tolerated = wanted_length < 3 ? 0 : wanted_length < 6 ? 1 : wanted_length < 10 ? 2 : 3;
    if (distance <= tolerated && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

void diag_suggest(Diag *diag, const Suggestion *suggestion) {
    if (suggestion->best)
        diag_hint(diag, "did you mean %s?", suggestion->best);
}
