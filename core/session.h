/* A session: the bindings, vectors and devices of one user, as the front ends see them.
 *
 * One thread makes all these calls but session_interrupt. */
#pragma once

#include "core/base/watch.h"
#include "core/runtime/runtime.h"
#include "core/syntax/parser.h"

typedef struct Session Session;

/* With ISAREK_GC_STRESS=1 in the environment, it collects at every allocation. */
Session *session_create(const Backend *const *backends, Sink *sink);
/* Rather than wait for a compilation that an interrupt abandoned, it leaves the session's memory to the process's end,
 * and gives false. */
bool session_destroy(Session *session);
struct Vm *session_vm(Session *session);
Runtime *session_runtime(Session *session);
/* Selects the device that runtime_find_device finds; a NULL query leaves the default. False means diag says why. */
bool session_select_device(Session *session, const char *query, Diag *diag);

/* The most text that a front end or #use reads as one cell. */
enum { MAX_PROGRAM_BYTES = 64 << 20 };

typedef struct Cell {
    const char *name; /* "main.ml" or "cell 3"; may be empty */
    const char *text;
    size_t length;
    bool echo;          /* answer each phrase as OCaml's toplevel does */
    bool is_file;       /* the name is its path, and the files and modules that it names may be beside it */
    const char *module; /* the module that its phrases make up, or NULL */
} Cell;

/* What Sys.argv is to hold, which is otherwise "isarek" alone. The words are borrowed, and end in NULL. */
void session_set_arguments(Session *session, const char *const *words);
/* Whether the program, or a file that it may bring in, names Sys.argv or Arg. */
bool program_reads_arguments(const Cell *program);

/* Each file that a program has brought in, with a key that says how it was asked for. Another session that is provided
 * with them runs the same program without the files. */
typedef void FileVisitor(void *context, const char *key, const char *text, size_t length);
void session_each_loaded_file(const Session *session, FileVisitor *visit, void *context);
void session_provide_file(Session *session, const char *key, const char *text, size_t length);

typedef enum CellResult {
    CELL_DONE,
    CELL_FAILED,      /* diag says why; its title names the exception or the kind of error */
    CELL_INTERRUPTED, /* diag says where */
    CELL_QUIT,        /* #quit or exit */
} CellResult;

/* Parses the cell whole, then checks and runs its phrases in order. Those before a failure keep their effect.
 * Output is flushed before it returns. An interrupt that came before the call is forgotten; one that comes during a
 * phrase stops the cell, if only when that phrase has ended. */
CellResult session_evaluate(Session *session, const Cell *cell, Diag *diag);
/* For a program that ends: calls what at_exit was given, as a cell would. After a failure, another call goes on with
 * the rest. */
CellResult session_finish(Session *session, Diag *diag);
/* For a panel that the sink has kept: calls its function again, as a cell would. */
CellResult session_run_panel(Session *session, Panel *panel, Diag *diag);
void session_release_panel(Session *session, Panel *panel);
/* After a call of the VM that no cell has made, with the Value that it gave. */
CellResult session_conclude_call(Session *session, uint64_t value, Diag *diag);
/* What `exit` was given, after CELL_QUIT. */
int session_exit_status(const Session *session);

/* Stops the running cell soon. Safe in a signal handler and from any thread. */
void session_interrupt(Session *session);
/* For a front end's own long work on a cell, before it is evaluated. Any earlier interrupt is forgotten. */
Watch session_watch(Session *session);
/* For a sink that waits: whether the running cell has been told to stop. */
bool session_is_interrupted(const Session *session);

/* The words, or in a string the file names, that could replace text[*start, cursor). Positions count bytes. */
NameList session_complete(Session *session, Arena *arena, const char *text, size_t cursor, size_t *start);
/* For a list of those words, where `start` is as session_complete gave it: the word's type, or what else it is, such as
 * "module" or "file". It is "" where that is not known. */
const char *session_completion_type(Session *session, Arena *arena, const char *text, size_t start, const char *word);
/* Appends the type and documentation of the name at the cursor or, if that has none, of the function that is being
 * applied there. */
bool session_inspect(Session *session, const char *text, size_t cursor, Buffer *out);
