/* The session's state, shared by the files of core/session and by nothing else. */
#pragma once

#include "core/session.h"
#include "core/session/search.h"
#include "core/types/checker.h"
#include "core/vm/control.h"

#include <sys/types.h>

/* A file that is being run. */
typedef struct OpenFile {
    const struct OpenFile *outer; /* the one that brought it in, or NULL */
    const char *path, *folder;
    dev_t device;
    ino_t inode;
} OpenFile;

typedef struct LoadedFile {
    char *key;
    Buffer text;
    bool is_provided;
} LoadedFile;

struct Session {
    Sink *sink;
    Interrupt interrupt;
    Runtime *runtime;
    Checker *checker;
    Vm *vm;
    Arena library_arena; /* the syntax and code of the modules loaded so far */
    LIST(Source *) library_sources;
    FileSearch search;
    LIST(LoadedFile) loaded_files;
    const OpenFile *file;   /* the innermost, or NULL */
    int use_depth;          /* of #use inside #use */
    bool is_timing;         /* of each cell, after a bare #time */
    bool hides_definitions; /* after #echo off, only expressions are answered */
    int exit_status;
};

/* A cell while it runs. Its memory belongs to `owner`, a heap object that the cell's functions keep alive. */
typedef struct Evaluation {
    Session *session;
    Arena *arena;
    Value owner;
    bool echo;
    bool is_last; /* no phrase follows the running one, in this cell or in any that uses it */
    Diag *diag;
} Evaluation;

/* evaluate.c */

/* `is_last` is false for a file whose #use has more phrases after it. */
CellResult evaluate_cell(Session *session, const Cell *cell, bool is_last, Diag *diag);
CellResult evaluate_phrase(const Evaluation *evaluation, Item *item);

/* loader.c */

ModuleLoader loader_of(Session *session);
void loader_release(Session *session);

/* source_files.c. Each span is of the place that asks for the file. */

/* Makes it the session's innermost file, until the caller puts back the outer one. */
void enter_file(Session *session, Arena *arena, const char *path);
/* That of the innermost file, or NULL. */
const char *current_folder(const Session *session);
/* Finds a file and runs it: as the contents of a module, unless that is NULL. */
CellResult use_file(const Evaluation *evaluation, const char *name, const char *module, Span span);
/* "Geom" for lib/geom.ml. NULL if no module can have the file's name. */
const char *module_of_path(Arena *arena, const char *path);
/* Whether a file would define the module. The context is the session. */
bool has_module_file(void *context, const char *module);
/* Runs that file, which sees nothing that the program has defined. */
CellResult load_module_file(const Evaluation *evaluation, const char *module, Span span);
/* Likewise for a file that is named, unless the module has been loaded. It is first looked for beside the current one.
 */
CellResult include_module_file(const Evaluation *evaluation, const char *name, const char *module, Span span);

/* loaded_files.c. The name is that of a file or a module, as the innermost file gives it. */

void loaded_files_note(Session *session, Arena *arena, const char *name, const Cell *file);
/* If it was provided, fills in the file's path and text. */
bool loaded_files_recall(const Session *session, Arena *arena, const char *name, Cell *file);
void loaded_files_release(Session *session);

/* directives.c */

CellResult directive_run(const Evaluation *evaluation, const Item *item);
/* Each name in turn, without its #, then NULL. */
const char *directive_name_at(size_t index);
bool directive_describe(const char *name, Buffer *out);
void report_time_since(Session *session, double start);

/* assist.c: a name of the host's or of kernel code's. */

bool describe_name(Session *session, const char *name, Buffer *out);

/* file_names.c */

/* Whether the cursor is inside a string, and if so where that string's contents start. */
bool find_open_string(const char *text, size_t cursor, size_t *contents);
/* As session_complete, unsorted. A folder's name ends in a slash. */
NameList complete_file_name(Arena *arena, const char *text, size_t contents, size_t cursor, size_t *start);
