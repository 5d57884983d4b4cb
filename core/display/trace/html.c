/* A trace as HTML. Pointing at a thread is done by CSS alone, so it works in a saved notebook and needs no script.
 *
 * The threads come first, as siblings of all the rest. Thread n has the class tn, its cells have cn, and its list of
 * accesses has dn. Colours are inline, so that a viewer which strips style sheets still shows tables of coloured cells.
 */
#include "core/display/escape.h"
#include "core/display/trace/layout.h"

#include <math.h>
#include <string.h>

enum { THREADS_IN_A_ROW = 32, MAX_STRIPES = 4, MAX_LISTED_ACCESSES = 4, MAX_LINES = 12 };

extern const char embedded_style_css[];

void trace_html_style(size_t thread_count, Buffer *out) {
    buffer_printf(out, "<style>%s", embedded_style_css);
    for (size_t n = 0; n < thread_count; n++)
        buffer_printf(out,
                      ".isarek-trace .t%zu:hover~* :is(.c%zu,.d%zu){opacity:1!important;visibility:visible!important}",
                      n, n, n);
    buffer_puts(out, "</style>");
}

/* From orange to violet in the order of the threads, so that a shift or a reversal shows as one. Red is for races.
 * Neighbours differ in lightness. JupyterLab strips hsl() from a notebook that is not yet trusted, so this is RGB. */
static void write_colour(const TraceLayout *layout, size_t thread, Buffer *out) {
    double hue = 30 + 260 * (double)thread / (double)MAX(layout->threads.count - 1, 1);
    double lightness = thread % 2 ? 0.78 : 0.68, chroma = 0.75 * (1 - lightness);
    buffer_putc(out, '#');
    for (int channel = 0; channel < 3; channel++) {
        double sector = fmod(12 - 4 * channel + hue / 30, 12);
        double level = lightness - chroma * fmax(-1, fmin(1, fmin(sector - 3, 9 - sector)));
        buffer_printf(out, "%02x", (unsigned)(255 * level));
    }
}

/* In rows as they lie in their block, if there is one block. Otherwise a space comes before each block. */
static void write_threads(const TraceLayout *layout, Buffer *out) {
    const TraceThread *threads = layout->threads.items;
    bool is_one_block = threads[0].block == threads[layout->threads.count - 1].block;
    bool keeps_rows = is_one_block && layout->launch->block[0] >= 4;
    for (size_t n = 0, in_row = 0; n < layout->threads.count; n++, in_row++) {
        bool starts_block = n > 0 && threads[n].block != threads[n - 1].block;
        bool starts_row = n > 0 && threads[n].position[0] == 0;
        if (in_row == THREADS_IN_A_ROW || (keeps_rows && starts_row)) {
            buffer_puts(out, "<br>");
            in_row = 0;
        }
        buffer_printf(
            out, "<span class=\"thread t%zu%s\" title=\"%s\" style=\"padding:0 4px;color:#111;background-color:", n,
            starts_block && in_row > 0 ? " first" : "", threads[n].name);
        write_colour(layout, n, out);
        buffer_printf(out, "\">%s</span>", threads[n].label);
    }
}

static void write_element(const TraceLayout *layout, const TraceAccess *access, Buffer *out) {
    const TraceArray *array = &layout->launch->arrays[access->array];
    escape_markup(array->name, out);
    if (!array->columns) {
        buffer_printf(out, ".(%d)", access->element);
        return;
    }
    buffer_puts(out, ".(");
    trace_write_row(array, access->element / array->columns, out);
    buffer_printf(out, " %d)", access->element % array->columns);
}

/* What one thread does on one line. */
typedef struct Summary {
    Buffer text;
    size_t count;
    const TraceAccess *last;
} Summary;

/* The fields of a record are accesses of their own, but one element. */
static void summarise(const TraceLayout *layout, Summary *summary, const TraceAccess *access) {
    static const char *const verbs[TRACE_VERB_COUNT] = {"reads ", "writes ", "updates "};
    const TraceAccess *last = summary->last;
    bool is_same_verb = last && last->verb == access->verb;
    if (is_same_verb && last->array == access->array && last->element == access->element)
        return;
    summary->last = access;
    if (summary->count++ >= MAX_LISTED_ACCESSES)
        return;
    if (last)
        buffer_puts(&summary->text, is_same_verb ? ", " : "; ");
    buffer_puts(&summary->text, is_same_verb ? "" : verbs[access->verb]);
    write_element(layout, access, &summary->text);
}

