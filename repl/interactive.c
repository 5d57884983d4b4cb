/* The REPL at a terminal. */
#include "repl/commands.h"
#include "repl/console.h"
#include "repl/editor.h"

#include <stdio.h>
#include <stdlib.h>

int command_interactive(const Options *options) {
    Console console;
    if (!console_open(&console, options->device))
        return EXIT_USAGE;
    runtime_warm(session_runtime(console.session));
    puts("isarek " ISAREK_VERSION ": OCaml with GPU-style kernels. #help shows more, and Ctrl-D leaves.");
    Editor *editor = editor_create(console.session);
    Buffer cell = {0};
    CellResult result = CELL_DONE;
    while (result != CELL_QUIT && editor_read_cell(editor, &cell)) {
        result = console_answer(&console, cell.data, cell.length);
        console_end_line(&console);
    }
    int status = console_finish(&console, result == CELL_QUIT ? session_exit_status(console.session) : EXIT_SUCCESS);
    console_end_line(&console);
    buffer_release(&cell);
    editor_destroy(editor);
    console_close(&console);
    return status;
}
