/* A table of text cells, written as aligned text and as HTML. Cells are escaped for both. */
#pragma once

#include "core/base/buffer.h"

#include <stdbool.h>

/* A cell that stands for those left out. */
#define TABLE_GAP "…"

/* The strings are borrowed. A column of numbers is aligned to the right, and any other to the left. */
typedef struct Table {
    const char *caption;      /* or NULL */
    size_t column_count;      /* at least 1 */
    bool has_row_labels;      /* in its first column */
    bool has_code;            /* in its last column, where spaces are kept */
    LIST(const char *) cells; /* row by row, the header first */
    const double *shades;     /* for each row, from 0 to 1: how strongly the HTML tints it; or NULL */
} Table;

void table_text(const Table *table, Buffer *out);
void table_html(const Table *table, Buffer *out);
/* Lines of small print, to go below tables. */
void table_footnotes(const char *const *lines, size_t count, Buffer *text, Buffer *html);
