/* Whether a program reads its command line, decided before any of it runs.
 *
 * The answer comes from the tokens of the program and of every file that it may bring in, and so errs towards yes. */
#include "core/formats/file.h"
#include "core/session.h"
#include "core/session/search.h"
#include "core/syntax/lexer.h"

#include "core/base/map.h"

#include <stdlib.h>
#include <string.h>

typedef struct Scan {
    FileSearch search;
    Map seen;       /* the modules and files that have been met */
    NameList paths; /* the files to read, in turn */
} Scan;

static bool is_word(const Token *token, const char *word) {
    return token->kind != TOKEN_LITERAL && token->text && strcmp(token->text, word) == 0;
}

static bool is_new(Scan *scan, const char *name) {
    if (map_get(&scan->seen, name))
        return false;
    map_put(&scan->seen, arena_strdup(&scan->search.arena, name), scan);
    return true;
}

/* Notes the file or the folder that a token may stand for. */
static void follow(Scan *scan, const char *folder, const Token *previous, const Token *token) {
    Arena *arena = &scan->search.arena;
    const char *path = NULL;
    if (token->kind == TOKEN_CAPITAL && is_new(scan, token->text)) {
        path = search_module(&scan->search, arena, folder, token->text);
    } else if (token->kind == TOKEN_LITERAL && token->literal->kind == LITERAL_STRING) {
        const char *name = token->literal->text;
        if (is_word(previous, "directory"))
            search_add_directory(&scan->search, folder, name);
        else if (is_word(previous, "use") || is_word(previous, "mod_use"))
            path = search_file(&scan->search, arena, folder, arena_strdup(arena, name));
    }
    /* The same file under ever longer names, such as ./a.ml and ././a.ml, must be read once. */
    char *resolved = path ? realpath(path, NULL) : NULL;
    if (resolved && is_new(scan, resolved))
        LIST_PUSH(arena, &scan->paths, path);
    free(resolved);
}

/* A mistake in the text counts as yes, so that the mistake is what is reported. */
static bool scan_text(Scan *scan, const char *folder, const char *text, size_t length) {
    Source source = {.text = (char *)text, .length = length, .references = 1};
    Arena arena = {0};
    Diag diag = {0};
    Lexer lexer = {.arena = &arena, .source = &source, .diag = &diag};
    bool names_sys = false, is_found = false;
    Token previous = {0};
    for (Token token; !is_found && (token = lexer_next(&lexer)).kind != TOKEN_END; previous = token) {
        bool wants_module = is_word(&previous, "open") || is_word(&previous, "include") || is_word(&previous, "!") ||
                            is_word(&previous, "=");
        bool names_arg =
            (is_word(&token, "Arg") && wants_module) || (is_word(&previous, "Arg") && is_word(&token, "."));
        names_sys |= is_word(&token, "Sys");
        is_found = names_arg || (names_sys && is_word(&token, "argv")) || token.kind == TOKEN_ERROR;
        follow(scan, folder, &previous, &token);
    }
    diag_clear(&diag);
    arena_release(&arena);
    return is_found;
}

static bool scan_file(Scan *scan, const char *path) {
    File file = {.path = path};
    char *text = file_read_whole(&file, "a program", MAX_PROGRAM_BYTES);
    bool is_found = text && scan_text(scan, folder_of(&scan->search.arena, path), text, file.size);
    file_close(&file);
    free(text);
    return is_found;
}

bool program_reads_arguments(const Cell *program) {
    Scan scan = {0};
    if (program->is_file)
        search_set_program(&scan.search, program->name);
    const char *folder = program->is_file ? scan.search.program_folders.items[0] : NULL;
    bool is_found = scan_text(&scan, folder, program->text, program->length);
    for (size_t i = 0; !is_found && i < scan.paths.count; i++)
        is_found = scan_file(&scan, scan.paths.items[i]);
    map_release(&scan.seen);
    arena_release(&scan.search.arena);
    return is_found;
}
