/* Diagnostics as text:
 *
 *   Type error: this is a string, but an int was expected
 *    --> main.ml, line 2, column 13
 *     |
 *   1 | let twice (n : int) = 2 * n
 *     |                --- because of this annotation
 *   2 | let x = twice "one"
 *     |               ^^^^^
 *     = hint: ...
 *
 * Places are grouped by source, that of the diagnostic itself first, and shown in the order of their lines. */
#include "core/base/diag.h"

#include <stdlib.h>
#include <string.h>

/* Of a long line, so many bytes are shown before a mark and in all; of a long span, so many lines. */
enum { LEAD_BYTES = 60, LINE_BYTES = 160, SPAN_LINES = 4, TAB_WIDTH = 4 };

typedef struct Mark {
    Span span;
    const char *text;
    bool is_primary, is_shown;
} Mark;

typedef struct Renderer {
    Buffer *out;
    DiagStyle style;
    const char *accent, *margin; /* for the heading and its own mark; and for the gutter and the other marks */
    int gutter;
    LIST(Mark) marks;
    int last_line;      /* the line shown last in this source, or 0 */
    uint32_t last_from; /* the first byte shown of it */
} Renderer;

static const char RED[] = "\033[31m", YELLOW[] = "\033[33m", BLUE[] = "\033[34m", BOLD[] = "\033[1m";
static const char PLAIN[] = "\033[0m";

static void paint(Renderer *renderer, const char *sequence) {
    if (renderer->style != DIAG_PLAIN)
        buffer_puts(renderer->out, sequence);
}

/* Line 0 has no number. */
static void render_gutter(Renderer *renderer, int line, const char *rule) {
    paint(renderer, renderer->margin);
    buffer_printf(renderer->out, "%*.0d%s", renderer->gutter, line, rule);
    paint(renderer, PLAIN);
}

static uint32_t character_start(const Source *source, uint32_t at) {
    while (at > 0 && is_continuation_byte(source->text[at]))
        at--;
    return at;
}

static size_t width_of(const Source *source, uint32_t from, uint32_t to) {
    size_t width = 0;
    for (uint32_t i = from; i < to; i++)
        width += source->text[i] == '\t' ? TAB_WIDTH : !is_continuation_byte(source->text[i]);
    return width;
}

/* Control characters would act on the terminal, so they show as spaces. */
static void render_text(Renderer *renderer, const Source *source, uint32_t from, uint32_t to) {
    for (uint32_t i = from; i < to; i++) {
        char byte = source->text[i];
        if ((unsigned char)byte >= ' ')
            buffer_putc(renderer->out, byte);
        else
            buffer_repeat(renderer->out, ' ', byte == '\t' ? TAB_WIDTH : 1);
    }
}

/* Shows the line that holds `part`, unless it was the last one shown, and underlines the part. */
static void render_part(Renderer *renderer, const Mark *mark, Span part, const char *text) {
    const Source *source = part.source;
    Span whole = source_line_around(part.source, part.start);
    uint32_t start = whole.start, end = whole.end;
    bool is_cut = part.end - start > LINE_BYTES && part.start - start > LEAD_BYTES;
    uint32_t from = is_cut ? character_start(source, part.start - LEAD_BYTES) : start;
    uint32_t to = end - from > LINE_BYTES ? character_start(source, from + LINE_BYTES) : end;
    int line = span_line(part);
    if (renderer->last_line && line > renderer->last_line + 1)
        render_gutter(renderer, 0, " :\n");
    if (line != renderer->last_line || from != renderer->last_from) {
        render_gutter(renderer, line, " | ");
        buffer_puts(renderer->out, is_cut ? "..." : "");
        render_text(renderer, source, from, to);
        buffer_puts(renderer->out, to < end ? "...\n" : "\n");
    }
    renderer->last_line = line;
    renderer->last_from = from;

    render_gutter(renderer, 0, " | ");
    buffer_repeat(renderer->out, ' ', width_of(source, from, part.start) + (is_cut ? 3 : 0));
    paint(renderer, mark->is_primary ? renderer->accent : renderer->margin);
    buffer_repeat(renderer->out, mark->is_primary ? '^' : '-', MAX(width_of(source, part.start, MIN(part.end, to)), 1));
    if (*text)
        buffer_printf(renderer->out, " %s", text);
    paint(renderer, PLAIN);
    buffer_putc(renderer->out, '\n');
}

