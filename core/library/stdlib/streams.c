/* Every file is opened without blocking. A regular one never blocks anyway; any other waits in short polls, since an
 * interrupt only sets a flag. */
#include "core/library/stdlib/streams.h"

#include "core/base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { POLL_MS = 20 };

typedef struct SlowFile {
    int descriptor;
    const Interrupt *interrupt;
} SlowFile;

/* An interrupt does not stop what is ready, so that no output is dropped. */
static bool await(SlowFile file, short events) {
    while (poll(&(struct pollfd){.fd = file.descriptor, .events = events}, 1, POLL_MS) <= 0) {
        if (*file.interrupt) {
            errno = EINTR;
            return false;
        }
    }
    return true;
}

/* It polls first, since a pipe that no writer has opened yet would read as if it had ended. */
static ssize_t read_slowly(void *context, char *bytes, size_t size) {
    const SlowFile *file = context;
    while (await(*file, POLLIN)) {
        ssize_t count = read(file->descriptor, bytes, size);
        if (count >= 0 || errno != EAGAIN)
            return count;
    }
    return -1;
}

static ssize_t write_slowly(void *context, const char *bytes, size_t size) {
    const SlowFile *file = context;
    size_t done = 0;
    while (done < size) {
        ssize_t count = write(file->descriptor, bytes + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EAGAIN || !await(*file, POLLOUT))
            break;
    }
    return (ssize_t)done;
}

static int seek_slow_file(void *context, int64_t *position, int whence) {
    *position = lseek(((SlowFile *)context)->descriptor, *position, whence);
    return *position < 0 ? -1 : 0;
}

static int close_slow_file(void *context) {
    int descriptor = ((SlowFile *)context)->descriptor;
    free(context);
    return close(descriptor);
}

static bool is_named_pipe(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

/* Channels leave the last few descriptors to saves, compilers and drivers, some of which abort without one. */
static bool has_spare_descriptor(void) {
    enum { RESERVED = 16 };
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    int lowest_free = platform_lowest_free_descriptor();
    if (lowest_free < 0)
        return false;
    return (rlim_t)lowest_free < limit.rlim_cur - MIN(RESERVED, limit.rlim_cur / 4);
}

static int open_descriptor(Vm *vm, const char *path, int flags, mode_t permissions) {
    if (!has_spare_descriptor()) {
        vm_collect(vm); /* closes the channels that nothing reaches */
        if (!has_spare_descriptor()) {
            errno = EMFILE;
            return -1;
        }
    }
    int descriptor = open(path, flags | O_NONBLOCK, permissions);
    /* A pipe cannot be opened for writing until it has a reader. */
    while (descriptor < 0 && errno == ENXIO && !(flags & O_NONBLOCK) && is_named_pipe(path)) {
        poll(NULL, 0, POLL_MS);
        errno = EINTR;
        if (!*vm_interrupt(vm))
            descriptor = open(path, flags | O_NONBLOCK, permissions);
    }
    return descriptor;
}

FILE *stream_open(Vm *vm, const char *path, int flags, mode_t permissions, const char *mode, int *descriptor) {
    *descriptor = open_descriptor(vm, path, flags, permissions);
    if (*descriptor < 0)
        return NULL;
    struct stat status;
    if (!(flags & O_NONBLOCK) && fstat(*descriptor, &status) == 0 && !S_ISREG(status.st_mode)) {
        SlowFile *file = memory_alloc(sizeof *file);
        *file = (SlowFile){*descriptor, vm_interrupt(vm)};
        StreamFunctions functions = {read_slowly, write_slowly, seek_slow_file, close_slow_file};
        return platform_open_stream(file, mode, functions);
    }
    FILE *stream = fdopen(*descriptor, mode);
    if (!stream) {
        int cause = errno;
        close(*descriptor);
        errno = cause;
    }
    return stream;
}
