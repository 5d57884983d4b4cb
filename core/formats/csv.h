/* Columns of numbers and of text in CSV files, as programs and spreadsheets save them. */
#pragma once

#include "core/formats/elements.h"
#include "core/formats/file.h"

typedef LIST(const char *) CsvNames;

typedef enum CsvHeaderChoice { CSV_HEADER_UNSAID, CSV_HAS_HEADER, CSV_HAS_NO_HEADER } CsvHeaderChoice;

/* What the user says of a file. {0} leaves everything to the file itself. */
typedef struct CsvOptions {
    const char *encoding; /* one that iconv knows, or NULL for UTF-8 */
    CsvHeaderChoice header;
    char decimal_mark; /* '.', ',' or 0 */
    CsvNames missing;  /* cells that stand for a missing value, besides the usual ones */
    bool keeps_blank;  /* rows of bare separators are missing values */
} CsvOptions;

/* The columns' names, in the arena. */
bool csv_read_names(File *file, const CsvOptions *options, Arena *arena, CsvNames *names);

/* The reasons to leave out a row that may have been meant as data, of which the user is told. */
typedef enum CsvOmission { CSV_COMMENT, CSV_BLANK, CSV_TOTALS, CSV_NOTE, CSV_OMISSION_COUNT } CsvOmission;

typedef struct CsvOmitted {
    size_t count, first_row;
} CsvOmitted;

/* Why a matrix's first row may have been misjudged, of which the user is told too. */
typedef enum CsvHeaderDoubt {
    CSV_NO_DOUBT,
    CSV_DATA_COUNTS,       /* it is read as data, but counts 0, 1, 2 as a header does that pandas makes up */
    CSV_HEADER_HAS_NUMBERS /* it is read as the header, but may be data with a slip in it */
} CsvHeaderDoubt;

typedef struct CsvTable {
    char *data; /* row by row; each cell of text ends in a NUL. The caller frees it, even after a failure */
    size_t rows, columns;
    CsvHeaderDoubt header_doubt;
    CsvOmitted omitted[CSV_OMISSION_COUNT];
    size_t doubtful_row; /* the last, if it is read as data but alone has a label such as "Source:"; else 0 */
} CsvTable;

/* What is read of a file: one column as numbers or as text, or all of them as numbers. */
typedef struct CsvRequest {
    const char *name; /* NULL for all */
    const Kind *kind; /* one that holds numbers, or NULL for text */
} CsvRequest;

bool csv_read_table(File *file, const CsvOptions *options, CsvRequest request, CsvTable *table);

/* There is at least one column, and all hold numbers and have one length. */
bool csv_write_columns(File *file, const char *const *names, const Elements *columns, size_t count);
