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
    bool has_numbers;
} CsvSample;

typedef struct CsvHeader {
    CsvRow names;      /* its number is that of the last row above the data, which may be 0 */
    bool is_numbered;  /* the file has no header, and the names are column1, column2 and so on */
    size_t first_data; /* an index into the sample's rows, or their count */
} CsvHeader;

/* Whether all the columns are to be read as numbers; and whether one is to be read as text. */
static inline bool csv_wants_matrix(CsvRequest request) {
    return request.kind && !request.name;
}
static inline bool csv_wants_text(CsvRequest request) {
    return request.name && !request.kind;
}

/* The request is {0} if only the names are wanted. Names that are made up live in the arena. */
CsvHeader csv_choose_header(const CsvSample *sample, const CsvOptions *options, CsvRequest request, Arena *arena);
/* Whether the cells from that one on are 0, 1, 2 and so on. */
bool csv_counts_from_zero(const CsvRow *row, size_t first);
