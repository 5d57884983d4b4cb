/* A CSV file as rows of cells, split by libcsv. */
#pragma once

#include "core/formats/file.h"

typedef struct CsvRow {
    size_t number;      /* from 1, counting empty rows too, as a spreadsheet does */
    const char **cells; /* without the spaces around them */
    size_t count;       /* at least 1 */
    size_t extent;      /* the count without the empty cells at the end */
} CsvRow;

CsvRow csv_row_copy(Arena *arena, const CsvRow *row);

/* Returns whether to go on. The row lasts only for the call. */
typedef bool CsvVisitor(void *context, const CsvRow *row);

/* Visits each row but blank lines, from the start of the file. False if it or the visitor recorded a failure. */
bool csv_each_row(File *file, char separator, CsvVisitor *visit, void *context);