static void render_mark(Renderer *renderer, const Mark *mark) {
    Span rest = mark->span;
    for (int shown = 1;; shown++) {
        uint32_t line_end = source_line_around(rest.source, rest.start).end, end = MIN(line_end, rest.end);
        uint32_t next = end + strspn(rest.source->text + end, " \t\r\n");
        bool is_last = next >= rest.end || shown == SPAN_LINES || !mark->is_primary;
        render_part(renderer, mark, (Span){rest.source, rest.start, end}, is_last ? mark->text : "");
        if (is_last)
            return;
        rest.start = next;
    }
}

static Mark *earliest_unshown(Renderer *renderer, const Source *source) {
    Mark *earliest = NULL;
    for (size_t i = 0; i < renderer->marks.count; i++) {
        Mark *mark = &renderer->marks.items[i];
        if (!mark->is_shown && mark->span.source == source && (!earliest || mark->span.start < earliest->span.start))
            earliest = mark;
    }
    return earliest;
}

static void render_source(Renderer *renderer, Span place) {
    const char *name = place.source->name;
    render_gutter(renderer, 0, "--> ");
    buffer_printf(renderer->out, "%s%sline %d, column %d\n", name, *name ? ", " : "", span_line(place),
                  span_column(place));
    render_gutter(renderer, 0, " |\n");
    renderer->last_line = 0;
    for (Mark *mark; (mark = earliest_unshown(renderer, place.source));) {
        render_mark(renderer, mark);
        mark->is_shown = true;
    }
}

/* A place at the very end of the text is shown after its last character, not on an empty line. */
static Span visible_span(Span span) {
    if (span.start >= span.source->length) {
        span.start = span.source->length;
        while (span.start > 0 && strchr(" \t\r\n", span.source->text[span.start - 1]))
            span.start--;
        span.end = span.start;
    }
    span.end = MAX(span.start, MIN(span.end, span.source->length));
    return span;
}

static void add_mark(Renderer *renderer, Span span, const char *text, bool is_primary) {
    span = visible_span(span);
    Mark *first = renderer->marks.items;
    if (first && first->is_primary && !*first->text && first->span.source == span.source &&
        first->span.start == span.start && first->span.end == span.end) {
        first->text = text;
        return;
    }
    LIST_PUSH(NULL, &renderer->marks, (Mark){.span = span, .text = text, .is_primary = is_primary});
    int digits = 1;
    for (int line = span_line(span) + SPAN_LINES; line >= 10; line /= 10)
        digits++;
    renderer->gutter = MAX(renderer->gutter, digits);
}

static void render_footnote(Renderer *renderer, const char *text) {
    render_gutter(renderer, 0, " = ");
    for (; *text; text++) {
        buffer_putc(renderer->out, *text);
        if (*text == '\n')
            buffer_repeat(renderer->out, ' ', renderer->gutter + strlen(" = note: "));
    }
    buffer_putc(renderer->out, '\n');
}

void diag_render(const Diag *diag, DiagStyle style, Buffer *out) {
    Renderer renderer = {.out = out, .style = style, .accent = BOLD, .margin = "", .gutter = 1};
    if (style == DIAG_COLOURED) {
        renderer.accent = diag->is_warning ? YELLOW : RED;
        renderer.margin = BLUE;
    }
    paint(&renderer, renderer.accent);
    buffer_puts(out, diag->title ? diag->title : diag->is_warning ? "Warning" : "Error");
    paint(&renderer, PLAIN);
    paint(&renderer, BOLD);
    if (diag->message && *diag->message)
        buffer_printf(out, ": %s", diag->message);
    paint(&renderer, PLAIN);
    buffer_putc(out, '\n');

    if (diag->span.source)
        add_mark(&renderer, diag->span, "", true);
    for (size_t i = 0; i < diag->labels.count; i++)
        add_mark(&renderer, diag->labels.items[i].span, diag->labels.items[i].text, false);
    for (size_t i = 0; i < renderer.marks.count; i++)
        if (!renderer.marks.items[i].is_shown)
            render_source(&renderer, renderer.marks.items[i].span);
    for (size_t i = 0; i < diag->footnotes.count; i++)
        render_footnote(&renderer, diag->footnotes.items[i]);
    free(renderer.marks.items);
}
