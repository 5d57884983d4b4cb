/* One pass finds the end of the table. If its last row is labelled as totals, a second adds up the rows above it. */
#include "core/formats/csv_survey.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Surveyor {
    const CsvLayout *layout;
    CsvSurvey *survey;
    size_t row_before_last; /* of the data, or the header's */
    bool ends_in_total;
} Surveyor;

/* A row that follows the data directly, has all its cells and starts with a digit is a date or an identifier whose
 * values are missing. */
static bool is_note(const Surveyor *surveyor, const CsvRow *row) {
    const CsvLayout *layout = surveyor->layout;
    bool is_in_line = row->number == surveyor->survey->last_data_row + 1 && row->count == layout->header.count;
    return csv_layout_may_be_note(layout, row) && !(is_in_line && isdigit((unsigned char)row->cells[0][0]));
}

static bool survey_row(void *context, const CsvRow *row) {
    Surveyor *surveyor = context;
    const CsvLayout *layout = surveyor->layout;
    CsvSurvey *survey = surveyor->survey;
    if (row->number <= layout->header.number || csv_is_blank(row) || csv_layout_skips(layout, row))
        return true;
    survey->last_row = row->number;
    if (is_note(surveyor, row))
        return true;
    surveyor->row_before_last = survey->last_data_row;
    surveyor->ends_in_total = csv_layout_may_be_totals(layout, row);
    survey->last_data_row = row->number;
    for (size_t column = layout->first; column < layout->end; column++)
        if (!layout->decimal_marks[column])
            layout->decimal_marks[column] = csv_mark_shown(layout->options, csv_cell(row, column));
    return true;
}

static bool tells_nothing(const void *context, const CsvRow *row, Buffer *out) {
    (void)out;
    const CsvLayout *layout = ((const Surveyor *)context)->layout;
    for (size_t column = layout->first; column < layout->end; column++)
        if (!layout->decimal_marks[column] && csv_mark_shown(layout->options, row->cells[column]))
            return false;
    return csv_layout_is_data(layout, row);
}

static bool tells_nothing_at_a_glance(const void *context, CsvSpan first, CsvSpan cell, Buffer *out) {
    (void)out;
    const CsvLayout *layout = ((const Surveyor *)context)->layout;
    char mark = layout->decimal_marks[layout->first];
    SimpleNumber number;
    return !csv_may_be_label(first) && csv_number_scan(cell.text, cell.length, mark ? mark : '.', &number) &&
           (mark || number.is_integer || number.may_be_grouped);
}

static bool pass_over_data(void *context, size_t first_row, size_t count, const Buffer *taken) {
    (void)taken;
    Surveyor *surveyor = context;
    surveyor->survey->last_row = surveyor->survey->last_data_row = first_row + count - 1;
    surveyor->ends_in_total = false;
    return true;
}

static const char MARKS[] = {'.', ','};

/* A column's sum as one decimal mark reads it. Nothing says which mark the other columns have, so both are tried. */
typedef struct Sum {
    long double value, magnitude;
    size_t terms;
    bool has_failed; /* a cell is no number with this mark */
} Sum;

typedef struct Adder {
    const CsvLayout *layout;
    size_t totals_row;
    Sum (*sums)[COUNT_OF(MARKS)]; /* for each of the header's cells */
    bool adds_up;
} Adder;

static void add_cell(Sum *sum, const char *cell, char mark) {
    PlainNumber number;
    if (!csv_number_read(csv_truth_as_number(cell), mark, &number)) {
        sum->has_failed = true;
        return;
    }
    long double term = strtold(number.text, NULL);
    if (isnan(term))
        return;
    sum->value += term;
    sum->magnitude += fabsl(term);
    sum->terms++;
}

/* To half a unit of the last printed digit, and to the error of whichever program added the terms as float64s. */
static bool is_total_of(const Sum *sum, const char *cell, char mark) {
    PlainNumber number;
    if (sum->has_failed || !csv_number_read(cell, mark, &number))
        return false;
    long double total = strtold(number.text, NULL), last_digit = powl(10, csv_number_last_place(&number));
    long double rounding = sqrtl(sum->terms) * DBL_EPSILON * sum->magnitude;
    return isnan(total) || fabsl(total - sum->value) <= last_digit / 2 + rounding;
}

/* As in reading, a point is a decimal point unless the column has a decimal comma or the file has semicolons. */
static bool column_adds_up(const Sum *sums, const char *cell, char separator) {
    const Sum *with_point = &sums[0], *with_comma = &sums[1];
    if ((with_point->has_failed && with_comma->has_failed) || csv_number_readings(cell) == READS_NEVER)
        return true; /* not a numeric column */
    bool may_have_comma = with_point->has_failed || strchr(cell, ',') || separator == ';';
    return is_total_of(with_point, cell, '.') || (may_have_comma && is_total_of(with_comma, cell, ','));
}

static bool add_row(void *context, const CsvRow *row) {
    Adder *adder = context;
    const CsvLayout *layout = adder->layout;
    if (row->number <= layout->header.number || csv_layout_skips(layout, row))
        return true;
    for (size_t column = 0; column < MIN(row->extent, layout->header.count); column++) {
        const char *cell = row->cells[column];
        if (csv_is_missing(layout->options, cell))
            continue;
        if (row->number == adder->totals_row)
            adder->adds_up &= column_adds_up(adder->sums[column], cell, layout->separator);
        else
            for (size_t i = 0; i < COUNT_OF(MARKS); i++)
                add_cell(&adder->sums[column][i], cell, MARKS[i]);
    }
    return row->number < adder->totals_row;
}

static bool check_totals(File *file, const Surveyor *surveyor) {
    const CsvLayout *layout = surveyor->layout;
    CsvSurvey *survey = surveyor->survey;
    Adder adder = {.layout = layout, .totals_row = survey->last_data_row, .adds_up = true};
    adder.sums = calloc(layout->header.count, sizeof *adder.sums);
    if (!adder.sums)
        return file_fail_from_errno(file);
    bool ok =
        csv_each_row(file, (CsvPass){layout->options->encoding, layout->separator, add_row, &adder, .skimmer = NULL});
    free(adder.sums);
    if (adder.adds_up) {
        survey->totals_row = survey->last_data_row;
        survey->last_data_row = surveyor->row_before_last;
    }
    return ok;
}

bool csv_survey(File *file, const CsvLayout *layout, CsvSurvey *survey) {
    size_t header = layout->header.number;
    *survey = (CsvSurvey){.last_data_row = header, .last_row = header};
    Surveyor surveyor = {.layout = layout, .survey = survey};
    CsvSkimmer skimmer = {&layout->header, tells_nothing, pass_over_data, .column = layout->first};
    if (layout->end == layout->first + 1)
        skimmer.glance = tells_nothing_at_a_glance;
    if (!csv_each_row(
            file, (CsvPass){layout->options->encoding, layout->separator, survey_row, &surveyor, .skimmer = &skimmer}))
        return false;
    /* Notes and totals need data above them; without any, they are the data. */
    if (survey->last_data_row == header)
        survey->last_data_row = survey->last_row;
    return !surveyor.ends_in_total || surveyor.row_before_last == header || check_totals(file, &surveyor);
}
