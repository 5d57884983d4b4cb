/* Files being loaded or saved. A save goes to a new file beside its target, which it replaces by one rename. */
#include "core/formats/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool record(File *file, FileFailure failure, const char *cause) {
    if (file->failure == FILE_OK) {
        file->failure = failure;
        buffer_puts(&file->cause, cause);
    }
    return false;
}

bool file_fail(File *file, const char *format, ...) {
    if (file->failure != FILE_OK)
        return false;
    file->failure = FILE_BAD_CONTENT;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&file->cause, format, arguments);
    va_end(arguments);
    return false;
}

bool file_fail_from_errno(File *file) {
    return record(file, FILE_SYSTEM_ERROR, strerror(errno));
}

bool file_forgive(File *file) {
    if (file->failure != FILE_BAD_CONTENT)
        return false;
    file->failure = FILE_OK;
    buffer_release(&file->cause);
    return true;
}

static bool heed_interrupt(File *file) {
    return !file->interrupt || !atomic_load(file->interrupt) || record(file, FILE_INTERRUPTED, "interrupted");
}

bool file_advance(File *file, size_t done, size_t total) {
    if (!heed_interrupt(file))
        return false;
    if (file->sink && done < total) {
        file->progress_total = total;
        file->sink->progress(file->sink, file->path, done, total);
    }
    return true;
}

static bool check_regular(File *file, const struct stat *status) {
    if (S_ISREG(status->st_mode))
        return true;
    return record(file, FILE_SYSTEM_ERROR, S_ISDIR(status->st_mode) ? strerror(EISDIR) : "Not a regular file");
}

static bool open_stream(File *file) {
    if (file->failure != FILE_OK)
        return false;
    struct stat status;
    if (stat(file->path, &status) != 0)
        return file_fail_from_errno(file);
    if (!check_regular(file, &status))
        return false;
    file->size = (uint64_t)status.st_size;
    file->stream = fopen(file->path, "rbe");
    return file->stream || file_fail_from_errno(file);
}

bool file_check_not_empty(File *file) {
    return file->size > 0 || file_fail(file, "the file is empty");
}

bool file_open(File *file) {
    return open_stream(file) && file_check_not_empty(file);
}

bool file_read(File *file, void *bytes, size_t length) {
    for (size_t done = 0; done < length; done += FILE_PIECE_BYTES) {
        size_t piece = MIN(length - done, FILE_PIECE_BYTES);
        if (!heed_interrupt(file))
            return false;
        if (fread((char *)bytes + done, 1, piece, file->stream) != piece)
            return ferror(file->stream) ? file_fail_from_errno(file) : file_fail(file, "the file is truncated");
    }
    return true;
}

bool file_seek(File *file, uint64_t offset) {
    return fseeko(file->stream, (off_t)offset, SEEK_SET) == 0 || file_fail_from_errno(file);
}

char *file_read_whole(File *file, const char *what, size_t limit) {
    if (!open_stream(file))
        return NULL;
    if (file->size > limit) {
        file_fail(file, "%s has at most %zu bytes", what, limit);
        return NULL;
    }
    char *text = calloc(1, file->size + 1);
    if (text ? file_read(file, text, file->size) : file_fail_from_errno(file))
        return text;
    free(text);
    return NULL;
}

/* Not mkstemp, whose files only their owner may read: a new file here gets its mode from the umask. */
static bool open_temporary(File *file) {
    const char *slash = strrchr(file->target, '/');
    int folder_length = slash ? (int)(slash - file->target) + 1 : 0;
    Buffer name = {0};
    unsigned attempt = 0;
    do {
        buffer_truncate(&name, 0);
        buffer_printf(&name, "%.*s.isarek-%ld-%u", folder_length, file->target, (long)getpid(), attempt++);
        file->stream = fopen(name.data, "wbxe");
    } while (!file->stream && errno == EEXIST);
    if (file->stream)
        file->temporary = buffer_take(&name);
    else
        file_fail_from_errno(file);
    buffer_release(&name);
    return file->stream != NULL;
}

/* The name that a write to a missing file would create: the path itself, or where a dangling link leads. */
static char *follow_links(const char *path) {
    enum { MOST_LINKS = 40 }; /* as Linux allows; stat has refused a longer chain, unless it has changed since */
    Buffer name = {0};
    buffer_puts(&name, path);
    char target[PATH_MAX];
    ssize_t length;
    for (int links = 0; links < MOST_LINKS && (length = readlink(name.data, target, sizeof target)) > 0; links++) {
        const char *slash = strrchr(name.data, '/');
        bool is_beside_link = target[0] != '/' && slash;
        buffer_truncate(&name, is_beside_link ? (size_t)(slash - name.data) + 1 : 0);
        buffer_append(&name, target, (size_t)length);
    }
    return buffer_take(&name);
}

bool file_create(File *file) {
    if (file->failure != FILE_OK)
        return false;
    struct stat status;
    if (stat(file->path, &status) != 0) {
        if (errno != ENOENT)
            return file_fail_from_errno(file);
        file->target = follow_links(file->path);
        return open_temporary(file);
    }
    /* As with a plain write, links are followed, the mode is kept, and a read-only file is refused. */
    if (!check_regular(file, &status))
        return false;
    file->target = realpath(file->path, NULL);
    if (!file->target || access(file->target, W_OK) != 0)
        return file_fail_from_errno(file);
    if (!open_temporary(file))
        return false;
    (void)fchmod(fileno(file->stream), status.st_mode & ACCESSPERMS); /* some file systems have no modes */
    return true;
}

/* Nothing can interrupt fsync, so it must not be left gigabytes to do. This waits for the piece before, and starts the
 * disk on the latest. A disk's error that is reported here would not be reported again by fsync. */
static bool keep_disk_up(File *file) {
    file->unsynced = 0;
    int result = sync_file_range(fileno(file->stream), 0, 0, SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE);
    bool has_failed = result != 0 && (errno == EIO || errno == ENOSPC || errno == EDQUOT);
    return !has_failed || file_fail_from_errno(file);
}

bool file_write(File *file, const void *bytes, size_t length) {
    for (size_t done = 0; done < length; done += FILE_PIECE_BYTES) {
        size_t piece = MIN(length - done, FILE_PIECE_BYTES);
        if (!heed_interrupt(file))
            return false;
        if (fwrite((const char *)bytes + done, 1, piece, file->stream) != piece)
            return file_fail_from_errno(file);
        file->unsynced += piece;
        if (file->unsynced >= FILE_PIECE_BYTES && !keep_disk_up(file))
            return false;
    }
    return true;
}

bool file_commit(File *file) {
    if (fflush(file->stream) != 0 || fsync(fileno(file->stream)) != 0 || rename(file->temporary, file->target) != 0)
        return file_fail_from_errno(file);
    free(file->temporary);
    file->temporary = NULL;
    return true;
}

void file_close(File *file) {
    if (file->progress_total)
        file->sink->progress(file->sink, file->path, file->progress_total, file->progress_total);
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        unlink(file->temporary);
    free(file->temporary);
    free(file->target);
    buffer_release(&file->cause);
}

size_t byte_order_mark_length(const char *text, size_t length) {
    static const char mark[] = "\xef\xbb\xbf";
    return length >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
}
