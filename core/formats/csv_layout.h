/* How a CSV file is laid out, judged from its first rows: its separator, its header and its decimal marks. */
#pragma once

#include "core/formats/csv_cells.h"

typedef struct CsvLayout {
    const CsvOptions *options;
    char separator;
    CsvRow header;             /* the table's rows are those with a greater number */
    bool is_numbered;          /* the file has no header, so this one is made up */
    size_t width;              /* the count of columns, without empty ones at the end */
    size_t first, end;         /* the wanted columns */
    char *decimal_marks;       /* of each column: as the user gives it or its first cells show it; else 0 */
    bool has_point, has_comma; /* whether the first cells of any column show these decimal marks */
    bool is_all_text;          /* text is wanted, and no numbers tell rows of data from notes or totals */
    CsvHeaderDoubt header_doubt;
} CsvLayout;

/* What it points to lives in the arena. The request is {0} if only the names are wanted. */
bool csv_find_layout(File *file, const CsvOptions *options, Arena *arena, CsvRequest request, CsvLayout *layout);

/* Whether the row is a comment; and whether it would be a note, or totals, if no data stood below it. */
bool csv_layout_skips(const CsvLayout *layout, const CsvRow *row);
bool csv_layout_may_be_note(const CsvLayout *layout, const CsvRow *row);
bool csv_layout_may_be_totals(const CsvLayout *layout, const CsvRow *row);
/* Whether a row that is no comment is data wherever it stands. */
bool csv_layout_is_data(const CsvLayout *layout, const CsvRow *row);
