/* Tables as text and HTML. The HTML sets no opaque colour, so it takes on the notebook's theme. */
#include "core/display/table.h"

#include "core/display/escape.h"

#include <stdlib.h>
#include <string.h>

typedef struct Column {
    size_t width;
    bool has_words, is_code;
} Column;

/* A number may be followed by its unit. */
static bool is_word(const char *cell) {
    char *end;
    strtod(cell, &end);
    return *cell && end == cell && strcmp(cell, TABLE_GAP) != 0;
}

/* The caller frees the result. */
static Column *measure_columns(const Table *table) {
    Column *columns = memory_alloc(table->column_count * sizeof *columns);
    for (size_t i = 0; i < table->cells.count; i++) {
        Column *column = &columns[i % table->column_count];
        size_t width = escape_width(table->cells.items[i]);
        column->width = MAX(column->width, width);
        column->has_words |= i >= table->column_count && is_word(table->cells.items[i]);
    }
    if (table->has_code)
        columns[table->column_count - 1].has_words = columns[table->column_count - 1].is_code = true;
    return columns;
}

void table_text(const Table *table, Buffer *out) {
    if (table->caption) {
        escape_text(table->caption, out);
        buffer_putc(out, '\n');
    }
    Column *columns = measure_columns(table);
    size_t pending = 0; /* spaces that are written only if more text follows on the line */
    for (size_t i = 0; i < table->cells.count; i++) {
        const Column *column = &columns[i % table->column_count];
        const char *cell = table->cells.items[i];
        if (i > 0 && column == columns) {
            buffer_putc(out, '\n');
            pending = 0;
        }
        size_t padding = column->width - escape_width(cell);
        pending += column->has_words ? 0 : padding;
        if (*cell) {
            buffer_repeat(out, ' ', pending);
            escape_text(cell, out);
            pending = 0;
        }
        pending += (column->has_words ? padding : 0) + 2;
    }
    free(columns);
}

/* Code takes what width it can, which would otherwise wrap the cells beside it. */
static const char *cell_style(const Table *table, const Column *column) {
    if (column->is_code)
        return " style=\"text-align:left;white-space:pre;font-family:monospace\"";
    if (table->has_code && !column->has_words)
        return " style=\"white-space:nowrap\"";
    return column->has_words ? " style=\"text-align:left\"" : "";
}

static void append_row(const Table *table, const Column *columns, size_t first, Buffer *out) {
    double shade = table->shades ? table->shades[first / table->column_count] : 0;
    if (shade > 0)
        buffer_printf(out, "<tr style=\"background-color:rgba(240,110,20,%.2f)\">", 0.05 + 0.4 * shade);
    else
        buffer_puts(out, "<tr>");
    for (size_t i = 0; i < table->column_count; i++) {
        const char *tag = first == 0 || (i == 0 && table->has_row_labels) ? "th" : "td";
        buffer_printf(out, "<%s%s>", tag, cell_style(table, &columns[i]));
        escape_markup(table->cells.items[first + i], out);
        buffer_printf(out, "</%s>", tag);
    }
    buffer_puts(out, "</tr>");
}

/* The classes keep MathJax 2 and 3 from typesetting what lies between two dollar signs. */
void table_html(const Table *table, Buffer *out) {
    buffer_puts(out, "<div class=\"tex2jax_ignore mathjax_ignore\">");
    if (table->caption) {
        buffer_puts(out, "<div style=\"margin-bottom:0.3em\">");
        escape_markup(table->caption, out);
        buffer_puts(out, "</div>");
    }
    Column *columns = measure_columns(table);
    buffer_puts(out, "<table style=\"text-align:right;margin-left:0\"><thead>");
    for (size_t first = 0; first < table->cells.count; first += table->column_count) {
        append_row(table, columns, first, out);
        if (first == 0)
            buffer_puts(out, "</thead><tbody>");
    }
    buffer_puts(out, "</tbody></table></div>");
    free(columns);
}

void table_footnotes(const char *const *lines, size_t count, Buffer *text, Buffer *html) {
    buffer_puts(html, "<p class=\"tex2jax_ignore mathjax_ignore\"><small>");
    for (size_t i = 0; i < count; i++) {
        escape_text(lines[i], text);
        buffer_putc(text, '\n');
        buffer_puts(html, i ? "<br>" : "");
        escape_markup(lines[i], html);
    }
    buffer_puts(html, "</small></p>");
}
