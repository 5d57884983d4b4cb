/* A name matches exactly, or else loosely: whatever its letter case, spaces and underscores. */
#include "core/formats/csv_names.h"

#include "core/formats/csv_number.h"
#include "core/formats/csv_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

enum { LISTED_NAMES = 40 };

typedef enum Match { MATCH_NONE, MATCH_LOOSE, MATCH_WITHOUT_HASH, MATCH_EXACT } Match;

bool csv_is_utf8(const char *text) {
    return u8_check((const uint8_t *)text, strlen(text)) == NULL;
}

const char *csv_name_at(const CsvRow *header, size_t column) {
    const char *cell = header->cells[column];
    bool starts_comment = header->has_hash && column == 0 && strncmp(cell, "# ", 2) == 0;
    return starts_comment ? cell + 1 + strspn(cell + 1, " ") : cell;
}

/* The apostrophe is the one that keeps a name such as =total from being a formula. */
static const char *skip_ignored(const char *text) {
    for (;; text++) {
        if (strncmp(text, "\u00a0", 2) == 0)
            text++;
        else if (!isspace((unsigned char)*text) && *text != '_' && *text != '\'')
            return text;
    }
}

static bool matches_loosely(const char *cell, const char *name) {
    for (;; cell++, name++) {
        cell = skip_ignored(cell);
        name = skip_ignored(name);
        if (tolower((unsigned char)*cell) != tolower((unsigned char)*name))
            return false;
        if (!*cell)
            return true;
    }
}

static Match match_column(const CsvRow *row, size_t column, const char *name) {
    const char *cell = row->cells[column];
    if (strcmp(cell, name) == 0)
        return MATCH_EXACT;
    const char *bare = row->has_hash && column == 0 ? cell + strspn(cell, "# ") : cell;
    if (*bare && strcmp(bare, name) == 0)
        return MATCH_WITHOUT_HASH;
    return matches_loosely(cell, name) || (*bare && matches_loosely(bare, name)) ? MATCH_LOOSE : MATCH_NONE;
}

static Match best_match(const CsvRow *row, const char *name) {
    Match best = MATCH_NONE;
    for (size_t i = 0; i < row->count; i++) {
        Match match = match_column(row, i, name);
        best = MAX(best, match);
    }
    return best;
}

bool csv_has_name(const CsvRow *row, const char *name) {
    return name && best_match(row, name) != MATCH_NONE;
}

/* 2 for column2, and 0 for a name of any other form. */
static size_t number_in_name(const char *name) {
    static const char PREFIX[] = "column";
    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0)
        return 0;
    const char *digits = name + strlen(PREFIX);
    return digits[strspn(digits, "0123456789")] ? 0 : strtoul(digits, NULL, 10);
}

bool csv_suits_blank_header(const char *name) {
    return name && (matches_loosely("", name) || number_in_name(name) > 0);
}

/* A row with a number in it may be data that was taken for the header, which asking by number must not hide. */
static bool goes_by_number(const CsvRow *header, size_t column) {
    bool is_repeated = false;
    for (size_t i = 0; i < header->count; i++) {
        if (csv_number_readings(header->cells[i]) != READS_NEVER)
            return false;
        is_repeated |= i != column && strcmp(header->cells[i], header->cells[column]) == 0;
    }
    return is_repeated || !*header->cells[column];
}

static bool fail_unknown_column(File *file, const CsvRow *header, const char *name, const char *advice) {
    for (size_t i = 0; i < header->extent; i++)
        if (!csv_is_utf8(header->cells[i]))
            return file_fail(file, "no column \"%s\", but the header is not in UTF-8; " CSV_ENCODING_ADVICE, name);
    Buffer names = {0};
    for (size_t i = 0; i < MIN(header->extent, LISTED_NAMES); i++)
        buffer_printf(&names, "%s\"%.80s\"", i ? ", " : "", csv_name_at(header, i));
    if (header->extent > LISTED_NAMES)
        buffer_printf(&names, " and %zu more", header->extent - LISTED_NAMES);
    file_fail(file, "no column \"%s\"; the columns are %s%s", name, buffer_text(&names), advice);
    buffer_release(&names);
    return false;
}

static bool fail_ambiguous_name(File *file, const CsvRow *header, const char *name, size_t first, size_t second) {
    bool have_numbers = goes_by_number(header, first) && goes_by_number(header, second);
    return file_fail(file, "\"%s\" is ambiguous: column %zu is \"%s\" and column %zu is \"%s\"%s", name, first + 1,
                     header->cells[first], second + 1, header->cells[second],
                     have_numbers ? "; ask for one by its number, as column1, column2 and so on" : "");
}

bool csv_find_column(File *file, const CsvRow *header, const char *name, const char *advice, size_t *column) {
    Match best = best_match(header, name);
    if (best == MATCH_NONE) {
        *column = number_in_name(name) - 1;
        return (*column < header->count && goes_by_number(header, *column)) ||
               fail_unknown_column(file, header, name, advice);
    }
    *column = SIZE_MAX;
    for (size_t i = 0; i < header->count; i++) {
        if (match_column(header, i, name) != best)
            continue;
        if (*column != SIZE_MAX)
            return fail_ambiguous_name(file, header, name, *column, i);
        *column = i;
    }
    return true;
}
