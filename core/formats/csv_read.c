/* Reads the wanted columns of a CSV file whose layout is known: which rows are data, and which are left out.
 *
 * Most files are read in one pass. At the first row whose meaning depends on what lies below it, the reader stops, has
 * the whole file surveyed, and starts again. A cell such as 1.234 need not stop it: if one below shows that the likely
 * decimal mark is wrong, that cell fails to be read, and the survey comes then. */
#include "core/formats/csv.h"

#include "core/base/machine.h"
#include "core/formats/csv_names.h"
#include "core/formats/csv_survey.h"
#include "core/formats/csv_value.h"

#include <stdlib.h>
#include <string.h>

typedef struct Reader {
    File *file;
    CsvLayout layout;
    CsvSurvey survey;
    bool needs_survey, has_survey, has_guessed_mark;
    CsvRequest request;
    CsvTable *table;
    size_t size, capacity; /* of its data, in bytes */
    Buffer values;         /* of one row */
    bool has_seen_label;
} Reader;

static bool keep_rows(void *context, size_t first_row, size_t count, const Buffer *values) {
    (void)first_row;
    Reader *reader = context;
    CsvTable *table = reader->table;
    if ((table->rows + count) * table->columns > INT32_MAX)
        return file_fail(reader->file, "it has more than %d cells, the most that a vector holds", INT32_MAX);
    if (reader->size + values->length > reader->capacity) {
        reader->capacity = 2 * (reader->size + values->length);
        /* As much again will be needed, for the rest of this and for the vector that is made of it. */
        char *data = machine_can_spare(MACHINE_ROOT, reader->capacity) ? realloc(table->data, reader->capacity) : NULL;
        if (!data)
            return file_fail(reader->file, "there is not enough memory for its %zu rows and more", table->rows);
        table->data = data;
    }
    memcpy(table->data + reader->size, values->data, values->length);
    reader->size += values->length;
    table->rows += count;
    table->doubtful_row = 0;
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
    if (!reader->request.name && row->extent > layout->width)
        return file_fail(reader->file, "row %zu fills %zu cells but the table has %zu", row->number, row->extent,
                         layout->width);
    const char *other = row->count == 1 && layout->end > 1 ? strpbrk(row->cells[0], "\t;,|") : NULL;
    if (other && *other != layout->separator && csv_is_text(layout->options, row->cells[0]))
        return file_fail(reader->file, "row %zu is set apart by '%c', but the header by '%c'", row->number, *other,
                         layout->separator);
    return true;
}

static bool has_label(const CsvRow *row) {
    const char *colon = strchr(row->cells[0], ':');
    return colon && colon[1] == ' ';
}

/* Between semicolons, "Source: a survey; 2020" fills two cells, and so is data. The user is told. */
static void watch_for_note(Reader *reader, const CsvRow *row) {
    if (!has_label(row) || reader->layout.is_all_text)
        return;
    if (!reader->has_seen_label && reader->table->rows > 1)
        reader->table->doubtful_row = row->number;
    reader->has_seen_label = true;
}

static bool add_row(Reader *reader, const CsvRow *row) {
    if (!check_width(reader, row))
        return false;
    buffer_truncate(&reader->values, 0);
    for (size_t column = reader->layout.first; column < reader->layout.end; column++)
        if (!csv_value_read(reader->file, &reader->layout, reader->request, row, column, &reader->values))
            return false;
    if (!keep_rows(reader, row->number, 1, &reader->values))
        return false;
    watch_for_note(reader, row);
    return true;
}

/* Takes a row for which read_row would do nothing but add its values. */
static bool take_row(const void *context, const CsvRow *row, Buffer *out) {
    const Reader *reader = context;
    const CsvLayout *layout = &reader->layout;
    bool is_first_label = !reader->has_seen_label && !layout->is_all_text && has_label(row);
    if (is_first_label || (!reader->request.name && row->extent > layout->width) || !csv_layout_is_data(layout, row))
        return false;
    for (size_t column = layout->first; column < layout->end; column++)
        if (!csv_value_try(layout, reader->request, row, column, out))
            return false;
    return true;
}

static bool glance_at_row(const void *context, CsvSpan first, CsvSpan cell, Buffer *out) {
    const Reader *reader = context;
    return !csv_may_be_label(first) && csv_value_try_simple(&reader->layout, reader->request.kind, cell, out);
}

static void omit(Reader *reader, CsvOmission reason, const CsvRow *row) {
    CsvOmitted *omitted = &reader->table->omitted[reason];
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

static bool has_ambiguous_cell(const Reader *reader, const CsvRow *row) {
    const CsvLayout *layout = &reader->layout;
    for (size_t column = layout->first; column < layout->end && reader->request.kind; column++)
        if (csv_value_is_ambiguous(layout, row, column))
            return true;
    return false;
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
    if (csv_layout_skips(layout, row)) {
        skip_comment(reader, row);
        return true;
    }
    if (row->number <= layout->header.number)
        return true;
    if (!reader->has_survey) {
        reader->needs_survey = !csv_layout_is_data(layout, row);
        reader->has_guessed_mark |= has_ambiguous_cell(reader, row);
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
    *reader->table = (CsvTable){
        .data = reader->table->data, .columns = layout->end - layout->first, .header_doubt = layout->header_doubt};
    reader->size = 0;
    reader->has_seen_label = false;
    CsvSkimmer skimmer = {&layout->header, take_row, keep_rows, .column = layout->first};
    if (reader->request.name && reader->request.kind)
        skimmer.glance = glance_at_row;
    return csv_each_row(reader->file,
                        (CsvPass){layout->options->encoding, layout->separator, read_row, reader, .skimmer = &skimmer});
}

static bool read_once_or_twice(Reader *reader, Arena *arena) {
    CsvLayout *layout = &reader->layout;
    char *sampled_marks = arena_copy(arena, layout->decimal_marks, layout->header.count);
    bool ok = read_rows(reader);
    bool starts_again = ok ? reader->needs_survey : reader->has_guessed_mark && file_forgive(reader->file);
    if (!starts_again)
        return ok;
    layout->decimal_marks = sampled_marks;
    reader->has_survey = true;
    return csv_survey(reader->file, layout, &reader->survey) && read_rows(reader);
}

bool csv_read_table(File *file, const CsvOptions *options, CsvRequest request, CsvTable *table) {
    Arena arena = {0};
    Reader reader = {.file = file, .request = request, .table = table};
    bool ok = csv_find_layout(file, options, &arena, request, &reader.layout) && read_once_or_twice(&reader, &arena);
    buffer_release(&reader.values);
    arena_release(&arena);
    return ok;
}

bool csv_read_names(File *file, const CsvOptions *options, Arena *arena, CsvNames *names) {
    CsvLayout layout;
    if (!csv_find_layout(file, options, arena, (CsvRequest){0}, &layout))
        return false;
    for (size_t i = 0; i < layout.width; i++)
        LIST_PUSH(arena, names, csv_name_at(&layout.header, i));
    return true;
}
