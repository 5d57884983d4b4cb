/* The REPL without a terminal: each text up to a ;; is a cell, answered as soon as it has been read. */
#include "repl/commands.h"
#include "repl/console.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The length of the blank lines at the start of the text, the first `limit` of them at most. */
static size_t blank_lines_length(const char *text, size_t limit) {
    size_t length = 0;
    for (size_t lines = 0; lines < limit; lines++) {
        size_t end = length + strspn(text + length, " \t\r");
        if (text[end] != '\n')
            break;
        length = end + 1;
    }
    return length;
}

/* Reads until the input holds a whole cell, ends, or is too long, and returns the cell's length. */
static size_t await_cell(Console *console) {
    const Buffer *input = &console->input;
    size_t searched = 0;
    do {
        /* Only a new ;; is a reason to read the cell again from its start. */
        const char *text = buffer_text(input);
        bool may_end = memmem(text + searched, input->length - searched, ";;", 2);
        size_t length = may_end ? parse_terminated_length(text, input->length) : 0;
        if (length > 0)
            return length;
        searched = input->length - (input->length > 0);
    } while (input->length <= MAX_PROGRAM_BYTES && console_read_more(console));
    return input->length;
}

/* Moves the next cell out of the input, which then starts where the program's own read_line should. */
static bool take_cell(Console *console, Buffer *cell) {
    const Buffer *input = &console->input;
    size_t length = await_cell(console);
    const char *text = buffer_text(input);
    size_t start = blank_lines_length(text, SIZE_MAX);
    buffer_truncate(cell, 0);
    buffer_append(cell, text + start, length - start);
    console_drop_input(console, length + blank_lines_length(text + length, 1));
    return cell->length > 0;
}

int command_piped(const Options *options) {
    Console console;
    if (!console_open(&console, options->device))
        return EXIT_USAGE;
    int status = EXIT_SUCCESS;
    Buffer cell = {0};
    CellResult result = CELL_DONE;
    while (result != CELL_QUIT && take_cell(&console, &cell)) {
        if (cell.length > MAX_PROGRAM_BYTES) {
            fprintf(stderr, "isarek: the cell is too long: a cell has at most %d bytes\n", MAX_PROGRAM_BYTES);
            status = EXIT_USAGE;
            break;
        }
        result = console_answer(&console, cell.data, cell.length);
        if (result == CELL_FAILED || result == CELL_INTERRUPTED)
            status = EXIT_FAILURE;
    }
    if (result == CELL_QUIT && session_exit_status(console.session) != EXIT_SUCCESS)
        status = session_exit_status(console.session);
    status = console_finish(&console, status);
    buffer_release(&cell);
    console_close(&console);
    return status;
}
