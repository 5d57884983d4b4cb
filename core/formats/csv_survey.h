/* What only the whole file can tell: where its data ends, and the decimal mark of a column that shows it late. */
#pragma once

#include "core/formats/csv_layout.h"

/* Rows are given by their numbers. */
typedef struct CsvSurvey {
    size_t last_data_row; /* the header's, if there is no data; below it lie only totals, notes and blank rows */
    size_t totals_row;    /* or 0 */
    size_t last_row;      /* that is neither blank nor a comment */
} CsvSurvey;

/* It also gives each wanted column that has no decimal mark the first that one of its cells shows. */
bool csv_survey(File *file, const CsvLayout *layout, CsvSurvey *survey);
