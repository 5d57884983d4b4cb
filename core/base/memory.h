/* Heap and arena allocation, and growable lists in either.
 *
 * These calls serve the program's own small needs and abort when memory is gone. A size that a user chooses
 * (a vector, an array, a picture) goes to malloc directly, so that failure becomes an error message. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Zeroed memory, released with free. */
void *memory_alloc(size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t size) __attribute__((returns_nonnull));
char *memory_strdup(const char *text) __attribute__((returns_nonnull));

enum { HUGE_PAGE = 2 << 20 };

/* Whole pages of zeros, aligned to a huge page, released with munmap; NULL if the system refuses. They take memory
 * once touched, and with `touches_whole_pages` a huge page at a time, which costs far fewer faults. Except in a
 * guest, a child process does not inherit them, so a fork takes no longer, and slows no later write, however many there
 * are. */
void *memory_map(size_t size, bool touches_whole_pages);

/* Memory that is released all at once. {0} is an empty arena. */
typedef struct Arena {
    struct ArenaChunk *chunks;
    char *next, *end;
    size_t size;         /* bytes taken from the heap */
    struct Watch *watch; /* over the work that fills it, or NULL */
} Arena;

/* Zeroed, and aligned for any scalar. */
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_strdup(Arena *arena, const char *text);
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_vprintf(Arena *arena, const char *format, va_list arguments);
void arena_release(Arena *arena);

#define ARENA_NEW(arena, T) ((T *)arena_alloc(arena, sizeof(T)))
#define ARENA_ARRAY(arena, T, count) ((T *)arena_alloc(arena, sizeof(T) * (count)))

/* A growable array; {0} is empty. It grows in an arena or, given NULL, on the heap (then free its items). */
#define LIST(T)                                                                                                        \
    struct {                                                                                                           \
        __typeof__(T) *items;                                                                                          \
        size_t count, capacity;                                                                                        \
    }

/* The item must not itself push to the same list. */
#define LIST_PUSH(arena, list, ...)                                                                                    \
    do {                                                                                                               \
        (list)->items = list_grow(arena, (list)->items, (list)->count, &(list)->capacity, sizeof *(list)->items);      \
        (list)->items[(list)->count] = (__VA_ARGS__);                                                                  \
        (list)->count++;                                                                                               \
    } while (0)

void *list_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));
