/* Where a table begins among the first rows of a file, and what its columns are called. */
#pragma once

#include "core/formats/csv_cells.h"

typedef struct SampledRow {
    CsvRow row; /* neither blank nor a comment */
    CsvContents contents;
    CsvRow comment; /* the last one between this row and the one before; else its number is 0 */
} SampledRow;

/* The first rows of a file, as one separator splits them. There is at least one. */
typedef struct CsvSample {
    char separator;
    LIST(SampledRow) rows;
    size_t width; /* the commonest extent */
} CsvSample;

typedef struct CsvHeader {
    CsvRow names;      /* its number is that of the last row above the data, which may be 0 */
    bool is_numbered;  /* the file has no header, and the names are column1, column2 and so on */
    size_t first_data; /* an index into the sample's rows, or their count */
} CsvHeader;

/* `wanted` is the name of a column, or NULL. Names that are made up live in the arena. */
CsvHeader csv_choose_header(const CsvSample *sample, const CsvOptions *options, const char *wanted, Arena *arena);
