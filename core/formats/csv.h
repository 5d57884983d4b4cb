/* Columns of numbers in CSV files, as programs and spreadsheets save them. */
#pragma once

#include "core/formats/elements.h"
#include "core/formats/file.h"

typedef LIST(const char *) CsvNames;

/* The header's names, in the arena. */
bool csv_read_names(File *file, Arena *arena, CsvNames *names);

typedef struct CsvColumn {
    const char *name;
    const Kind *kind;  /* one that holds numbers */
    char decimal_mark; /* '.' or ','; 0 leaves it to the file */
    char *data;        /* the caller frees it, even after a failure */
    size_t length;
    size_t totals_row; /* the number of a last row that is labelled as totals, and was left out; else 0 */
} CsvColumn;

/* Given the first three fields, fills in the others. */
bool csv_read_column(File *file, CsvColumn *column);

/* There is at least one column, and all hold numbers and have one length. */
bool csv_write_columns(File *file, const char *const *names, const Elements *columns, size_t count);
