/* Splits the first rows with each separator, and keeps the split that looks most like a table.
 *
 * A table's width is the commonest among its rows. Narrower rows at the top are titles. The header is the first row of
 * full width, unless the wanted name stands in a row of words below it, as it does under "Exported by,Ann". */
#include "core/formats/csv_layout.h"

#include "core/formats/csv_number.h"

#include <ctype.h>
#include <string.h>

enum { SAMPLE_ROWS = 200, SAMPLE_BYTES = 1 << 22, LISTED_NAMES = 40 };

/* A tie goes to the earlier, so that a lone column of 1,5 and 2,5 is not cut at its commas. */
static const char SEPARATORS[] = "\t;,|";

typedef struct Sample {
    Arena *arena;
    size_t arena_limit;
    char separator;
    LIST(CsvRow) rows; /* none of them empty */
    size_t width;
    size_t header; /* an index into rows */
    bool has_wanted;
} Sample;

typedef enum Match { MATCH_NONE, MATCH_LOOSE, MATCH_EXACT } Match;

/* The apostrophe is the one that keeps a name such as =total from being a formula. */
static const char *skip_ignored(const char *text) {
    for (;; text++) {
        if (strncmp(text, "\u00a0", 2) == 0)
            text++;
        else if (!isspace((unsigned char)*text) && *text != '_' && *text != '\'')
            return text;
    }
}

static Match match_name(const char *cell, const char *wanted) {
    if (strcmp(cell, wanted) == 0)
        return MATCH_EXACT;
    for (;; cell++, wanted++) {
        cell = skip_ignored(cell);
        wanted = skip_ignored(wanted);
        if (tolower((unsigned char)*cell) != tolower((unsigned char)*wanted))
            return MATCH_NONE;
        if (!*cell)
            return MATCH_LOOSE;
    }
}

static Match match_row(const CsvRow *row, const char *wanted) {
    Match best = MATCH_NONE;
    for (size_t i = 0; wanted && i < row->extent; i++) {
        Match match = match_name(row->cells[i], wanted);
        best = MAX(best, match);
    }
    return best;
}

static size_t count_numbers(const CsvRow *row) {
    size_t count = 0;
    for (size_t i = 0; i < row->extent; i++)
        count += csv_number_readings(row->cells[i]) != READS_NEVER;
    return count;
}

static bool keep_row(void *context, const CsvRow *row) {
    Sample *sample = context;
    if (row->extent == 0)
        return true;
    LIST_PUSH(sample->arena, &sample->rows, csv_row_copy(sample->arena, row));
    return sample->rows.count < SAMPLE_ROWS && sample->arena->size < sample->arena_limit;
}

/* Rows without a number count only when there are no others, since titles may outnumber a short table. */
static void measure_width(Sample *sample) {
    bool has_number[SAMPLE_ROWS], any_has_number = false;
    for (size_t i = 0; i < sample->rows.count; i++) {
        has_number[i] = count_numbers(&sample->rows.items[i]) > 0;
        any_has_number |= has_number[i];
    }
    size_t most_votes = 0;
    for (size_t i = 0; i < sample->rows.count; i++) {
        size_t width = sample->rows.items[i].extent, votes = 0;
        for (size_t j = 0; j < sample->rows.count; j++)
            votes += sample->rows.items[j].extent == width && has_number[j] == any_has_number;
        if (votes > most_votes || (votes == most_votes && width > sample->width)) {
            most_votes = votes;
            sample->width = width;
        }
    }
}

static void offer_header(Sample *sample, size_t index, const char *wanted) {
    if (match_row(&sample->rows.items[index], wanted) != MATCH_NONE) {
        sample->header = index;
        sample->has_wanted = true;
    }
}

static void choose_header(Sample *sample, const char *wanted) {
    const CsvRow *rows = sample->rows.items;
    size_t first = 0;
    while (rows[first].extent < sample->width)
        first++;
    sample->header = first;
    /* Rows that overflow their header are better refused as such than taken for a table without that name. */
    if (first > 0 && rows[first - 1].extent > 1 && count_numbers(&rows[first]) > 0)
        offer_header(sample, first - 1, wanted);
    offer_header(sample, first, wanted);

    bool has_seen_words = count_numbers(&rows[first]) == 0;
    for (size_t i = first + 1; i + 1 < sample->rows.count; i++) {
        if (rows[i].extent < sample->width)
            continue;
        if (count_numbers(&rows[i]) == 0) {
            has_seen_words = true;
            offer_header(sample, i, wanted);
            if (!sample->has_wanted && rows[i].extent > rows[sample->header].extent)
                sample->header = i;
        } else if (has_seen_words) {
            break;
        }
    }
}

