/* Gathers libcsv's callbacks into rows. It is fed a line at a time, since it does not say how a row began, and since
 * a quote in a comment must not swallow the lines below. */
#include "core/formats/csv_rows.h"

#include "core/formats/csv_skim.h"
#include "core/formats/csv_text.h"

#include <csv.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_SIZE = 1 << 16,
    OPTIONS = CSV_REPALL_NL | CSV_EMPTY_IS_NULL,
    MAX_ROW_SIZE = 1 << 24,
    MAX_ROW_CELLS = 1 << 20
};

typedef struct Splitter {
    File *file;
    struct csv_parser parser;
    CsvPass pass;
    CsvSkim *skim; /* or NULL */
    Buffer text;   /* the cells of the unfinished row, each ended by a NUL */
    LIST(const char *) cells;
    size_t cell_count; /* in the text */
    size_t rows_ended;
    size_t lines_ended;       /* within the unfinished row */
    bool has_begun, has_hash; /* of the unfinished row */
    bool follows_return, is_stopped;
} Splitter;

CsvRow csv_row_copy(Arena *arena, const CsvRow *row) {
    CsvRow copy = *row;
    copy.cells = ARENA_ARRAY(arena, const char *, row->count);
    for (size_t i = 0; i < row->count; i++)
        copy.cells[i] = arena_strdup(arena, row->cells[i]);
    return copy;
}

/* Between spaces, neither an empty cell without quotes (NULL) nor the # that starts a comment is a cell. */
static bool is_padding(const Splitter *splitter, const char *bytes, size_t length) {
    bool is_first = splitter->text.length == 0;
    return splitter->pass.separator == ' ' &&
           (!bytes || (is_first && splitter->has_hash && length == 1 && *bytes == '#'));
}

static void on_cell(void *bytes, size_t length, void *context) {
    Splitter *splitter = context;
    if (is_padding(splitter, bytes, length))
        return;
    const unsigned char *start = bytes;
    for (; length > 0 && isspace(*start); length--)
        start++;
    while (length > 0 && isspace(start[length - 1]))
        length--;
    if (length > 0)
        buffer_append(&splitter->text, start, length);
    buffer_putc(&splitter->text, '\0');
    splitter->cell_count++;
}

static void visit_row(Splitter *splitter) {
    if (splitter->cell_count > MAX_ROW_CELLS) {
        file_fail(splitter->file, "row %zu has more than the limit of %d cells", splitter->rows_ended, MAX_ROW_CELLS);
        splitter->is_stopped = true;
        return;
    }
    CsvRow row = {.number = splitter->rows_ended, .has_hash = splitter->has_hash};
    splitter->cells.count = 0;
    const char *end = splitter->text.data + splitter->text.length;
    for (const char *cell = splitter->text.data; cell < end; cell += strlen(cell) + 1) {
        LIST_PUSH(NULL, &splitter->cells, cell);
        if (*cell)
            row.extent = splitter->cells.count;
    }
    row.cells = splitter->cells.items;
    row.count = splitter->cells.count;
    splitter->is_stopped = !splitter->pass.visit(splitter->pass.context, &row);
}

/* libcsv reports the two bytes of a CRLF one by one. */
static void on_row_end(int terminator, void *context) {
    Splitter *splitter = context;
    bool has_cells = splitter->text.length > 0;
    if (splitter->has_begun || has_cells || terminator != '\n' || !splitter->follows_return)
        splitter->rows_ended++;
    splitter->follows_return = terminator == '\r';
    if (has_cells && !splitter->is_stopped)
        visit_row(splitter);
    buffer_truncate(&splitter->text, 0);
    splitter->cell_count = splitter->lines_ended = 0;
    splitter->has_begun = splitter->has_hash = false;
}

/* A comment ends with its line. But a first row with commas may be a header, one of whose names has several lines. */
static bool ignores_open_quote(const Splitter *splitter) {
    return splitter->has_hash && (splitter->rows_ended > 0 || splitter->pass.separator != ',');
}

