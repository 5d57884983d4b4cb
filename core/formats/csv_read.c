/* Reads one column of a CSV file whose layout is known. A cell is never guessed at: it is a value, or a failure.
 *
 * Most files are read in one pass. At the first row whose meaning depends on what lies below it, the reader stops, has
 * the whole file surveyed, and starts again. */
#include "core/formats/csv.h"

#include "core/formats/csv_names.h"
#include "core/formats/csv_survey.h"
#include "core/formats/csv_text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Reader {
    File *file;
    CsvLayout layout;
    CsvSurvey survey;
    bool needs_survey, has_survey;
    CsvColumn *column;
    size_t capacity;
    bool has_seen_label;
} Reader;

static bool fail_cell(Reader *reader, const CsvRow *row, const char *complaint, const char *detail) {
    const CsvLayout *layout = &reader->layout;
    const char *name = csv_name_at(&layout->header, layout->column), *cell = csv_cell(row, layout->column);
    if (!csv_is_utf8(cell))
        return file_fail(reader->file, "row %zu, column \"%s\": the cell is not in UTF-8; " CSV_ENCODING_ADVICE,
                         row->number, name);
    return file_fail(reader->file, "row %zu, column \"%s\": \"%.80s\" %s%s", row->number, name, cell, complaint,
                     detail);
}

/* The decimal mark for a cell such as 1.234 or 1,234, in a column where no cell shows it; 0 if it is ambiguous.
 * Other columns may hold lists, dates or versions, so they count only where they all bear out the usual mark. */
static char infer_decimal_mark(const CsvLayout *layout, const char *cell) {
    bool only_points = layout->has_point && !layout->has_comma, only_commas = layout->has_comma && !layout->has_point;
    bool has_point = strchr(cell, '.') != NULL;
    if (layout->separator != ';')
        return has_point || only_points ? '.' : 0;
    if (!has_point)
        return only_points ? 0 : ',';
    if (only_points)
        return '.';
    return only_commas ? ',' : 0;
}

static bool is_ambiguous(const CsvLayout *layout, const char *cell) {
    return !layout->decimal_mark && strpbrk(cell, ".,") && csv_number_readings(cell) == READS_DIFFERENTLY;
}

static bool read_cell(Reader *reader, const CsvRow *row, void *element) {
    CsvLayout *layout = &reader->layout;
    const Kind *kind = reader->column->kind;
    const char *cell = csv_truth_as_number(csv_cell(row, layout->column));
    if (csv_is_missing(layout->options, cell))
        return element_store_float(kind, element, NAN) ||
               fail_cell(reader, row, "is a missing value; read the column as Float64 to get nan there", "");
    if (is_ambiguous(layout, cell)) {
        layout->decimal_mark = infer_decimal_mark(layout, cell);
        if (!layout->decimal_mark)
            return fail_cell(reader, row, "may have decimals or thousands; ",
                             "give the decimal mark, as ~decimal:'.' or ~decimal:','");
    } else if (!layout->decimal_mark) {
        layout->decimal_mark = csv_mark_shown(layout->options, cell);
    }

    char mark = layout->decimal_mark == ',' ? ',' : '.';
    PlainNumber number;
    if (csv_number_read(cell, mark, &number))
        return csv_number_store(&number, kind, element) || fail_cell(reader, row, "does not fit ", kind->name);
    if (csv_number_readings(cell) == READS_NEVER)
        return fail_cell(reader, row, "is not a number", "; if it stands for a missing value, list it in ~missing");
    return fail_cell(reader, row, "is not a number, since the decimal mark here is a ",
                     mark == ',' ? "comma" : "point");
}

static bool make_room(Reader *reader) {
    CsvColumn *column = reader->column;
    if (column->length == INT32_MAX)
        return file_fail(reader->file, "it has more than %d rows, the most that a vector holds", INT32_MAX);
    if (column->length < reader->capacity)
        return true;
    reader->capacity = MAX(1024, 2 * reader->capacity);
    char *data = realloc(column->data, reader->capacity * column->kind->size);
    if (!data)
        return file_fail_from_errno(reader->file);
    column->data = data;
    return true;
}

/* Cells may be left off a row's end, but not where that would hide a row that was split wrongly. */
static bool check_width(Reader *reader, const CsvRow *row) {
    const CsvLayout *layout = &reader->layout;
    size_t count = layout->header.count;
    if (layout->separator == ' ' && row->count != count)
        return file_fail(reader->file, "row %zu has %zu cells between its spaces, but the table has %zu", row->number,
                         row->count, count);
    if (row->extent > count)
        return file_fail(reader->file,
                         "row %zu has %zu cells but the table has %zu; a cell that holds a '%c' needs quotes",
                         row->number, row->extent, count, layout->separator);
    const char *other = row->count == 1 && layout->column > 0 ? strpbrk(row->cells[0], "\t;,|") : NULL;
    if (other && *other != layout->separator && csv_is_text(layout->options, row->cells[0]))
        return file_fail(reader->file, "row %zu is set apart by '%c', but the header by '%c'", row->number, *other,
                         layout->separator);
    return true;
}