/* In order of weight: it has the wanted name; its header is not all numbers; many rows are split as its header is. */
static size_t score(const Sample *sample) {
    const CsvRow *header = &sample->rows.items[sample->header];
    size_t rank = 2 * sample->has_wanted + (count_numbers(header) < header->extent);
    size_t alike = 0;
    for (size_t i = 0; header->extent > 1 && i < sample->rows.count; i++)
        alike += sample->rows.items[i].count == header->count || sample->rows.items[i].extent == header->extent;
    return rank * (SAMPLE_ROWS + 1) + alike;
}

/* Quotes that balance under the right separator may not under another, which then only loses its turn. The last
 * separator's failure stands if none has given a row. */
static bool take_sample(File *file, Sample *sample, bool is_last_hope) {
    if (csv_each_row(file, sample->separator, keep_row, sample))
        return true;
    return (sample->rows.count > 0 || !is_last_hope) && file_forgive(file);
}

static bool choose_sample(File *file, Arena *arena, const char *wanted, Sample *best) {
    for (const char *separator = SEPARATORS; *separator; separator++) {
        Sample sample = {.arena = arena, .arena_limit = arena->size + SAMPLE_BYTES, .separator = *separator};
        if (!take_sample(file, &sample, !separator[1] && best->rows.count == 0))
            return false;
        if (sample.rows.count == 0)
            continue;
        measure_width(&sample);
        choose_header(&sample, wanted);
        if (best->rows.count == 0 || score(&sample) > score(best))
            *best = sample;
    }
    if (best->rows.count == 0)
        file_fail(file, "the file has only empty rows");
    return best->rows.count > 0;
}

static bool fail_unknown_column(File *file, const CsvRow *header, const char *wanted) {
    if (count_numbers(header) == header->extent)
        return file_fail(file, "no column \"%s\": row %zu holds numbers, so the file seems to have no header", wanted,
                         header->number);
    Buffer names = {0};
    for (size_t i = 0; i < MIN(header->extent, LISTED_NAMES); i++)
        buffer_printf(&names, "%s\"%.80s\"", i ? ", " : "", header->cells[i]);
    if (header->extent > LISTED_NAMES)
        buffer_printf(&names, " and %zu more", header->extent - LISTED_NAMES);
    file_fail(file, "no column \"%s\"; the columns are %s", wanted, buffer_text(&names));
    buffer_release(&names);
    return false;
}

static bool find_column(File *file, const CsvRow *header, const char *wanted, size_t *column) {
    Match best = match_row(header, wanted);
    if (best == MATCH_NONE)
        return fail_unknown_column(file, header, wanted);
    *column = SIZE_MAX;
    for (size_t i = 0; i < header->extent; i++) {
        if (match_name(header->cells[i], wanted) != best)
            continue;
        if (*column != SIZE_MAX)
            return file_fail(file, "\"%s\" is ambiguous: column %zu is \"%s\" and column %zu is \"%s\"", wanted,
                             *column + 1, header->cells[*column], i + 1, header->cells[i]);
        *column = i;
    }
    return true;
}

/* From the first cell of the columns [from, to) that is a number with one mark only; else 0. */
static char find_decimal_mark(const Sample *sample, size_t from, size_t to) {
    for (size_t i = sample->header + 1; i < sample->rows.count; i++) {
        const CsvRow *row = &sample->rows.items[i];
        for (size_t column = from; column < MIN(to, row->extent); column++) {
            Readings readings = csv_number_readings(row->cells[column]);
            if (readings == READS_WITH_POINT || readings == READS_WITH_COMMA)
                return readings == READS_WITH_POINT ? '.' : ',';
        }
    }
    return 0;
}

bool csv_find_layout(File *file, Arena *arena, const char *wanted, CsvLayout *layout) {
    Sample sample = {0};
    if (!choose_sample(file, arena, wanted, &sample))
        return false;
    *layout = (CsvLayout){.separator = sample.separator, .header = sample.rows.items[sample.header]};
    if (!wanted)
        return true;
    if (!find_column(file, &layout->header, wanted, &layout->column))
        return false;
    layout->decimal_mark = find_decimal_mark(&sample, layout->column, layout->column + 1);
    if (!layout->decimal_mark)
        layout->decimal_mark = find_decimal_mark(&sample, 0, SIZE_MAX);
    return true;
}
