/* What a cell holds, and what that makes of its row. A value is a number, a truth value or a word for a missing value;
 * any other cell that is not empty is text. */
#pragma once

#include "core/formats/csv.h"
#include "core/formats/csv_number.h"
#include "core/formats/csv_rows.h"

/* An empty cell is missing too. */
bool csv_is_missing(const CsvOptions *options, const char *cell);
/* "1" for True and "0" for False; any other cell as it is. */
const char *csv_truth_as_number(const char *cell);
bool csv_is_text(const CsvOptions *options, const char *cell);

/* How many of a row's cells are of each sort. */
typedef struct CsvContents {
    size_t numbers;
    size_t fractions; /* those of the numbers that have a decimal mark */
    size_t texts;
} CsvContents;

CsvContents csv_contents(const CsvOptions *options, const CsvRow *row);

/* A line that starts with #, unless its first cell is one that a spreadsheet writes for a value, such as #N/A. */
bool csv_is_comment(const CsvOptions *options, const CsvRow *row);
/* Separators and nothing else. A lone "" is not blank: it is how a file of one column writes a missing value. */
bool csv_is_blank(const CsvRow *row);
/* Whether the first cell that is not empty is Total, Sum or the like. */
bool csv_is_labelled_total(const CsvRow *row);
/* Of a row's first cell. False is quick, and means that the row is no comment, is not totals, and has no label such as
 * "Source: ". If the row also holds a number, it is then sure to be data. */
bool csv_may_be_label(CsvSpan cell);

/* The decimal mark with which alone the cell is a number, or 0. */
char csv_mark_shown(const CsvOptions *options, const char *cell);
