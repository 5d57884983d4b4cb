/* A trace as text, for terminals.
 *
 *     before the first barrier
 *                   0   1   2   3
 *                 ───────────────
 *       v read      0   1   2   3   line 3
 *       s written   3!  2   1   0!  line 4 */
#include "core/display/escape.h"
#include "core/display/trace/layout.h"

#include <string.h>
#include <uniwidth.h>

typedef struct Writer {
    TraceLayout *layout;
    Buffer *out;
    size_t title_width, cell_width;
} Writer;

static size_t width_of(const char *text) {
    return (size_t)u8_strwidth((const uint8_t *)text, "UTF-8");
}

static void pad(Buffer *out, size_t width, size_t used) {
    buffer_repeat(out, ' ', width - MIN(width, used));
}

static void end_line(Buffer *out) {
    while (out->data[out->length - 1] == ' ')
        buffer_truncate(out, out->length - 1);
    buffer_putc(out, '\n');
}

static void begin_row(const Writer *writer, const char *title, const char *label) {
    buffer_puts(writer->out, "  ");
    escape_text(title, writer->out);
    pad(writer->out, writer->title_width, width_of(title) + strlen(label));
    buffer_printf(writer->out, "%s ", label);
}

/* The mark of a mistake hangs in the space after the cell, so that the digits stay in line. */
static void write_cell(const Writer *writer, const char *label, bool is_marked) {
    pad(writer->out, writer->cell_width + is_marked, width_of(label));
    buffer_printf(writer->out, is_marked ? "%s" : "%s ", label);
}

static void write_ruler(const Writer *writer, const TraceGrid *grid) {
    begin_row(writer, "", "");
    for (size_t column = 0; column < grid->columns.count; column++)
        write_cell(writer, arena_printf(&writer->layout->arena, "%d", grid->columns.items[column]), false);
    end_line(writer->out);
    begin_row(writer, "", "");
    for (size_t i = 0; i + 1 < grid->columns.count * (writer->cell_width + 1); i++)
        buffer_puts(writer->out, "─");
    end_line(writer->out);
}

static void write_grid(const Writer *writer, const TraceGrid *grid) {
    TraceLayout *layout = writer->layout;
    for (size_t row = 0; row < grid->rows.count; row++) {
        begin_row(writer, row == 0 ? grid->title : "", trace_row_label(&layout->arena, grid, row));
        for (size_t column = 0; column < grid->columns.count; column++) {
            const TraceCell *cell = trace_cell(grid, row, column);
            if (cell)
                write_cell(writer, cell->threads.count ? trace_cell_label(layout, cell) : ".", cell->mistake);
        }
        buffer_printf(writer->out, " %s", row == 0 ? grid->lines : "");
        end_line(writer->out);
    }
}

static void write_panel(const Writer *writer, const TracePanel *panel) {
    if (panel->heading)
        buffer_printf(writer->out, "%s\n", panel->heading);
    const TraceGrid *grids = panel->grids.items;
    for (size_t first = 0, end = 0; first < panel->grids.count; first = end) {
        const TraceGrid *widest = trace_aligned_run(panel, first, &end);
        write_ruler(writer, widest);
        for (size_t i = first; i < end; i++)
            write_grid(writer, &grids[i]);
    }
}

static void measure(Writer *writer, const TraceGrid *grid) {
    const char *last_label = trace_row_label(&writer->layout->arena, grid, grid->rows.count - 1);
    writer->title_width = MAX(writer->title_width, width_of(grid->title) + 1 + strlen(last_label));
    for (size_t i = 0; i < grid->rows.count * grid->columns.count; i++) {
        const TraceCell *cell = &grid->cells[i];
        size_t width = width_of(trace_cell_label(writer->layout, cell)) - (cell->mistake != TRACE_SOUND);
        writer->cell_width = MAX(writer->cell_width, width);
    }
}

void trace_text(TraceLayout *layout, Buffer *out) {
    Writer writer = {.layout = layout, .out = out, .cell_width = MAX(layout->label_width, 2)};
    for (size_t i = 0; i < layout->panels.count; i++)
        for (size_t k = 0; k < layout->panels.items[i].grids.count; k++)
            measure(&writer, &layout->panels.items[i].grids.items[k]);
    writer.cell_width += layout->has_races || layout->has_uninitialised_reads;
    escape_text(layout->heading, out);
    buffer_putc(out, '\n');
    for (size_t i = 0; i < layout->notes.count; i++)
        buffer_printf(out, "%s\n", layout->notes.items[i]);
    for (size_t i = 0; i < layout->panels.count; i++)
        write_panel(&writer, &layout->panels.items[i]);
}
