/* Running the files that a program brings in: by #use, by #mod_use, or by naming a module that is beside it. */
#include "core/formats/file.h"
#include "core/session/state.h"
#include "core/syntax/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { DEEPEST_USE = 32 };

const char *current_folder(const Session *session) {
    return session->file ? session->file->folder : NULL;
}

void enter_file(Session *session, Arena *arena, const char *path) {
    struct stat status = {0};
    (void)stat(path, &status);
    OpenFile file = {session->file, path, folder_of(arena, path), status.st_dev, status.st_ino};
    session->file = arena_copy(arena, &file, sizeof file);
}

/* The files from `first` to `last`, each of which has brought in the next. */
static void list_chain(const OpenFile *first, const OpenFile *last, Buffer *out) {
    if (last != first)
        list_chain(first, last->outer, out);
    buffer_printf(out, "%s -> ", last->path);
}

/* False means that the file is being run already, and the evaluation's diag says so. */
static bool check_no_cycle(const Evaluation *evaluation, const char *path, Span span) {
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    const OpenFile *innermost = evaluation->session->file, *same = innermost;
    while (same && (same->device != status.st_dev || same->inode != status.st_ino))
        same = same->outer;
    if (!same)
        return true;
    Buffer chain = {0};
    list_chain(same, innermost, &chain);
    diag_error(evaluation->diag, span, "these files need each other in a cycle: %s%s", buffer_text(&chain), path);
    if (same == innermost)
        diag_hint(evaluation->diag, "a file names its own definitions without its module");
    else
        diag_hint(evaluation->diag, "move what they share to a file of its own");
    buffer_release(&chain);
    return false;
}

/* Reads the text of a cell whose name is its path, and evaluates it. `span` is where the file was asked for, by `name`.
 */
static CellResult run_file(const Evaluation *evaluation, const char *name, Cell cell, bool is_last, Span span) {
    Session *session = evaluation->session;
    cell.is_file = true;
    if (loaded_files_recall(session, evaluation->arena, name, &cell))
        return evaluate_cell(session, &cell, is_last, evaluation->diag);
    if (cell.module && !check_no_cycle(evaluation, cell.name, span))
        return CELL_FAILED;
    File file = {.path = cell.name, .interrupt = &session->interrupt};
    char *text = file_read_whole(&file, "a program", MAX_PROGRAM_BYTES);
    cell.text = text;
    cell.length = file.size;
    if (text)
        loaded_files_note(session, evaluation->arena, name, &cell);
    else
        diag_error(evaluation->diag, span, "cannot read %s: %s", cell.name, buffer_text(&file.cause));
    file_close(&file);
    CellResult result = text ? evaluate_cell(session, &cell, is_last, evaluation->diag) : CELL_FAILED;
    free(text);
    return result;
}

CellResult use_file(const Evaluation *evaluation, const char *name, const char *module, Span span) {
    Session *session = evaluation->session;
    if (session->use_depth == DEEPEST_USE) {
        diag_error(evaluation->diag, span, "#use is nested more than %d deep", DEEPEST_USE);
        diag_hint(evaluation->diag, "%s may be using itself", name);
        return CELL_FAILED;
    }
    const char *path = search_file(&session->search, evaluation->arena, current_folder(session), name);
    session->use_depth++;
    Cell cell = {.name = path, .echo = evaluation->echo, .module = module};
    CellResult result = run_file(evaluation, name, cell, evaluation->is_last, span);
    session->use_depth--;
    return result;
}

const char *module_of_path(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/'), *base = slash ? slash + 1 : path;
    char *name = arena_strndup(arena, base, strcspn(base, "."));
    for (const char *letter = name; *letter; letter++)
        if (!is_word_byte((unsigned char)*letter))
            return NULL;
    *name = (char)toupper((unsigned char)*name);
    return isupper((unsigned char)*name) ? name : NULL;
}

bool has_module_file(void *context, const char *module) {
    const Session *session = context;
    Arena scratch = {0};
    bool has_file = loaded_files_recall(session, &scratch, module, &(Cell){0}) ||
                    search_module(&session->search, &scratch, current_folder(session), module) != NULL;
    arena_release(&scratch);
    return has_file;
}

static CellResult run_module_file(const Evaluation *evaluation, const char *path, const char *module, Span span) {
    Session *session = evaluation->session;
    checker_begin_file(session->checker);
    CellResult result = run_file(evaluation, module, (Cell){.name = path, .module = module}, false, span);
    checker_end_file(session->checker, module);
    return result;
}

CellResult load_module_file(const Evaluation *evaluation, const char *module, Span span) {
    Session *session = evaluation->session;
    const char *path = search_module(&session->search, evaluation->arena, current_folder(session), module);
    return run_module_file(evaluation, path ? path : module, module, span);
}

CellResult include_module_file(const Evaluation *evaluation, const char *name, const char *module, Span span) {
    Session *session = evaluation->session;
    if (checker_has_file(session->checker, module))
        return CELL_DONE;
    const char *path = search_include(&session->search, evaluation->arena, current_folder(session), name);
    return run_module_file(evaluation, path, module, span);
}
