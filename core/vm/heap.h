/* The heap's memory: small objects in pages of one size each, and large ones from malloc. Nothing ever moves.
 *
 * A page keeps its marks in a bitmap, and allocation bumps a pointer through the runs of unmarked cells, so small
 * objects are never swept. What is reachable is for collect.c to say. */
#pragma once

#include "core/base/account.h"
#include "core/vm/value.h"

enum { HEAP_PAGE_SIZE = 32 * 1024, HEAP_WORD = sizeof(Value), HEAP_SMALL_LIMIT = 256 };

/* Object.mark */
enum { MARK_IN_PAGE, MARK_LARGE_UNSEEN, MARK_LARGE_SEEN };

typedef struct Page {
    struct Page *next;
    uint32_t cell_size, marked_count;
    uint64_t marks[HEAP_PAGE_SIZE / HEAP_WORD / 64]; /* a bit for each word of the page */
} Page;

typedef struct SizeClass {
    char *next, *end; /* the run of free cells being handed out */
    Page *pages;
    Page *current;   /* the page of that run, or NULL */
    Page *unvisited; /* the rest of `pages`, whose free cells are still to be used */
} SizeClass;

typedef struct LargeObject {
    Object *object;
    size_t size;
} LargeObject;

typedef struct Heap {
    SizeClass classes[HEAP_SMALL_LIMIT / HEAP_WORD + 1]; /* by size in words */
    Page *spare_pages;
    size_t spare_count;
    LIST(LargeObject) large;
    LIST(ForeignObject *) foreign;
    Account *account; /* is charged for the footprint and the spare pages */
    size_t footprint; /* bytes of the pages in use and of the large objects */
    size_t limit;     /* on the footprint */
    size_t allocated; /* bytes since the last collection, foreign weights included */
    size_t budget;    /* a collection is due when `allocated` reaches it */
    bool is_starved;  /* the system refused memory, and the last spare pages are being used */
    bool is_stressed; /* every object is a large one, so that sanitisers see it freed */
} Heap;

void heap_init(Heap *heap, Account *account, bool is_stressed);
void heap_release(Heap *heap);

/* Sizes are multiples of HEAP_WORD. Neither call collects, and both leave the object's contents undefined. */

/* NULL if the size's current run is used up. */
static inline Object *heap_take(Heap *heap, ObjectKind kind, size_t length, size_t size) {
    if (size > HEAP_SMALL_LIMIT)
        return NULL;
    SizeClass *class = &heap->classes[size / HEAP_WORD];
    if (__builtin_expect(class->next == class->end, false))
        return NULL;
    Object *object = (Object *)class->next;
    class->next += size;
    *object = (Object){.kind = kind, .length = length};
    return object;
}

/* NULL if the system has no memory for it. */
Object *heap_allocate(Heap *heap, ObjectKind kind, size_t length, size_t size);

/* Within the limit, and with memory to spare. */
bool heap_has_room(const Heap *heap, size_t size);
/* Whether there is memory for a buffer or a stack of that size, outside the heap. */
bool heap_can_borrow(const Heap *heap, size_t size);
/* Whether small objects have pages to go on with, beyond the last reserve. */
bool heap_can_grow(const Heap *heap);

/* A collection is heap_clear_marks, then heap_mark on all that is reachable, then heap_sweep. */
void heap_clear_marks(Heap *heap);

static inline Page *heap_page_of(const void *cell) {
    return (Page *)((uintptr_t)cell & ~(uintptr_t)(HEAP_PAGE_SIZE - 1));
}

static inline size_t heap_word_in_page(const void *cell) {
    return (uintptr_t)cell % HEAP_PAGE_SIZE / HEAP_WORD;
}

/* True the first time. */
static inline bool heap_mark(Object *object) {
    if (object->mark != MARK_IN_PAGE) {
        bool is_new = object->mark == MARK_LARGE_UNSEEN;
        object->mark = MARK_LARGE_SEEN;
        return is_new;
    }
    Page *page = heap_page_of(object);
    size_t word = heap_word_in_page(object);
    uint64_t bit = (uint64_t)1 << word % 64;
    if (page->marks[word / 64] & bit)
        return false;
    page->marks[word / 64] |= bit;
    page->marked_count++;
    return true;
}

/* Visits all that was marked before the call, and perhaps some of what the visits mark. */
void heap_each_marked(Heap *heap, void (*visit)(void *context, Object *object), void *context);
/* In place of heap_sweep, where the marking was cut short: frees nothing. Until the next collection, objects then go to
 * new pages, since the marks no longer say which cells are free. */
void heap_forgo_sweep(Heap *heap);
/* Destroys and frees what is not marked. Returns the bytes that remain. */
size_t heap_sweep(Heap *heap);
/* Gives spare pages back to the system, but for those that the budget will need. */
void heap_trim(Heap *heap);
