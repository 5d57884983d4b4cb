/* The files that a program has brought in, kept so that it can be run again where they are not.
 *
 * A key is three lines: the file that asked, the name that it gave, and the path that was found. */
#include "core/session/state.h"

#include <stdlib.h>
#include <string.h>

static const char *question(const Session *session, Arena *arena, const char *name) {
    return arena_printf(arena, "%s\n%s\n", session->file ? session->file->path : "", name);
}

static void keep(Session *session, const char *key, const char *text, size_t length, bool is_provided) {
    LoadedFile *file = session->loaded_files.items;
    while (file < session->loaded_files.items + session->loaded_files.count && strcmp(file->key, key) != 0)
        file++;
    if (file == session->loaded_files.items + session->loaded_files.count) {
        LIST_PUSH(NULL, &session->loaded_files, (LoadedFile){.key = memory_strdup(key)});
        file = &session->loaded_files.items[session->loaded_files.count - 1];
    }
    buffer_truncate(&file->text, 0);
    buffer_append(&file->text, text, length);
    file->is_provided = is_provided;
}

void loaded_files_note(Session *session, Arena *arena, const char *name, const Cell *file) {
    keep(session, arena_printf(arena, "%s%s", question(session, arena, name), file->name), file->text, file->length,
         false);
}

bool loaded_files_recall(const Session *session, Arena *arena, const char *name, Cell *file) {
    const char *asked = question(session, arena, name);
    for (size_t i = 0; i < session->loaded_files.count; i++) {
        const LoadedFile *known = &session->loaded_files.items[i];
        if (!known->is_provided || strncmp(known->key, asked, strlen(asked)) != 0)
            continue;
        file->name = known->key + strlen(asked);
        file->text = buffer_text(&known->text);
        file->length = known->text.length;
        return true;
    }
    return false;
}

void loaded_files_release(Session *session) {
    for (size_t i = 0; i < session->loaded_files.count; i++) {
        free(session->loaded_files.items[i].key);
        buffer_release(&session->loaded_files.items[i].text);
    }
    free(session->loaded_files.items);
}

void session_provide_file(Session *session, const char *key, const char *text, size_t length) {
    keep(session, key, text, length, true);
}

void session_each_loaded_file(const Session *session, FileVisitor *visit, void *context) {
    for (size_t i = 0; i < session->loaded_files.count; i++) {
        const LoadedFile *file = &session->loaded_files.items[i];
        visit(context, file->key, buffer_text(&file->text), file->text.length);
    }
}
