/* Recording diagnostics. */
#include "core/base/diag.h"

#include <stdlib.h>
#include <string.h>

static const char HINT_PREFIX[] = "hint: ";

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

void diag_lint(Diag *diag, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diag_record(diag, true, span, format, arguments);
    va_end(arguments);
    diag->is_lint = true;
}

bool diag_interrupted(Diag *diag, Span span) {
    diag->title = "Interrupted";
    return diag_error(diag, span, "the cell was stopped%s", span.source ? " here" : "");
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
    LIST_PUSH(NULL, &diag->footnotes, format_text(HINT_PREFIX, format, arguments));
    va_end(arguments);
}

void diag_drop_hints(Diag *diag) {
    size_t kept = 0;
    for (size_t i = 0; i < diag->footnotes.count; i++) {
        if (strncmp(diag->footnotes.items[i], HINT_PREFIX, strlen(HINT_PREFIX)) == 0)
            free(diag->footnotes.items[i]);
        else
            diag->footnotes.items[kept++] = diag->footnotes.items[i];
    }
    diag->footnotes.count = kept;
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

const char *counted(Arena *arena, size_t count, const char *noun) {
    return count == 0 ? arena_printf(arena, "no %ss", noun)
                      : arena_printf(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}