/* The first lines that make accesses, in the order of the kernel's text. */
typedef struct Lines {
    Span spans[MAX_LINES];
    size_t count;
} Lines;

static size_t find_line(const Lines *lines, Span line) {
    size_t place = 0;
    while (place < lines->count && !span_contains(lines->spans[place], line))
        place++;
    return place;
}

static Lines find_lines(TraceLayout *layout) {
    const TraceLaunch *launch = layout->launch;
    bool *is_reached = ARENA_ARRAY(&layout->arena, bool, launch->line_count + 1);
    for (size_t i = 0; i < launch->accesses.count; i++)
        is_reached[launch->accesses.items[i].node] = true;
    Lines lines = {0};
    for (size_t node = 0; node < launch->line_count && lines.count < MAX_LINES; node++)
        if (is_reached[node] && launch->lines[node].source && find_line(&lines, launch->lines[node]) == lines.count)
            lines.spans[lines.count++] = launch->lines[node];
    return lines;
}

static void write_line(TraceLayout *layout, Span line, Buffer *out) {
    const char *text = arena_strndup(&layout->arena, line.source->text + line.start, MIN(line.end - line.start, 200));
    while (*text == ' ' || *text == '\t')
        text++;
    buffer_printf(out, "%2d  ", span_line(line));
    escape_markup(text, out);
    buffer_putc(out, '\n');
}

/* The lines that make accesses, and beside them what each thread does there. The threads' lists lie on top of each
 * other, so that nothing moves when one is shown. */
static void write_code(TraceLayout *layout, Buffer *out) {
    const TraceLaunch *launch = layout->launch;
    Lines lines = find_lines(layout);
    Summary *summaries = ARENA_ARRAY(&layout->arena, Summary, layout->threads.count * MAX_LINES);
    for (const TraceAccess *access = launch->accesses.items; access < launch->accesses.items + launch->accesses.count;
         access++) {
        size_t line = find_line(&lines, launch->lines[access->node]);
        if (line < lines.count)
            summarise(layout, &summaries[(size_t)trace_thread_place(layout, access) * MAX_LINES + line], access);
    }
    buffer_puts(out, "<div class=\"code\"><div style=\"font-family:monospace;white-space:pre\">");
    for (size_t line = 0; line < lines.count; line++)
        write_line(layout, lines.spans[line], out);
    buffer_puts(out, "</div><div style=\"position:relative;flex:1 0 45%\">");
    for (size_t n = 0; n < layout->threads.count; n++) {
        buffer_printf(out, "<div class=\"d%zu\" style=\"visibility:hidden;position:absolute\">", n);
        for (Summary *summary = &summaries[n * MAX_LINES]; summary < &summaries[n * MAX_LINES + lines.count];
             summary++) {
            buffer_puts(out, summary->count ? buffer_text(&summary->text) : "nothing");
            if (summary->count > MAX_LISTED_ACCESSES)
                buffer_printf(out, " and %zu more", summary->count - MAX_LISTED_ACCESSES);
            buffer_putc(out, '\n');
            buffer_release(&summary->text);
        }
        buffer_puts(out, "</div>");
    }
    buffer_puts(out, "</div></div>");
}

static void write_tooltip(const TraceLayout *layout, const TraceCell *cell, Buffer *out) {
    static const char *const mistakes[] = {
        [TRACE_SOUND] = "", [TRACE_UNINITIALISED] = ": read before it is written", [TRACE_RACE] = ": data race"};
    write_element(layout, cell->accesses.items[0], out);
    buffer_puts(out, mistakes[cell->mistake]);
    for (size_t i = 0; i < MIN(cell->accesses.count, (size_t)MAX_STRIPES); i++) {
        const TraceAccess *access = cell->accesses.items[i];
        buffer_printf(out, "&#10;%s", layout->threads.items[trace_thread_place(layout, access)].name);
        if (span_is_users(layout->launch->lines[access->node]))
            buffer_printf(out, ", line %d", span_line(layout->launch->lines[access->node]));
    }
    if (cell->accesses.count > MAX_STRIPES)
        buffer_printf(out, "&#10;and %zu more", cell->accesses.count - MAX_STRIPES);
}

/* A stripe for each thread, or for a few from the first to the last. */
static void write_background(const TraceLayout *layout, const TraceCell *cell, Buffer *out) {
    size_t count = cell->threads.count, stripes = MIN(count, (size_t)MAX_STRIPES);
    buffer_puts(out, "color:#111;background-color:");
    write_colour(layout, cell->threads.items[0], out);
    if (count == 1)
        return;
    buffer_puts(out, ";background-image:linear-gradient(90deg");
    for (size_t i = 0; i < stripes; i++) {
        buffer_putc(out, ',');
        write_colour(layout, cell->threads.items[i * (count - 1) / (stripes - 1)], out);
        buffer_printf(out, " 0 %zu%%", 100 * (i + 1) / stripes);
    }
    buffer_putc(out, ')');
}

