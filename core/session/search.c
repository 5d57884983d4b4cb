/* Finds the files of #use, #mod_use and unbound modules. */
#include "core/session/search.h"

#include <ctype.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *absolute(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    return arena_strdup(arena, realpath(path, resolved) ? resolved : path);
}

const char *folder_of(Arena *arena, const char *path) {
    return absolute(arena, dirname(arena_strdup(arena, path)));
}

void search_set_program(FileSearch *search, const char *path) {
    Arena *arena = &search->arena;
    LIST_PUSH(arena, &search->program_folders, folder_of(arena, path));
    LIST_PUSH(arena, &search->program_folders, folder_of(arena, absolute(arena, path)));
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

void search_add_directory(FileSearch *search, const char *beside, const char *name) {
    Arena *arena = &search->arena;
    const char *path = beside && *name != '/' && !is_folder(name) ? arena_printf(arena, "%s/%s", beside, name) : name;
    LIST_PUSH(arena, &search->directories, absolute(arena, path));
}

/* NULL if the folder has no such file. Messages show the path, so it is made relative where that is simple. */
static const char *find_in(Arena *arena, const char *folder, const char *name) {
    if (!folder)
        return NULL;
    const char *path = arena_printf(arena, "%s/%s", folder, name);
    if (access(path, F_OK) != 0 || is_folder(path))
        return NULL;
    char working[PATH_MAX];
    size_t length = getcwd(working, sizeof working) ? strlen(working) : 0;
    return length > 0 && strncmp(path, working, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

const char *search_file(const FileSearch *search, Arena *arena, const char *beside, const char *name) {
    if (*name == '/' || access(name, F_OK) == 0)
        return name;
    const char *path = find_in(arena, beside, name);
    for (size_t i = search->directories.count; !path && i-- > 0;)
        path = find_in(arena, search->directories.items[i], name);
    return path ? path : name;
}

const char *search_include(const FileSearch *search, Arena *arena, const char *beside, const char *name) {
    const char *path = *name == '/' ? NULL : find_in(arena, beside, name);
    return path ? path : search_file(search, arena, beside, name);
}

static const char *find_module_in(Arena *arena, const char *folder, const char *module) {
    const char *path = find_in(arena, folder, arena_printf(arena, "%c%s.ml", tolower(*module), module + 1));
    return path ? path : find_in(arena, folder, arena_printf(arena, "%s.ml", module));
}

const char *search_module(const FileSearch *search, Arena *arena, const char *beside, const char *module) {
    if (search->program_folders.count == 0)
        return NULL;
    const char *path = find_module_in(arena, beside, module);
    for (size_t i = 0; !path && i < search->program_folders.count; i++)
        path = find_module_in(arena, search->program_folders.items[i], module);
    for (size_t i = search->directories.count; !path && i-- > 0;)
        path = find_module_in(arena, search->directories.items[i], module);
    return path;
}
