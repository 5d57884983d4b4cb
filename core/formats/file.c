/* Files being loaded or saved. A save goes to a new file beside its target, which it replaces by one rename. */
#include "core/formats/file.h"

#include <errno.h>
#include <fcntl.h>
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

bool file_advance(File *file, size_t done, size_t total) {
    if (file->interrupt && atomic_load(file->interrupt))
        return record(file, FILE_INTERRUPTED, "interrupted");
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
    if (fread(bytes, 1, length, file->stream) == length)
        return true;
    return ferror(file->stream) ? file_fail_from_errno(file) : file_fail(file, "the file is truncated");
}

char *file_read_whole(File *file, const char *what, size_t limit) {
    if (!open_stream(file))
        return NULL;
    if (file->size > limit) {
        file_fail(file, "%s has at most %zu bytes", what, limit);
        return NULL;
    }
    char *text = memory_alloc(file->size + 1);
    if (file_read(file, text, file->size))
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

bool file_create(File *file) {
    if (file->failure != FILE_OK)
        return false;
    struct stat status;
    if (stat(file->path, &status) != 0) {
        if (errno != ENOENT)
            return file_fail_from_errno(file);
        file->target = memory_strdup(file->path);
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

bool file_write(File *file, const void *bytes, size_t length) {
    return fwrite(bytes, 1, length, file->stream) == length || file_fail_from_errno(file);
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
