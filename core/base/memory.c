/* Heap and arena allocation. An arena's chunks double in size, so that a small cell takes little memory. */
#include "core/base/memory.h"

#include "core/base/forks.h"
#include "core/base/platform.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { SMALLEST_CHUNK = 1024, LARGEST_CHUNK = 256 * 1024, FIRST_LIST_CAPACITY = 4 };

typedef struct ArenaChunk {
    struct ArenaChunk *previous;
    alignas(max_align_t) char bytes[];
} ArenaChunk;

static void *or_abort(void *block) {
    if (!block)
        abort();
    return block;
}

void *memory_alloc(size_t size) {
    return or_abort(calloc(1, MAX(size, 1)));
}

void *memory_resize(void *block, size_t size) {
    return or_abort(realloc(block, MAX(size, 1)));
}

char *memory_strdup(const char *text) {
    return or_abort(strdup(text));
}

/* Maps one page too many, to cut aligned ones out of the middle. */
void *memory_map(size_t size, bool touches_whole_pages) {
    char *mapped = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        return NULL;
    size_t before = -(uintptr_t)mapped % HUGE_PAGE;
    if (before)
        munmap(mapped, before);
    munmap(mapped + before + size, HUGE_PAGE - before);
    if (!forks_are_expected())
        platform_keep_pages_from_children(mapped + before, size);
    if (touches_whole_pages)
        platform_prefer_huge_pages(mapped + before, size);
    return mapped + before;
}

static void arena_add_chunk(Arena *arena, size_t needed) {
    size_t size = MAX(needed, MIN(MAX(arena->size, SMALLEST_CHUNK), LARGEST_CHUNK));
    ArenaChunk *chunk = memory_alloc(sizeof *chunk + size);
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    arena->next = chunk->bytes;
    arena->end = chunk->bytes + size;
    arena->size += size;
}

void *arena_alloc(Arena *arena, size_t size) {
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->next || size > (size_t)(arena->end - arena->next))
        arena_add_chunk(arena, size);
    void *block = arena->next;
    arena->next += size;
    return block;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_strdup(Arena *arena, const char *text) {
    return arena_strndup(arena, text, strlen(text));
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments) {
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    if (length < 0)
        abort();
    char *copy = arena_strndup(arena, text, length);
    free(text);
    return copy;
}

void arena_release(Arena *arena) {
    /* The arena may itself lie in one of its chunks. */
    ArenaChunk *chunk = arena->chunks;
    *arena = (Arena){0};
    while (chunk) {
        ArenaChunk *previous = chunk->previous;
        free(chunk);
        chunk = previous;
    }
}

void *list_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    *capacity = MAX(2 * count, FIRST_LIST_CAPACITY);
    if (!arena)
        return memory_resize(items, *capacity * item_size);
    void *larger = arena_alloc(arena, *capacity * item_size);
    return count ? memcpy(larger, items, count * item_size) : larger;
}