static void write_cell(TraceLayout *layout, const TraceCell *cell, Buffer *out) {
    if (cell->threads.count == 0) {
        buffer_puts(out, "<td class=\"gap\">&nbsp;</td>");
        return;
    }
    buffer_puts(out, "<td class=\"");
    for (size_t i = 0; i < cell->threads.count; i++)
        buffer_printf(out, "%sc%u", i ? " " : "", cell->threads.items[i]);
    buffer_puts(out, "\" title=\"");
    write_tooltip(layout, cell, out);
    buffer_puts(out, "\" style=\"");
    if (cell->mistake)
        buffer_puts(out, "color:#fff;background-color:#d61f2c;font-weight:bold");
    else
        write_background(layout, cell, out);
    buffer_printf(out, "\">%s</td>", trace_cell_label(layout, cell));
}

static void write_row(TraceLayout *layout, const TraceGrid *grid, size_t row, Buffer *out) {
    if (trace_is_one_row(grid)) {
        buffer_puts(out, "<tr><th class=\"title\">");
        escape_markup(grid->title, out);
    } else {
        buffer_printf(out, "<tr><th>%s", trace_row_label(&layout->arena, grid, row));
    }
    buffer_puts(out, "</th>");
    for (size_t column = 0; column < grid->columns.count && trace_cell(grid, row, column); column++)
        write_cell(layout, trace_cell(grid, row, column), out);
    buffer_puts(out, "</tr>");
}

/* Single rows share a table, where their elements line up. Other grids stand side by side. */
static void write_panel(TraceLayout *layout, const TracePanel *panel, Buffer *out) {
    buffer_puts(out, "<div class=\"phase\">");
    if (panel->heading)
        buffer_printf(out, "<b>%s</b>", panel->heading);
    for (size_t first = 0, end = 0; first < panel->grids.count; first = end) {
        const TraceGrid *widest = trace_aligned_run(panel, first, &end);
        buffer_puts(out, "<table>");
        if (!trace_is_one_row(widest)) {
            buffer_puts(out, "<caption>");
            escape_markup(widest->title, out);
            buffer_puts(out, "</caption>");
        }
        buffer_puts(out, "<tr><th></th>");
        for (size_t column = 0; column < widest->columns.count; column++)
            buffer_printf(out, "<th>%d</th>", widest->columns.items[column]);
        buffer_puts(out, "</tr>");
        for (const TraceGrid *grid = &panel->grids.items[first]; grid < &panel->grids.items[end]; grid++)
            for (size_t row = 0; row < grid->rows.count; row++)
                write_row(layout, grid, row, out);
        buffer_puts(out, "</table>");
    }
    buffer_puts(out, "</div>");
}

static size_t longest_title(const TraceLayout *layout) {
    size_t longest = 0;
    for (size_t i = 0; i < layout->panels.count; i++) {
        const TracePanel *panel = &layout->panels.items[i];
        for (size_t k = 0; k < panel->grids.count; k++)
            longest = MAX(longest, strlen(panel->grids.items[k].title));
    }
    return longest;
}

/* The classes keep MathJax from typesetting what lies between two dollar signs. Three digits get a smaller font, so
 * that a warp still fits across a notebook. */
void trace_html(TraceLayout *layout, Buffer *out) {
    buffer_printf(out,
                  "<div class=\"isarek-trace tex2jax_ignore mathjax_ignore\" "
                  "style=\"--font:%dpx;--cell:%zupx;--title:%zupx\"><div style=\"margin-bottom:4px\"><b>",
                  layout->label_width < 3 ? 11 : 10, 6 * MAX(layout->label_width, 3) + 5, 7 * longest_title(layout));
    escape_markup(layout->heading, out);
    buffer_puts(out, "</b>");
    for (size_t i = 0; i < layout->notes.count; i++)
        buffer_printf(out, "<br>%s", layout->notes.items[i]);
    buffer_puts(out, "</div>");
    write_threads(layout, out);
    write_code(layout, out);
    for (size_t i = 0; i < layout->panels.count; i++)
        write_panel(layout, &layout->panels.items[i], out);
    buffer_puts(out, "</div>");
}
