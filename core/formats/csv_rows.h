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

/* A cell as it stands in its line, with any spaces around it and any doubled quotes. */
typedef struct CsvSpan {
    const char *text;
    size_t length;
} CsvSpan;

/* A faster way through the rows that need no judgement, which csv_skim.c takes on all cores. The functions get the
 * visitor's context. */
typedef struct CsvSkimmer {
    const CsvRow *header; /* it is offered only rows below this, that have as many cells */
    /* Appends what it wants of an ordinary row, whose number is not known, or gives false to leave the row to the
     * visitor. It is called on several threads at once, and its work may be thrown away. */
    bool (*take)(const void *context, const CsvRow *row, Buffer *out);
    /* Receives, in order, what was taken of so many rows. False if it recorded a failure. */
    bool (*keep)(void *context, size_t first_row, size_t count, const Buffer *taken);
    /* NULL, or as `take` for a row of which it sees only the first cell and that of `column`, so that the others need
     * not be cut. A row that it declines is offered to `take`. */
    bool (*glance)(const void *context, CsvSpan first, CsvSpan cell, Buffer *out);
    size_t column;
} CsvSkimmer;

/* One pass over a file. */
typedef struct CsvPass {
    const char *encoding; /* or NULL */
    char separator;       /* ' ' stands for any run of spaces and tabs */
    CsvVisitor *visit;
    void *context;
    const CsvSkimmer *skimmer; /* or NULL */
    size_t max_row_lines;      /* a row of more lines is a failure; 0 for no limit */
} CsvPass;

/* Visits each row but empty lines, from the start of the file. False if it or the visitor recorded a failure. */
bool csv_each_row(File *file, CsvPass pass);