/* Between semicolons, "Source: a survey; 2020" fills two cells, and so is data. The user is told. */
static void watch_for_note(Reader *reader, const CsvRow *row) {
    const char *colon = strchr(row->cells[0], ':');
    bool has_label = colon && colon[1] == ' ';
    bool is_doubtful = has_label && !reader->has_seen_label && reader->column->length > 0;
    reader->column->doubtful_row = is_doubtful ? row->number : 0;
    reader->has_seen_label |= has_label;
}

static bool add_row(Reader *reader, const CsvRow *row) {
    CsvColumn *column = reader->column;
    watch_for_note(reader, row);
    return check_width(reader, row) && make_room(reader) &&
           read_cell(reader, row, column->data + column->length++ * column->kind->size);
}

static void omit(Reader *reader, CsvOmission reason, const CsvRow *row) {
    CsvOmitted *omitted = &reader->column->omitted[reason];
    if (omitted->count++ == 0)
        omitted->first_row = row->number;
}

/* A comment with the table's count of cells may be a row of data. Above the table, it would also hold a number. */
static void skip_comment(Reader *reader, const CsvRow *row) {
    const CsvLayout *layout = &reader->layout;
    size_t header = layout->header.number;
    if (row->count != layout->header.count || (row->number == header && layout->header.has_hash))
        return;
    if (row->number > header || (layout->is_numbered && csv_contents(layout->options, row).numbers > 0))
        omit(reader, CSV_COMMENT, row);
}

static bool depends_on_rest(const CsvLayout *layout, const CsvRow *row) {
    return csv_is_blank(row) || csv_is_labelled_total(row) ||
           csv_may_be_note(layout->options, layout->separator, row) ||
           is_ambiguous(layout, csv_cell(row, layout->column));
}

/* A note that directly follows the data, has all its cells and no label such as "Source:" may be a row whose values
 * are missing. */
static bool read_below_data(Reader *reader, const CsvRow *row) {
    const CsvSurvey *survey = &reader->survey;
    if (csv_is_blank(row))
        return !reader->layout.options->keeps_blank || survey->last_row > survey->last_data_row || add_row(reader, row);
    bool is_in_line = row->number == survey->last_data_row + 1 && row->count == reader->layout.header.count;
    if (row->number == survey->totals_row)
        omit(reader, CSV_TOTALS, row);
    else if (is_in_line && !strchr(row->cells[0], ':'))
        omit(reader, CSV_NOTE, row);
    return true;
}

static bool read_row(void *context, const CsvRow *row) {
    Reader *reader = context;
    const CsvLayout *layout = &reader->layout;
    if (csv_is_comment(layout->options, row)) {
        skip_comment(reader, row);
        return true;
    }
    if (row->number <= layout->header.number)
        return true;
    if (!reader->has_survey) {
        reader->needs_survey = depends_on_rest(layout, row);
        return !reader->needs_survey && add_row(reader, row);
    }
    if (row->number > reader->survey.last_data_row)
        return read_below_data(reader, row);
    if (csv_is_blank(row) && !layout->options->keeps_blank) {
        omit(reader, CSV_BLANK, row);
        return true;
    }
    return add_row(reader, row);
}

static bool read_rows(Reader *reader) {
    const CsvLayout *layout = &reader->layout;
    reader->column->length = reader->column->doubtful_row = 0;
    reader->has_seen_label = false;
    memset(reader->column->omitted, 0, sizeof reader->column->omitted);
    return csv_each_row(reader->file, layout->options->encoding, layout->separator, read_row, reader);
}

static bool survey_and_read_again(Reader *reader) {
    if (!csv_survey(reader->file, &reader->layout, &reader->survey))
        return false;
    reader->has_survey = true;
    if (!reader->layout.decimal_mark)
        reader->layout.decimal_mark = reader->survey.decimal_mark;
    return read_rows(reader);
}

bool csv_read_column(File *file, const CsvOptions *options, CsvColumn *column) {
    Arena arena = {0};
    Reader reader = {.file = file, .column = column};
    bool ok = csv_find_layout(file, options, &arena, column->name, &reader.layout) && read_rows(&reader) &&
              (!reader.needs_survey || survey_and_read_again(&reader));
    arena_release(&arena);
    return ok;
}

bool csv_read_names(File *file, const CsvOptions *options, Arena *arena, CsvNames *names) {
    CsvLayout layout;
    if (!csv_find_layout(file, options, arena, NULL, &layout))
        return false;
    for (size_t i = 0; i < layout.width; i++)
        LIST_PUSH(arena, names, csv_name_at(&layout.header, i));
    return true;
}
