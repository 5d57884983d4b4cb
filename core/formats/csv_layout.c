/* Splits the first rows with each separator, and keeps the split that looks most like a table. */
#include "core/formats/csv_layout.h"

#include "core/formats/csv_header.h"
#include "core/formats/csv_names.h"

#include <ctype.h>
#include <string.h>

enum { SAMPLE_ROWS = 200, SAMPLE_BYTES = 1 << 22 };

/* A tie goes to the earlier, so that a lone column of 1,5 and 2,5 is not cut at its commas. */
static const char SEPARATORS[] = "\t;,| ";

typedef struct Candidate {
    const CsvOptions *options;
    CsvRequest request;
    Arena *arena;
    size_t arena_limit, max_row_lines;
    bool is_cut;    /* its sample ended in a failure */
    CsvRow comment; /* the last since the last row that was kept; else its number is 0 */
    Arena comment_arena;
    CsvRow blank; /* the first line, as a header of blank names, if the wanted name suits one; else its number is 0 */
    CsvSample sample;
    CsvHeader header;
    size_t score;
} Candidate;

/* Words, a rule such as -----, or the Ctrl-Z with which DOS ends a file; but not a date, nor a lone dash that stands
 * for a value. */
static bool is_prose(const char *text) {
    for (const char *c = text; *c; c++)
        if (isalpha((unsigned char)*c) || (unsigned char)*c >= 0x80)
            return true;
    return !strpbrk(text, "0123456789") && (strlen(text) >= 3 || *text == '\x1a');
}

/* A colon, but not that of an address or a path. */
static bool has_label(const char *cell) {
    const char *colon = strchr(cell, ':');
    return colon && colon[1] != '/' && colon[1] != '\\';
}

/* From the end, where a row of data is the likeliest to have a number. */
static bool has_only_text(const CsvOptions *options, const CsvRow *row) {
    for (size_t i = row->extent; i > 0; i--)
        if (!csv_is_text(options, row->cells[i - 1]))
            return false;
    return true;
}

/* A note fills only its first cell, and with words. One that has been cut at separators is told by a label such as
 * "Source:" and a lack of values; between spaces, by either. */
static bool may_be_note(const CsvOptions *options, char separator, const CsvRow *row) {
    const char *first = row->cells[0];
    bool is_labelled = has_label(first);
    if (row->extent != 1 && separator != ' ' && !is_labelled)
        return false;
    bool has_its_form = row->extent == 1 || (separator == ' ' && is_labelled) || has_only_text(options, row);
    return has_its_form && is_prose(first) && csv_is_text(options, first);
}

static bool is_row_of_text(const CsvLayout *layout, const CsvRow *row) {
    return layout->is_all_text && row->count == layout->header.count;
}

/* Among rows of text, "#ff0000" is a value. */
bool csv_layout_skips(const CsvLayout *layout, const CsvRow *row) {
    if (!csv_is_comment(layout->options, row))
        return false;
    const char *first = row->cells[0];
    bool is_word = first[0] == '#' && isalnum((unsigned char)first[1]);
    return !(is_word && row->number > layout->header.number && is_row_of_text(layout, row));
}

bool csv_layout_may_be_note(const CsvLayout *layout, const CsvRow *row) {
    return !is_row_of_text(layout, row) && may_be_note(layout->options, layout->separator, row);
}

bool csv_layout_may_be_totals(const CsvLayout *layout, const CsvRow *row) {
    return !layout->is_all_text && csv_is_labelled_total(row);
}

bool csv_layout_is_data(const CsvLayout *layout, const CsvRow *row) {
    return !csv_is_blank(row) && !csv_layout_may_be_totals(layout, row) && !csv_layout_may_be_note(layout, row);
}

static void add_to_sample(Candidate *candidate, const CsvRow *row) {
    Arena *arena = candidate->arena;
    SampledRow sampled = {.row = csv_row_copy(arena, row), .contents = csv_contents(candidate->options, row)};
    if (candidate->comment.number)
        sampled.comment = csv_row_copy(arena, &candidate->comment);
    candidate->comment.number = 0;
    LIST_PUSH(arena, &candidate->sample.rows, sampled);
}

static bool keep_row(void *context, const CsvRow *row) {
    Candidate *candidate = context;
    if (csv_is_comment(candidate->options, row)) {
        arena_release(&candidate->comment_arena);
        candidate->comment = csv_row_copy(&candidate->comment_arena, row);
    } else if (!csv_is_blank(row)) {
        add_to_sample(candidate, row);
    } else if (candidate->blank.number && row->number == 1) {
        candidate->blank = csv_row_copy(candidate->arena, row);
    }
    return candidate->sample.rows.count < SAMPLE_ROWS && candidate->arena->size < candidate->arena_limit;
}

/* Quotes that balance under the right separator may not under another, which then only loses its turn. The last
 * separator's failure stands if none has given a row. */
