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

/* As parse_terminated_length. It takes seconds over a huge cell, so an interrupt is reported at once; the end must then
 * be found all the same, to skip the cell. */
static size_t find_cell_end(Console *console, bool *is_interrupted) {
    enum { LONG_INPUT = 1 << 20 };
    const Buffer *input = &console->input;
    if (input->length >= LONG_INPUT && !*is_interrupted) {
        Watch watch = session_watch(console->session);
        size_t length = parse_terminated_length(input->data, input->length, &watch);
        if (!watch_has_stopped(&watch))
            return length;
        *is_interrupted = watch.state == WATCH_INTERRUPTED;
        if (*is_interrupted) {
            Diag diag = {0};
            diag_interrupted(&diag, NO_SPAN);
            console_complain(&diag);
        }
    }
    return parse_terminated_length(buffer_text(input), input->length, NULL);
}

/* Reads until the input holds a whole cell, ends, or is too long, and returns the cell's length. */
static size_t await_cell(Console *console, bool *is_interrupted) {
    const Buffer *input = &console->input;
    size_t searched = 0;
    do {
        /* Only a new ;; is a reason to read the cell again from its start. */
        const char *text = buffer_text(input);
        bool may_end = memmem(text + searched, input->length - searched, ";;", 2);
        size_t length = may_end ? find_cell_end(console, is_interrupted) : 0;
        if (length > 0)
            return length;
        searched = input->length - (input->length > 0);
    } while (input->length <= MAX_PROGRAM_BYTES && console_read_more(console));
    return input->length;
}

/* Moves the next cell out of the input, which then starts where the program's own read_line should. */
static bool take_cell(Console *console, Buffer *cell, bool *is_interrupted) {
    const Buffer *input = &console->input;
    size_t length = await_cell(console, is_interrupted);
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
    for (bool is_interrupted = false; result != CELL_QUIT && take_cell(&console, &cell, &is_interrupted);
         is_interrupted = false) {
        if (cell.length > MAX_PROGRAM_BYTES) {
            fprintf(stderr, "isarek: the cell is too long: a cell has at most %d bytes\n", MAX_PROGRAM_BYTES);
            status = EXIT_USAGE;
            break;
        }
        result = is_interrupted ? CELL_INTERRUPTED : console_answer(&console, cell.data, cell.length);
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
