/* Converting a cell with its column's decimal mark, settling that mark, and saying why a cell is no value. */
#include "core/formats/csv_value.h"

#include "core/formats/csv_names.h"
#include "core/formats/csv_text.h"

#include <math.h>
#include <string.h>

bool csv_value_is_ambiguous(const CsvLayout *layout, const CsvRow *row, size_t column) {
    const char *cell = csv_cell(row, column);
    return !layout->decimal_marks[column] && strpbrk(cell, ".,") && csv_number_readings(cell) == READS_DIFFERENTLY;
}

static bool store_number(const CsvOptions *options, const char *cell, char mark, const Kind *kind, void *element) {
    SimpleNumber simple;
    if (csv_number_scan(cell, strlen(cell), mark, &simple) &&
        (options->missing.count == 0 || !csv_is_missing(options, cell)) &&
        csv_number_store_simple(&simple, kind, element))
        return true;
    cell = csv_truth_as_number(cell);
    if (csv_is_missing(options, cell))
        return element_store_float(kind, element, NAN);
    PlainNumber number;
    return (mark || !strpbrk(cell, ".,")) && csv_number_read(cell, mark ? mark : '.', &number) &&
           csv_number_store(&number, kind, element);
}

bool csv_value_try(const CsvLayout *layout, CsvRequest request, const CsvRow *row, size_t column, Buffer *out) {
    const char *cell = csv_cell(row, column);
    if (!request.kind) {
        buffer_append(out, cell, strlen(cell) + 1);
        return csv_is_utf8(cell);
    }
    void *element = buffer_extend(out, request.kind->size);
    return store_number(layout->options, cell, layout->decimal_marks[column], request.kind, element);
}

bool csv_value_try_simple(const CsvLayout *layout, const Kind *kind, CsvSpan cell, Buffer *out) {
    SimpleNumber number;
    if (!csv_number_scan(cell.text, cell.length, layout->decimal_marks[layout->first], &number))
        return false;
    if (layout->options->missing.count > 0) {
        char text[SIMPLE_NUMBER_LENGTH + 1] = {0};
        if (csv_is_missing(layout->options, memcpy(text, cell.text, cell.length)))
            return false;
    }
    return csv_number_store_simple(&number, kind, buffer_extend(out, kind->size));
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

static bool fail_cell(File *file, const CsvLayout *layout, const CsvRow *row, size_t column, const char *complaint,
                      const char *detail) {
    const char *name = csv_name_at(&layout->header, column), *cell = csv_cell(row, column);
    if (!csv_is_utf8(cell))
        return file_fail(file, "row %zu, column \"%s\": the cell is not in UTF-8; " CSV_ENCODING_ADVICE, row->number,
                         name);
    return file_fail(file, "row %zu, column \"%s\": \"%.80s\" %s%s", row->number, name, cell, complaint, detail);
}

static const char *advise_on_text(const CsvLayout *layout, CsvRequest request, const CsvRow *row) {
    if (request.name)
        return "; if it stands for a missing value, list it in ~missing; for a column of text, use Csv.strings";
    if (layout->is_numbered && row->number == layout->header.number + 1 && layout->options->header == CSV_HEADER_UNSAID)
        return "; if this row is the header, give ~header:true";
    return "; if it stands for a missing value, list it in ~missing; a table with text is read a column at a time, "
           "by Csv.column and Csv.strings";
}

bool csv_value_read(File *file, CsvLayout *layout, CsvRequest request, const CsvRow *row, size_t column, Buffer *out) {
    const char *cell = csv_truth_as_number(csv_cell(row, column));
    char *mark = &layout->decimal_marks[column];
    if (request.kind && !*mark && !csv_is_missing(layout->options, cell)) {
        bool is_ambiguous = csv_value_is_ambiguous(layout, row, column);
        if (is_ambiguous)
            *mark = infer_decimal_mark(layout, cell);
        else
            *mark = csv_mark_shown(layout->options, cell);
        if (is_ambiguous && !*mark)
            return fail_cell(file, layout, row, column, "may have decimals or thousands; ",
                             "give the decimal mark, as ~decimal:'.' or ~decimal:','");
    }
    if (csv_value_try(layout, request, row, column, out))
        return true;
    if (!request.kind)
        return fail_cell(file, layout, row, column, "is not text", "");
    if (csv_is_missing(layout->options, cell))
        return fail_cell(file, layout, row, column, "is a missing value; read the column as Float64 to get nan there",
                         "");
    if (csv_number_read(cell, *mark == ',' ? ',' : '.', &(PlainNumber){0}))
        return fail_cell(file, layout, row, column, "does not fit ", request.kind->name);
    if (csv_number_readings(cell) == READS_NEVER)
        return fail_cell(file, layout, row, column, "is not a number", advise_on_text(layout, request, row));
    return fail_cell(file, layout, row, column, "is not a number, since the decimal mark here is a ",
                     *mark == ',' ? "comma" : "point");
}
