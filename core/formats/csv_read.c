/* Reads one column of a CSV file whose layout is known. A cell is never guessed at: it is a number, or a failure. */
#include "core/formats/csv.h"

#include "core/formats/csv_layout.h"
#include "core/formats/csv_number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct Reader {
    File *file;
    CsvLayout layout;
    CsvColumn *column;
    size_t capacity;
    CsvRow held; /* labelled as totals, and read only if another row follows; else its number is 0 */
    Arena held_arena;
} Reader;

static bool fail_cell(Reader *reader, const CsvRow *row, const char *complaint, const char *detail) {
    const CsvLayout *layout = &reader->layout;
    return file_fail(reader->file, "row %zu, column \"%s\": \"%.80s\" %s%s", row->number,
                     layout->header.cells[layout->column], row->cells[layout->column], complaint, detail);
}

/* The first cell that needs a decimal mark settles it. 1,234 does so only with the mark that is usual beside the
 * file's separator. */
static bool settle_decimal_mark(Reader *reader, const CsvRow *row) {
    CsvLayout *layout = &reader->layout;
    const char *cell = row->cells[layout->column];
    char usual = layout->separator == ';' ? ',' : '.';
    switch (csv_number_readings(cell)) {
    case READS_WITH_POINT: layout->decimal_mark = '.'; return true;
    case READS_WITH_COMMA: layout->decimal_mark = ','; return true;
    case READS_DIFFERENTLY:
        layout->decimal_mark = usual;
        return strchr(cell, usual) || fail_cell(reader, row, "may have decimals or thousands; ",
                                                "give the decimal mark, as ~decimal:'.' or ~decimal:','");
    default: return true;
    }
}

static bool read_cell(Reader *reader, const CsvRow *row, void *element) {
    const Kind *kind = reader->column->kind;
    const char *cell = row->cells[reader->layout.column];
    if (!*cell)
        return element_store_float(kind, element, NAN) ||
               fail_cell(reader, row, "is empty; read the column as Float64 to get nan there", "");
    if (!reader->layout.decimal_mark && strpbrk(cell, ".,") && !settle_decimal_mark(reader, row))
        return false;

    char mark = reader->layout.decimal_mark == ',' ? ',' : '.';
    PlainNumber number;
    if (csv_number_read(cell, mark, &number))
        return csv_number_store(&number, kind, element) || fail_cell(reader, row, "does not fit ", kind->name);
    if (csv_number_readings(cell) == READS_NEVER)
        return fail_cell(reader, row, "is not a number", "");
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

static bool check_width(Reader *reader, const CsvRow *row) {
    const CsvRow *header = &reader->layout.header;
    if (row->extent > header->count)
        return file_fail(reader->file,
                         "row %zu has %zu cells but the header has %zu; a cell that holds a '%c' needs quotes",
                         row->number, row->extent, header->count, reader->layout.separator);
    if (row->count <= reader->layout.column)
        return file_fail(reader->file, "row %zu ends before column \"%s\": it has %zu of the header's %zu cells",
                         row->number, header->cells[reader->layout.column], row->count, header->extent);
    return true;
}

static bool is_totals(const CsvRow *row) {
    static const char *const labels[] = {"total", "total:", "totals", "grand total", "sum"};
    size_t first = 0;
    while (first + 1 < row->extent && !*row->cells[first])
        first++;
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (strcasecmp(row->cells[first], labels[i]) == 0)
            return true;
    return false;
}

static bool add_row(Reader *reader, const CsvRow *row) {
    CsvColumn *column = reader->column;
    return check_width(reader, row) && make_room(reader) &&
           read_cell(reader, row, column->data + column->length++ * column->kind->size);
}

static bool add_held_row(Reader *reader) {
    bool ok = add_row(reader, &reader->held);
    reader->held.number = 0;
    arena_release(&reader->held_arena);
    return ok;
}

static bool read_row(void *context, const CsvRow *row) {
    Reader *reader = context;
    /* A file of one column tells an empty cell from an empty row by writing it as "". */
    bool is_lone_cell = row->count == 1 && reader->layout.header.count == 1;
    if (row->number <= reader->layout.header.number || (row->extent == 0 && !is_lone_cell))
        return true;
    if (reader->held.number && !add_held_row(reader))
        return false;
    if (reader->column->length == 0 || !is_totals(row))
        return add_row(reader, row);
    reader->held = csv_row_copy(&reader->held_arena, row);
    return true;
}

bool csv_read_column(File *file, CsvColumn *column) {
    Arena arena = {0};
    Reader reader = {.file = file, .column = column};
    bool ok = csv_find_layout(file, &arena, column->name, &reader.layout);
    if (column->decimal_mark)
        reader.layout.decimal_mark = column->decimal_mark;
    ok = ok && csv_each_row(file, reader.layout.separator, read_row, &reader);
    column->totals_row = reader.held.number;
    arena_release(&reader.held_arena);
    arena_release(&arena);
    return ok;
}

bool csv_read_names(File *file, Arena *arena, CsvNames *names) {
    CsvLayout layout;
    if (!csv_find_layout(file, arena, NULL, &layout))
        return false;
    for (size_t i = 0; i < layout.header.extent; i++)
        LIST_PUSH(arena, names, layout.header.cells[i]);
    return true;
}
