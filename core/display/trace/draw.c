/* Drawing a whole trace: each launch in both forms, with its first mistake, and then a legend of the marks in use. */
#include "core/display/trace/draw.h"

#include "core/display/escape.h"
#include "core/display/table.h"
#include "core/display/trace/layout.h"

#include <stdlib.h>
#include <string.h>

/* A row of HTML is a warp, and a row of text fits in a terminal. */
enum { HTML_WRAP = 32, TEXT_WRAP = 16, MAX_CELLS = 12000 };

static void write_mistake(const Diag *mistake, Bundle *bundle) {
    Diag titled = *mistake;
    titled.title = "First mistake";
    Buffer report = {0};
    diag_render(&titled, false, &report);
    buffer_puts(&bundle->text, report.data);
    buffer_puts(&bundle->html,
                "<pre class=\"tex2jax_ignore mathjax_ignore\" style=\"margin:0 0 1em;font:12px monospace\">");
    char *rest = report.data;
    for (const char *line; (line = strsep(&rest, "\n")) && rest;) {
        escape_markup(line, &bundle->html);
        buffer_putc(&bundle->html, '\n');
    }
    buffer_puts(&bundle->html, "</pre>");
    buffer_release(&report);
}

typedef struct Legend {
    bool has_crowds, has_gaps, has_races, has_uninitialised_reads;
} Legend;

static void write_legend(const Legend *legend, bool is_html, Buffer *out) {
    buffer_puts(out, "A cell names the thread that touched it.");
    if (legend->has_crowds)
        buffer_puts(out, "  ×n: n threads.");
    if (legend->has_gaps)
        buffer_puts(out, is_html ? "  Dashed: untouched." : "  A dot: untouched.");
    if (legend->has_races)
        buffer_puts(out, "  !: a data race.");
    if (legend->has_uninitialised_reads)
        buffer_puts(out, "  ?: read before it is written.");
    buffer_puts(out, is_html ? "  Point at a thread, above the code, to follow it." : "\n");
}

static void write_omissions(const Trace *trace, Bundle *bundle) {
    Arena arena = {0};
    const char *notes[2];
    size_t count = 0;
    if (trace->omitted_launches)
        notes[count++] = arena_printf(&arena, "Only the first %d launches are shown, of %zu.", TRACE_MAX_LAUNCHES,
                                      TRACE_MAX_LAUNCHES + trace->omitted_launches);
    if (trace->smaller_launches)
        notes[count++] =
            arena_printf(&arena, "Launches that lack this block are left out: %zu.", trace->smaller_launches);
    if (count > 0)
        table_footnotes(notes, count, &bundle->text, &bundle->html);
    arena_release(&arena);
}

void trace_draw(const Trace *trace, Bundle *bundle) {
    Legend legend = {0};
    size_t text_room = MAX_CELLS, html_room = MAX_CELLS, most_threads = 0;
    for (size_t i = 0; i < trace->launches.count; i++) {
        const TraceLaunch *launch = trace->launches.items[i];
        TraceLayout layout;
        trace_layout(&layout, launch, TEXT_WRAP, &text_room);
        trace_text(&layout, &bundle->text);
        arena_release(&layout.arena);

        trace_layout(&layout, launch, HTML_WRAP, &html_room);
        trace_html(&layout, &bundle->html);
        most_threads = MAX(most_threads, layout.threads.count);
        legend.has_crowds |= layout.has_crowds;
        legend.has_gaps |= layout.has_gaps;
        legend.has_races |= layout.has_races;
        legend.has_uninitialised_reads |= layout.has_uninitialised_reads;
        arena_release(&layout.arena);

        if (launch->mistake.message)
            write_mistake(&launch->mistake, bundle);
        buffer_putc(&bundle->text, '\n');
    }
    write_legend(&legend, false, &bundle->text);
    buffer_puts(&bundle->html, "<p><small style=\"white-space:pre-wrap\">");
    write_legend(&legend, true, &bundle->html);
    buffer_puts(&bundle->html, "</small></p>");
    write_omissions(trace, bundle);
    trace_html_style(most_threads, &bundle->html);
}