static bool take_sample(File *file, Candidate *candidate, bool is_last_hope) {
    const CsvSample *sample = &candidate->sample;
    bool is_split = csv_each_row(file, (CsvPass){candidate->options->encoding, sample->separator, keep_row, candidate,
                                                 .max_row_lines = candidate->max_row_lines});
    candidate->is_cut = !is_split;
    bool ok = is_split || ((sample->rows.count > 0 || !is_last_hope) && file_forgive(file));
    /* A table without rows may still have a header: a comment, or names that are all blank. */
    if (sample->rows.count == 0 && candidate->comment.number)
        add_to_sample(candidate, &candidate->comment);
    else if (sample->rows.count == 0 && candidate->blank.number && is_split)
        add_to_sample(candidate, &candidate->blank);
    arena_release(&candidate->comment_arena);
    return ok;
}

/* Rows without a number count only when there are no others, since titles may outnumber a short table. */
static void measure_width(CsvSample *sample) {
    const SampledRow *rows = sample->rows.items;
    for (size_t i = 0; i < sample->rows.count; i++)
        sample->has_numbers |= rows[i].contents.numbers > 0;
    size_t most_votes = 0;
    for (size_t i = 0; i < sample->rows.count; i++) {
        size_t width = rows[i].row.extent, votes = 0;
        for (size_t j = 0; j < sample->rows.count; j++)
            votes += rows[j].row.extent == width && (rows[j].contents.numbers > 0) == sample->has_numbers;
        if (votes > most_votes || (votes == most_votes && width > sample->width)) {
            most_votes = votes;
            sample->width = width;
        }
    }
}

/* Spaces stand inside many cells, so they set cells apart only where they split every row of the table alike. */
static bool spaces_make_a_table(const Candidate *candidate) {
    const CsvSample *sample = &candidate->sample;
    size_t count = candidate->header.names.count, first = candidate->header.first_data, end = sample->rows.count;
    while (end > first + 1 && may_be_note(candidate->options, ' ', &sample->rows.items[end - 1].row))
        end--;
    for (size_t i = first; i < end; i++)
        if (sample->rows.items[i].row.count != count)
            return false;
    return count > 1 && end > first;
}

/* With no header to go by, 1,5 on every line is two columns, unless the user says that the comma is a decimal mark.
 * So is 100 200, in a matrix. */
static bool is_uncut_pair(const Candidate *candidate) {
    const CsvHeader *header = &candidate->header;
    if (!header->is_numbered || header->names.count > 1 || candidate->options->decimal_mark == ',')
        return false;
    const char *cell = candidate->sample.rows.items[header->first_data].row.cells[0];
    return (candidate->sample.separator != ',' && strchr(cell, ',')) ||
           (csv_wants_matrix(candidate->request) && strchr(cell, ' '));
}

/* The rows that are split as the header is. Any text is one column, so there only numbers count. */
static size_t count_alike(const Candidate *candidate) {
    const CsvRow *names = &candidate->header.names;
    bool is_lone = names->count == 1;
    size_t alike = !is_lone && !candidate->header.is_numbered;
    for (size_t i = candidate->header.first_data; i < candidate->sample.rows.count; i++) {
        const SampledRow *row = &candidate->sample.rows.items[i];
        if (is_lone)
            alike += row->row.count == 1 && row->contents.numbers == 1;
        else
            alike += row->row.count == names->count || (names->extent > 1 && row->row.extent == names->extent);
    }
    return alike;
}

/* In order of weight: it has the wanted name; its header is not all numbers; many rows are split as its header is. A
 * split that is ruled out gets 0. */
static size_t score(const Candidate *candidate) {
    if (is_uncut_pair(candidate) || (candidate->sample.separator == ' ' && !spaces_make_a_table(candidate)))
        return 0;
    const CsvRow *names = &candidate->header.names;
    size_t alike = count_alike(candidate);
    bool is_all_numbers = csv_contents(candidate->options, names).numbers == names->count;
    bool is_plausible = alike > 0 && (!is_all_numbers || candidate->options->header == CSV_HAS_HEADER);
    size_t rank = 2 * csv_has_name(names, candidate->request.name) + is_plausible;
    return 1 + rank * (SAMPLE_ROWS + 2) + alike;
}

/* Where tabs have left each line whole, a separator that is in none of them would only do the same. */
static bool is_absent(const Candidate *by_tabs, char separator) {
    const CsvSample *sample = &by_tabs->sample;
    bool absent = separator != ',' && sample->rows.count > 0 && !by_tabs->is_cut;
    for (size_t i = 0; absent && i < sample->rows.count; i++) {
        const SampledRow *row = &sample->rows.items[i];
        absent = row->row.count == 1 && !row->comment.number && !strchr(row->row.cells[0], separator);
    }
    return absent;
}

