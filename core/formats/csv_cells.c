/* The words that stand for values and label rows. All are matched in any letter case. */
#include "core/formats/csv_cells.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const MISSING_WORDS[] = {"NA", "N/A", "#N/A", "NULL", "None", "?", "<NA>"};
static const char *const FORMULA_ERRORS[] = {"#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
static const char *const TOTAL_LABELS[] = {"total", "total:", "totals", "totals:", "grand total", "sum", "sum:"};

static bool is_among(const char *cell, const char *const *words, size_t count) {
    if (*cell >= '+' && *cell <= '9')
        return false;
    for (size_t i = 0; i < count; i++)
        if (tolower((unsigned char)*cell) == tolower((unsigned char)*words[i]) && strcasecmp(cell, words[i]) == 0)
            return true;
    return false;
}

/* The digits without the zeros at their end, which equal numbers share. */
static uint64_t significant(SimpleNumber number) {
    while (number.digits > 0 && number.digits % 10 == 0)
        number.digits /= 10;
    return number.digits;
}

/* A listed number also matches its other spellings: -999 is saved as -999.00 in a column of fractions. A cell such as
 * -999,000 has two readings, and matches only as text. */
static bool is_same_number(const char *cell, const char *listed) {
    SimpleNumber x, y;
    if (csv_number_scan(cell, strlen(cell), '.', &x) && csv_number_scan(listed, strlen(listed), '.', &y) &&
        significant(x) != significant(y))
        return false;
    PlainNumber a, b;
    if (!csv_number_read(listed, '.', &a) && !csv_number_read(listed, ',', &a))
        return false;
    bool reads_with_point = csv_number_read(cell, '.', &b);
    if (!reads_with_point && !csv_number_read(cell, ',', &b))
        return false;
    bool is_plain = !strchr(cell, ',') || csv_number_readings(cell) != READS_DIFFERENTLY;
    return is_plain && strtold(a.text, NULL) == strtold(b.text, NULL);
}

bool csv_is_missing(const CsvOptions *options, const char *cell) {
    if (!*cell || is_among(cell, MISSING_WORDS, COUNT_OF(MISSING_WORDS)))
        return true;
    for (size_t i = 0; i < options->missing.count; i++)
        if (strcasecmp(cell, options->missing.items[i]) == 0 || is_same_number(cell, options->missing.items[i]))
            return true;
    return false;
}

const char *csv_truth_as_number(const char *cell) {
    if (!isalpha((unsigned char)*cell))
        return cell;
    if (strcasecmp(cell, "true") == 0)
        return "1";
    return strcasecmp(cell, "false") == 0 ? "0" : cell;
}

bool csv_is_text(const CsvOptions *options, const char *cell) {
    return !csv_number_scan(cell, strlen(cell), '.', &(SimpleNumber){0}) && !csv_is_missing(options, cell) &&
           csv_number_readings(csv_truth_as_number(cell)) == READS_NEVER;
}

static bool is_fraction(const char *cell) {
    PlainNumber number;
    bool is_number = csv_number_read(cell, '.', &number) || csv_number_read(cell, ',', &number);
    return is_number && (strchr(number.text, '.') || csv_number_last_place(&number) < 0 ||
                         csv_number_readings(cell) == READS_DIFFERENTLY);
}

CsvContents csv_contents(const CsvOptions *options, const CsvRow *row) {
    CsvContents contents = {0};
    for (size_t i = 0; i < row->extent; i++) {
        const char *cell = row->cells[i];
        if (csv_number_readings(cell) != READS_NEVER) {
            contents.numbers++;
            contents.fractions += is_fraction(cell);
        } else {
            contents.texts += csv_is_text(options, cell);
        }
    }
    return contents;
}

bool csv_is_comment(const CsvOptions *options, const CsvRow *row) {
    if (!row->has_hash)
        return false;
    const char *first = row->cells[0];
    bool is_value = csv_is_missing(options, first) || is_among(first, FORMULA_ERRORS, COUNT_OF(FORMULA_ERRORS));
    return *first != '#' || !is_value;
}

bool csv_is_blank(const CsvRow *row) {
    return row->extent == 0 && row->count > 1;
}

bool csv_is_labelled_total(const CsvRow *row) {
    size_t first = 0;
    while (first + 1 < row->extent && !*row->cells[first])
        first++;
    return is_among(row->cells[first], TOTAL_LABELS, COUNT_OF(TOTAL_LABELS));
}

bool csv_may_be_label(CsvSpan cell) {
    if (cell.length == 0 || (unsigned char)*cell.text <= '#')
        return true;
    for (size_t i = 0; (unsigned char)*cell.text >= 'A' && i < COUNT_OF(TOTAL_LABELS); i++)
        if (cell.length >= 3 && (*cell.text | ' ') == *TOTAL_LABELS[i] &&
            strncasecmp(cell.text, TOTAL_LABELS[i], 3) == 0)
            return true;
    return memchr(cell.text, ' ', cell.length) && memmem(cell.text, cell.length, ": ", 2);
}

char csv_mark_shown(const CsvOptions *options, const char *cell) {
    if (!strpbrk(cell, ".,") || csv_is_missing(options, cell))
        return 0;
    switch (csv_number_readings(cell)) {
    case READS_WITH_POINT: return '.';
    case READS_WITH_COMMA: return ',';
    default: return 0;
    }
}
