/* A session whose sink is the standard streams. Ctrl-C interrupts the console that was opened last. */
#pragma once

#include "core/base/progress.h"
#include "core/session.h"
#include "repl/pictures.h"

typedef struct Console {
    Sink sink; /* first, so that the sink's functions find the console */
    Session *session;
    bool out_is_terminal, err_is_terminal;
    bool ends_on_closed_pipe; /* quietly, as a filter does under `| head`; a REPL raises Sys_error instead */
    bool is_mid_line;         /* stdout's last byte was no newline */
    Progress progress;
    bool progress_is_drawn;
    Pictures pictures;
    Buffer input; /* read from stdin and not yet used */
    int cell_count;
} Console;

/* `device` may be NULL, for the default. False after reporting that there is no such device. */
bool console_open(Console *console, const char *device);
void console_close(Console *console);

/* Reports a failure on stderr. */
CellResult console_evaluate(Console *console, const Cell *cell);
/* The same for the next numbered cell, with its answers echoed. */
CellResult console_answer(Console *console, const char *text, size_t length);
/* Calls what at_exit was given. Gives the status to leave with: `status`, unless one of those fails or calls exit. */
int console_finish(Console *console, int status);
/* Ends the line that the program's output left open, if any. */
void console_end_line(Console *console);

/* Waits for stdin and adds to `input`. False at its end. */
bool console_read_more(Console *console);
void console_drop_input(Console *console, size_t length);

/* Reports an error that belongs to no cell on stderr, and clears it. */
void console_complain(Diag *diag);