static bool choose_candidate(File *file, Candidate start, Candidate *best) {
    static const char *blank_cell[] = {""};
    Candidate by_tabs = {0};
    *best = (Candidate){0};
    for (const char *separator = SEPARATORS; *separator; separator++) {
        if (is_absent(&by_tabs, *separator))
            continue;
        Candidate candidate = start;
        candidate.arena_limit = start.arena->size + SAMPLE_BYTES;
        candidate.sample.separator = *separator;
        if (csv_suits_blank_header(start.request.name) && *separator == ',')
            candidate.blank = (CsvRow){.number = 1, .cells = blank_cell, .count = 1};
        if (!take_sample(file, &candidate, !separator[1] && best->sample.rows.count == 0))
            return false;
        if (candidate.sample.rows.count == 0)
            continue;
        measure_width(&candidate.sample);
        candidate.header = csv_choose_header(&candidate.sample, start.options, start.request, start.arena);
        candidate.score = score(&candidate);
        if (*separator == '\t')
            by_tabs = candidate;
        if (best->sample.rows.count == 0 || candidate.score > best->score)
            *best = candidate;
    }
    if (best->sample.rows.count == 0)
        file_fail(file, "the file has only empty rows");
    return best->sample.rows.count > 0;
}

/* Under a wrong separator, a quote often stays open and swallows megabytes. So rows of many lines are read only if no
 * separator makes a table without them. */
static bool find_best(File *file, Candidate start, Candidate *best) {
    start.max_row_lines = SAMPLE_ROWS;
    if (choose_candidate(file, start, best) && !best->is_cut && best->sample.width > 1 &&
        (!start.request.name || csv_has_name(&best->header.names, start.request.name)))
        return true;
    start.max_row_lines = 0;
    return (file->failure == FILE_OK || file_forgive(file)) && choose_candidate(file, start, best);
}

/* For the message about a name that is not found, where the header or the separator may have been misjudged. */
static const char *advise_on_header(const Candidate *candidate) {
    const CsvHeader *header = &candidate->header;
    const SampledRow *last = &candidate->sample.rows.items[candidate->sample.rows.count - 1];
    if (header->names.count == 1 && last->contents.texts > 0 && strchr(last->row.cells[0], ' '))
        return ". Spaces set columns apart only where every row has the same count of cells";
    if (candidate->options->header != CSV_HEADER_UNSAID)
        return "";
    if (header->is_numbered)
        return ". The first row holds a fraction, so the file seems to have no header; if it has, give ~header:true";
    if (csv_contents(candidate->options, &header->names).texts < header->names.extent)
        return ". If the file has no header, give ~header:false, and ask for column1, column2 and so on";
    return "";
}

static void find_decimal_marks(const Candidate *candidate, CsvLayout *layout) {
    size_t count = layout->header.count;
    layout->decimal_marks = ARENA_ARRAY(candidate->arena, char, count);
    memset(layout->decimal_marks, layout->options->decimal_mark, count);
    for (size_t i = candidate->header.first_data; i < candidate->sample.rows.count; i++) {
        const CsvRow *row = &candidate->sample.rows.items[i].row;
        for (size_t column = 0; column < row->extent; column++) {
            char mark = csv_mark_shown(layout->options, row->cells[column]);
            layout->has_point |= mark == '.';
            layout->has_comma |= mark == ',';
            if (column < count && !layout->decimal_marks[column])
                layout->decimal_marks[column] = mark;
        }
    }
}

/* Above fractions, 0,1,2 is likelier to be names than values, but taking it for values loses nothing. */
static CsvHeaderDoubt doubt_header(const Candidate *candidate) {
    const CsvHeader *header = &candidate->header;
    if (!csv_wants_matrix(candidate->request) || candidate->options->header != CSV_HEADER_UNSAID)
        return CSV_NO_DOUBT;
    if (!header->is_numbered) {
        CsvContents contents = csv_contents(candidate->options, &header->names);
        return contents.numbers > 0 && contents.texts > 0 && !header->names.has_hash ? CSV_HEADER_HAS_NUMBERS
                                                                                     : CSV_NO_DOUBT;
    }
    const SampledRow *row = &candidate->sample.rows.items[header->first_data];
    bool is_above_fractions =
        header->first_data + 1 < candidate->sample.rows.count && row[1].contents.fractions == row[1].row.count;
    return is_above_fractions && csv_counts_from_zero(&row->row, 0) ? CSV_DATA_COUNTS : CSV_NO_DOUBT;
}

bool csv_find_layout(File *file, const CsvOptions *options, Arena *arena, CsvRequest request, CsvLayout *layout) {
    Candidate best = {0};
    if (!find_best(file, (Candidate){.options = options, .request = request, .arena = arena}, &best))
        return false;
    const CsvRow *names = &best.header.names;
    *layout = (CsvLayout){.options = options,
                          .separator = best.sample.separator,
                          .header = *names,
                          .is_numbered = best.header.is_numbered,
                          .width = MAX(names->extent, MIN(names->count, best.sample.width)),
                          .is_all_text = csv_wants_text(request) && (!best.sample.has_numbers || names->count == 1),
                          .header_doubt = doubt_header(&best)};
    if (request.name && !csv_find_column(file, names, request.name, advise_on_header(&best), &layout->first))
        return false;
    layout->end = request.name ? layout->first + 1 : layout->width;
    find_decimal_marks(&best, layout);
    return true;
}