/* The text is a line with its ending, or the part of one that a chunk holds. */
static bool split_line(Splitter *splitter, const char *text, size_t length, bool is_ended) {
    struct csv_parser *parser = &splitter->parser;
    for (size_t i = 0; i < length - is_ended && !splitter->has_begun; i++) {
        splitter->has_begun = text[i] != ' ';
        splitter->has_hash = text[i] == '#';
    }
    if (csv_parse(parser, text, length, on_cell, on_row_end, splitter) != length)
        return file_fail(splitter->file, "row %zu: %s", splitter->rows_ended + 1, csv_strerror(csv_error(parser)));
    if (is_ended && ignores_open_quote(splitter)) {
        csv_fini(parser, on_cell, on_row_end, splitter);
        splitter->follows_return = text[length - 1] == '\r';
    }
    if (is_ended && splitter->has_begun && ++splitter->lines_ended == splitter->pass.max_row_lines)
        return file_fail(splitter->file, "row %zu has too many lines", splitter->rows_ended + 1);
    return splitter->text.length + csv_get_buffer_size(parser) <= MAX_ROW_SIZE ||
           file_fail(splitter->file,
                     "row %zu is longer than the limit of %d bytes; it may have a quote that is never closed",
                     splitter->rows_ended + 1, MAX_ROW_SIZE);
}

static bool may_skim(const Splitter *splitter) {
    return splitter->skim && !splitter->has_begun && !splitter->is_stopped &&
           splitter->rows_ended >= splitter->skim->skimmer->header->number;
}

/* Skimming is tried once in each piece, so a file that has few ordinary rows loses little by the attempts. */
static bool split_text(void *context, char *text, size_t length, uint64_t *next) {
    Splitter *splitter = context;
    bool has_skimmed = false;
    for (size_t start = 0, i = 0; i < length && !splitter->is_stopped;) {
        if (text[i] == '\t' && splitter->pass.separator == ' ')
            text[i] = ' ';
        char byte = text[i++];
        bool is_ended = byte == '\n' || byte == '\r';
        if (!is_ended && i < length)
            continue;
        if (!split_line(splitter, text + start, i - start, is_ended))
            return false;
        if (byte == '\n' && !has_skimmed && may_skim(splitter)) {
            uint64_t before = *next - (length - i), place = before;
            splitter->is_stopped = !csv_skim(splitter->skim, &place, &splitter->rows_ended);
            has_skimmed = true;
            i += place - before;
            *next = MAX(*next, place);
        }
        start = i;
    }
    return !splitter->is_stopped;
}

bool csv_each_row(File *file, CsvPass pass) {
    Splitter splitter = {.file = file, .pass = pass};
    CsvSkim skim = {.file = file, .separator = pass.separator, .skimmer = pass.skimmer, .context = pass.context};
    if (pass.skimmer && !pass.encoding)
        splitter.skim = &skim;
    struct csv_parser *parser = &splitter.parser;
    csv_init(parser, OPTIONS);
    csv_set_delim(parser, (unsigned char)pass.separator);
    csv_set_blk_size(parser, BLOCK_SIZE);
    if (csv_each_text(file, pass.encoding, split_text, &splitter) && !splitter.is_stopped) {
        /* Strict only here: a stray quote as in 5" nail is harmless, but one left open has swallowed rows. */
        if (!ignores_open_quote(&splitter))
            csv_set_opts(parser, OPTIONS | CSV_STRICT | CSV_STRICT_FINI);
        if (csv_fini(parser, on_cell, on_row_end, &splitter) != 0)
            file_fail(file, "row %zu has a quote that is never closed", splitter.rows_ended + 1);
    }
    csv_free(parser);
    csv_skim_release(&skim);
    buffer_release(&splitter.text);
    free(splitter.cells.items);
    return file->failure == FILE_OK;
}
