/* What every file format shares: opening, failing with a cause, progress, interrupts, and saves that are atomic. */
#pragma once

#include "core/base/sink.h"

#include <stdio.h>

/* Between looks at the interrupt: some 40 ms of a slow disk's work. */
enum { FILE_PIECE_BYTES = 4 << 20 };

typedef enum FileFailure {
    FILE_OK,
    FILE_SYSTEM_ERROR, /* the operating system refused */
    FILE_BAD_CONTENT,
    FILE_INTERRUPTED,
} FileFailure;

/* One load or save. Start with the first three fields, and end with file_close whatever happened. */
typedef struct File {
    const char *path;
    Sink *sink;           /* for progress; may be NULL */
    Interrupt *interrupt; /* may be NULL */

    FILE *stream;
    uint64_t size;            /* in bytes, of a file that is read */
    char *target, *temporary; /* of a save: the second is renamed to the first */
    size_t unsynced;          /* bytes written since the disk was last set to work */
    size_t progress_total;    /* non-zero while progress is shown */
    FileFailure failure;      /* the first one */
    Buffer cause;
} File;

/* Each of these gives false once it has recorded a failure. */
bool file_open(File *file); /* refuses an empty file */
bool file_read(File *file, void *bytes, size_t length);
bool file_seek(File *file, uint64_t offset);
/* Opens the file and reads it all, with a NUL after it, for the caller to free; or gives NULL. `what` names the content
 * in the message about a file that is past the limit. */
char *file_read_whole(File *file, const char *what, size_t limit);
bool file_check_not_empty(File *file);

/* Until file_commit succeeds, whatever is at the path stays as it was. */
bool file_create(File *file);
bool file_write(File *file, const void *bytes, size_t length);
bool file_commit(File *file);

/* Reports progress and looks for an interrupt. */
bool file_advance(File *file, size_t done, size_t total);
bool file_fail(File *file, const char *format, ...) PRINTF_LIKE(2);
bool file_fail_from_errno(File *file);

/* Forgets a failure that lies in the content, for another try. False for any other failure. */
bool file_forgive(File *file);
void file_close(File *file);

/* Of the mark with which some editors begin UTF-8 text; 0 if the text has none. */
size_t byte_order_mark_length(const char *text, size_t length);
