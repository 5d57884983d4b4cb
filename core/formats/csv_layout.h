/* How a CSV file is laid out, judged from its first rows: its separator, its header and its decimal marks. */
#pragma once

#include "core/formats/csv_cells.h"

typedef struct CsvLayout {
    const CsvOptions *options;
    char separator;
    CsvRow header;             /* the table's rows are those with a greater number */
    bool is_numbered;          /* the file has no header, so this one is made up */
    size_t width;              /* the count of columns, without empty ones at the end */
    size_t column;             /* the wanted one */
    char decimal_mark;         /* as the user gives it or the column's first cells show it; else 0 */
    bool has_point, has_comma; /* whether the first cells of other columns show these decimal marks */
} CsvLayout;

/* The header lives in the arena. Without a wanted column (NULL), the fields from `column` on are not set. */
bool csv_find_layout(File *file, const CsvOptions *options, Arena *arena, const char *wanted, CsvLayout *layout);

/* Whether the row would be a note, if no data stood below it: it fills only its first cell, and with words. A note
 * that has been cut at separators is told by a label such as "Source:" and a lack of values; between spaces, by either.
 */
bool csv_may_be_note(const CsvOptions *options, char separator, const CsvRow *row);
