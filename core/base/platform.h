/* What the engine needs of the operating system beyond POSIX.1-2024 and what BSD shares with glibc. platform.c gives
 * this and machine.h on Linux, and is the file that a port to another system would write again. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

/* Memory */

/* Zeroed pages, which take memory only when touched; NULL if there are no addresses. munmap frees them. */
void *platform_reserve_pages(size_t size);
/* Gives back the memory of such pages, which then read as zeros. */
void platform_discard_pages(void *pages, size_t size);
void platform_prefer_huge_pages(void *pages, size_t size);
/* A child of fork will not have these pages, so the fork need not copy their tables. */
void platform_keep_pages_from_children(void *pages, size_t size);
/* Has malloc give the system what was freed. */
void platform_trim_heap(void);

/* Threads */

/* The lowest address of the calling thread's stack, or NULL if that is unknown. */
void *platform_stack_limit(void);
/* The stack of a thread that asks for no size, as those of drivers do. */
size_t platform_default_stack_size(void);
void platform_set_default_stack_size(size_t size);
/* Has `function` called when this thread ends. If the thread calls exit, that comes before anything is destroyed. */
void platform_at_thread_end(void (*function)(void *unused));

/* Processes */

/* For a child of fork: it ends with its parent, and is the system's first choice to kill when memory runs out. */
void platform_make_expendable(void);
bool platform_executable_path(char path[PATH_MAX]);
/* Whether the system has the device file of any GPU. */
bool platform_has_gpu_device_file(void);

/* Descriptors and streams */

/* The number that the next descriptor would get, or -1 if there is none to be had. */
int platform_lowest_free_descriptor(void);

/* A bell is a descriptor that polls as readable from when it is rung until it is silenced. Neither of those blocks.
 * Creating one gives -1 on failure, and close frees it. */
int platform_bell_create(void);
void platform_bell_ring(int bell);
void platform_bell_silence(int bell);

/* What a stream calls in the place of the system calls of the same names. Any may be NULL. */
typedef struct StreamFunctions {
    ssize_t (*read)(void *context, char *bytes, size_t size);
    ssize_t (*write)(void *context, const char *bytes, size_t size); /* a short count is a failure */
    int (*seek)(void *context, int64_t *position, int whence);       /* gives 0, and the new position, or -1 */
    int (*close)(void *context);
} StreamFunctions;

FILE *platform_open_stream(void *context, const char *mode, StreamFunctions functions);
