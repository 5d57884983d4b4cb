/* Gathers libcsv's callbacks into rows. */
#include "core/formats/csv_rows.h"

#include <csv.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_SIZE = 1 << 16, MAX_ROW_SIZE = 1 << 24 };

typedef struct Splitter {
    CsvVisitor *visit;
    void *context;
    Buffer text; /* the cells of the unfinished row, each ended by a NUL */
    LIST(const char *) cells;
    size_t rows_ended;
    bool follows_return, is_stopped;
} Splitter;

CsvRow csv_row_copy(Arena *arena, const CsvRow *row) {
    CsvRow copy = *row;
    copy.cells = ARENA_ARRAY(arena, const char *, row->count);
    for (size_t i = 0; i < row->count; i++)
        copy.cells[i] = arena_strdup(arena, row->cells[i]);
    return copy;
}

static void on_cell(void *bytes, size_t length, void *context) {
    Splitter *splitter = context;
    const unsigned char *start = bytes;
    for (; length > 0 && isspace(*start); length--)
        start++;
    while (length > 0 && isspace(start[length - 1]))
        length--;
    if (length > 0)
        buffer_append(&splitter->text, start, length);
    buffer_putc(&splitter->text, '\0');
}

static void visit_row(Splitter *splitter) {
    CsvRow row = {.number = splitter->rows_ended};
    splitter->cells.count = 0;
    const char *end = splitter->text.data + splitter->text.length;
    for (const char *cell = splitter->text.data; cell < end; cell += strlen(cell) + 1) {
        LIST_PUSH(NULL, &splitter->cells, cell);
        if (*cell)
            row.extent = splitter->cells.count;
    }
    row.cells = splitter->cells.items;
    row.count = splitter->cells.count;
    splitter->is_stopped = !splitter->visit(splitter->context, &row);
}

/* libcsv reports the two bytes of a CRLF one by one. */
static void on_row_end(int terminator, void *context) {
    Splitter *splitter = context;
    bool has_cells = splitter->text.length > 0;
    if (has_cells || terminator != '\n' || !splitter->follows_return)
        splitter->rows_ended++;
    splitter->follows_return = terminator == '\r';
    if (has_cells && !splitter->is_stopped)
        visit_row(splitter);
    buffer_truncate(&splitter->text, 0);
}

static bool check_text(File *file, const char *bytes, size_t length) {
    return !memchr(bytes, '\0', length) ||
           file_fail(file, "not a CSV file, but binary data or UTF-16 text; save it as CSV in UTF-8");
}

static bool split_chunk(File *file, struct csv_parser *parser, Splitter *splitter, const char *bytes, size_t length) {
    if (csv_parse(parser, bytes, length, on_cell, on_row_end, splitter) != length)
        return file_fail(file, "row %zu: %s", splitter->rows_ended + 1, csv_strerror(csv_error(parser)));
    return splitter->text.length + csv_get_buffer_size(parser) <= MAX_ROW_SIZE ||
           file_fail(file, "row %zu is longer than the limit of %d bytes; it may have a quote that is never closed",
                     splitter->rows_ended + 1, MAX_ROW_SIZE);
}

static bool split_file(File *file, struct csv_parser *parser, Splitter *splitter) {
    char chunk[CHUNK_SIZE];
    if (fseek(file->stream, 0, SEEK_SET) != 0)
        return file_fail_from_errno(file);
    for (size_t done = 0; done < file->size && !splitter->is_stopped; done += sizeof chunk) {
        size_t length = MIN(file->size - done, sizeof chunk);
        if (!file_advance(file, done, file->size) || !file_read(file, chunk, length))
            return false;
        size_t skipped = done == 0 ? byte_order_mark_length(chunk, length) : 0;
        if (!check_text(file, chunk, length) || !split_chunk(file, parser, splitter, chunk + skipped, length - skipped))
            return false;
    }
    return true;
}

bool csv_each_row(File *file, char separator, CsvVisitor *visit, void *context) {
    Splitter splitter = {.visit = visit, .context = context};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, CHUNK_SIZE);
    if (split_file(file, &parser, &splitter) && !splitter.is_stopped) {
        /* Strict only here: a stray quote as in 5" nail is harmless, but one left open has swallowed rows. */
        csv_set_opts(&parser, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
        if (csv_fini(&parser, on_cell, on_row_end, &splitter) != 0)
            file_fail(file, "row %zu has a quote that is never closed", splitter.rows_ended + 1);
    }
    csv_free(&parser);
    buffer_release(&splitter.text);
    free(splitter.cells.items);
    return file->failure == FILE_OK;
}
