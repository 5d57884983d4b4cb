/* The file is a heading and then a line for each cell. Each REPL appends its own, under a lock. */
#include "repl/history_file.h"

#include "core/formats/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Opens the file for appending, and locks it until it is closed. -1 if it cannot be opened. */
static int open_locked(const char *path, int flags, struct stat *status) {
    for (;;) {
        int descriptor = open(path, flags | O_WRONLY | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
        if (descriptor < 0)
            return -1;
        (void)flock(descriptor, LOCK_EX); /* some network file systems have no locks */
        struct stat named;
        /* Whoever held the lock may have put a shorter file in this one's place. */
        if (fstat(descriptor, status) != 0 || stat(path, &named) != 0 || named.st_ino == status->st_ino)
            return descriptor;
        close(descriptor);
    }
}

static void shorten(const char *path, History *cells) {
    HistEvent event;
    File file = {.path = path};
    if (file_create(&file) && history(cells, &event, H_SAVE_FP, file.stream) >= 0 && !ferror(file.stream))
        file_commit(&file);
    file_close(&file);
}

void history_file_load(const char *path, History *cells) {
    struct stat status;
    int lock = open_locked(path, 0, &status);
    HistEvent event;
    int lines = history(cells, &event, H_LOAD, path);
    if (lock < 0)
        return;
    if (lines > 2 * HISTORY_CELLS)
        shorten(path, cells);
    close(lock);
}

/* libedit writes the heading only at the start of a file. */
static bool write_cell(FILE *stream, const char *cell) {
    HistEvent event;
    History *one = history_init();
    history(one, &event, H_SETSIZE, 1);
    history(one, &event, H_ENTER, cell);
    bool is_written = fseek(stream, 0, SEEK_END) == 0 && history(one, &event, H_SAVE_FP, stream) >= 0;
    history_end(one);
    return fflush(stream) == 0 && is_written && !ferror(stream);
}

void history_file_append(const char *path, const char *cell) {
    struct stat before;
    int descriptor = open_locked(path, O_CREAT, &before);
    if (descriptor < 0)
        return;
    FILE *stream = fdopen(descriptor, "a");
    if (!stream) {
        close(descriptor);
        return;
    }
    /* On a full disk, half a line would run into the next one. */
    if (!write_cell(stream, cell))
        (void)!ftruncate(descriptor, before.st_size);
    fclose(stream);
}
