/* A CSV file as rows of cells, split by libcsv. */
#pragma once

#include "core/formats/file.h"

typedef struct CsvRow {
    size_t number;      /* from 1, counting empty rows too, as a spreadsheet does */
    const char **cells; /* without the spaces around them */
    size_t count;       /* at least 1 */
    size_t extent;      /* the count without the empty cells at the end */
    bool has_hash;      /* its line starts with #, outside any quotes */
} CsvRow;

CsvRow csv_row_copy(Arena *arena, const CsvRow *row);

/* A cell that is left off the row's end is empty. */
static inline const char *csv_cell(const CsvRow *row, size_t column) {
    return column < row->count ? row->cells[column] : "";
}

/* Returns whether to go on. The row lasts only for the call. */
typedef bool CsvVisitor(void *context, const CsvRow *row);

/* Visits each row but empty lines, from the start of the file. The separator ' ' stands for any run of spaces and tabs.
 * The encoding may be NULL. False if it or the visitor recorded a failure. */
bool csv_each_row(File *file, const char *encoding, char separator, CsvVisitor *visit, void *context);
