/* The table begins at the first row of full width; narrower rows above it are titles. Its header is the first of these
 * that applies:
 *
 *     a row of words further down      Exported by,Ann / x,y / 1,2
 *     the line above, if this is data  # x y / 1 2
 *     none, if it holds a fraction     5.5,a / 4.75,b
 *     none, if a matrix has no text    1,2 / 3,4
 *     the row itself                   x,y / 1,2
 *
 * The name that the user wants is the best evidence there is, so a row that holds it goes before one that does not. */
#include "core/formats/csv_header.h"

#include "core/formats/csv_names.h"

#include <string.h>

typedef struct Search {
    const SampledRow *rows;
    size_t count, width;
    const CsvOptions *options;
    const char *wanted;
    bool is_all_text; /* text is wanted of a table that has no numbers to show where its data begins */
    Arena *arena;
} Search;

static bool is_words(const SampledRow *row) {
    return row->contents.numbers == 0 && row->contents.texts > 0;
}

static CsvHeader header_at(const Search *search, size_t index) {
    return (CsvHeader){.names = search->rows[index].row, .first_data = index + 1};
}

/* Looks as far as the first numbers that stand below words. Gives `first` if there is no better row. */
static size_t find_words_below(const Search *search, size_t first) {
    const SampledRow *rows = search->rows;
    size_t best = first;
    bool has_wanted = csv_has_name(&rows[first].row, search->wanted), has_seen_words = is_words(&rows[first]);
    for (size_t i = first + 1; i + 1 < search->count; i++) {
        if (rows[i].row.extent < search->width)
            continue;
        if ((rows[i].contents.numbers > 0 && has_seen_words) || (has_wanted && search->is_all_text))
            break;
        if (!is_words(&rows[i]))
            continue;
        has_seen_words = true;
        bool is_wider = rows[i].row.extent > rows[best].row.extent && rows[i + 1].row.extent >= search->width;
        bool is_filled = rows[i].contents.texts == rows[i].row.extent;
        if (csv_has_name(&rows[i].row, search->wanted) && (is_filled || !has_wanted)) {
            best = i;
            has_wanted = true;
        } else if (!has_wanted && is_wider) {
            best = i;
        }
    }
    return best;
}

/* Whether the line above a row of data is its header: a comment, or a row whose last names are empty or left off. */
static bool is_header_above(const Search *search, const CsvRow *above, const CsvRow *data) {
    bool is_alike = above->count == data->count || above->count == search->width;
    /* Rows that overflow their header are better refused as such than taken for a table without that name. */
    if (search->wanted)
        return csv_has_name(above, search->wanted) && (is_alike || (above->extent > 1 && !above->has_hash));
    bool is_adjacent = above->has_hash || above->number + 1 == data->number;
    return is_alike && is_adjacent && csv_contents(search->options, above).fractions == 0;
}

static bool find_header_above(const Search *search, size_t first, CsvHeader *header) {
    const SampledRow *data = &search->rows[first];
    bool may_be_header = data->contents.texts > 0 && csv_has_name(&data->row, search->wanted);
    bool is_all_text = data->contents.texts == data->row.extent;
    if (may_be_header || is_all_text)
        return false;
    *header = (CsvHeader){.names = data->comment, .first_data = first};
    if (data->comment.number && is_header_above(search, &data->comment, &data->row))
        return true;
    if (first > 0) {
        header->names = search->rows[first - 1].row;
        return data->contents.numbers > 0 && is_header_above(search, &header->names, &data->row);
    }
    /* Where every name is empty, the header is an empty line or bare separators. */
    const char **cells = ARENA_ARRAY(search->arena, const char *, data->row.count);
    for (size_t i = 0; i < data->row.count; i++)
        cells[i] = "";
    header->names = (CsvRow){.number = data->row.number - 1, .cells = cells, .count = data->row.count};
    bool is_asked_for = csv_has_name(&header->names, search->wanted) ||
                        (data->contents.texts == 0 && csv_suits_blank_header(search->wanted));
    return header->names.number > 0 && !data->comment.number && is_asked_for;
}

/* A narrow row just above the first full one is data with cells left off, unless it reads as a title. */
static bool is_short_data(const Search *search, const SampledRow *row) {
    if (search->options->header == CSV_HAS_NO_HEADER)
        return !is_words(row);
    return row->contents.fractions > 0 || row->contents.texts == 0;
}

static CsvHeader number_columns(const Search *search, size_t first) {
    size_t count = MAX(search->width, search->rows[first].row.count), extent = 0;
    for (size_t i = first; i < search->count; i++)
        extent = MAX(extent, MIN(search->rows[i].row.extent, count));
    const char **cells = ARENA_ARRAY(search->arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        cells[i] = arena_printf(search->arena, "column%zu", i + 1);
    while (first > 0 && is_short_data(search, &search->rows[first - 1]))
        first--;
    CsvRow names = {.number = search->rows[first].row.number - 1, .cells = cells, .count = count, .extent = extent};
    return (CsvHeader){.names = names, .is_numbered = true, .first_data = first};
}

bool csv_counts_from_zero(const CsvRow *row, size_t first) {
    for (size_t i = first; i < row->count; i++) {
        SimpleNumber number;
        if (!csv_number_scan(row->cells[i], strlen(row->cells[i]), 0, &number) || number.is_negative ||
            !number.is_integer || number.digits != i - first)
            return false;
    }
    return first < row->count;
}

/* pandas writes ",0,1,2" above an index and columns that have no names. */
static bool is_made_up_header(const CsvRow *row) {
    return !*row->cells[0] && csv_counts_from_zero(row, 1);
}

CsvHeader csv_choose_header(const CsvSample *sample, const CsvOptions *options, CsvRequest request, Arena *arena) {
    const char *wanted = request.name;
    bool is_all_text = csv_wants_text(request) && (!sample->has_numbers || sample->width == 1);
    Search search = {sample->rows.items, sample->rows.count, sample->width, options, wanted, is_all_text, arena};
    size_t first = 0;
    while (search.rows[first].row.extent < search.width)
        first++;
    if (options->header == CSV_HAS_NO_HEADER)
        return number_columns(&search, first);

    size_t words = find_words_below(&search, first);
    if (words != first)
        return header_at(&search, words);
    CsvHeader header;
    if (find_header_above(&search, first, &header))
        return header;
    const SampledRow *row = &search.rows[first];
    /* Numbers alone make no title, so a file may also begin with a row that has cells left off. */
    const CsvContents *top = &search.rows[0].contents;
    bool has_fraction = row->contents.fractions > 0 || (top->fractions > 0 && top->texts == 0 && !is_words(row));
    bool is_matrix_row = csv_wants_matrix(request) && row->contents.texts == 0 && !is_made_up_header(&row->row);
    if (options->header == CSV_HEADER_UNSAID && (has_fraction || is_matrix_row) && !csv_has_name(&row->row, wanted))
        return number_columns(&search, first);
    return header_at(&search, first);
}
