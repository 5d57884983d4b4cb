/* Completion of a file's name inside a string. */
#include "core/session/state.h"
#include "core/syntax/lexer.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_FILE_NAMES = 10000 };

bool find_open_string(const char *text, size_t cursor, size_t *contents) {
    Source source = {.text = (char *)text, .length = cursor, .references = 1};
    Arena arena = {0};
    Diag diag = {0};
    Lexer lexer = {.arena = &arena, .source = &source, .diag = &diag};
    Token token;
    do
        token = lexer_next(&lexer);
    while (token.kind != TOKEN_END && !lexer.is_unfinished);
    diag_clear(&diag);
    arena_release(&arena);
    *contents = token.span.start + 1;
    return lexer.is_unfinished && token.span.start < cursor && text[token.span.start] == '"';
}

/* One that would need an escape is left out, and so is a hidden one until its dot is typed. */
static bool is_offered(const char *name, const char *typed) {
    if (strncmp(name, typed, strlen(typed)) != 0 || (name[0] == '.' && typed[0] != '.') || strcmp(name, ".") == 0)
        return false;
    for (; *name; name++)
        if ((unsigned char)*name < ' ' || *name == '"' || *name == '\\')
            return false;
    return true;
}

NameList complete_file_name(Arena *arena, const char *text, size_t contents, size_t cursor, size_t *start) {
    const char *slash = memrchr(text + contents, '/', cursor - contents);
    *start = slash ? (size_t)(slash - text) + 1 : contents;
    const char *typed = arena_strndup(arena, text + *start, cursor - *start);
    NameList names = {0};
    DIR *folder = opendir(slash ? arena_strndup(arena, text + contents, *start - contents) : ".");
    if (!folder)
        return names;
    for (const struct dirent *entry; names.count < MAX_FILE_NAMES && (entry = readdir(folder));) {
        if (!is_offered(entry->d_name, typed))
            continue;
        struct stat status;
        bool is_folder = fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode);
        LIST_PUSH(arena, &names, arena_printf(arena, "%s%s", entry->d_name, is_folder ? "/" : ""));
    }
    closedir(folder);
    return names;
}
