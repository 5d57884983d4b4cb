/* Pages, large objects and the heap's limit. */
#include "core/vm/heap.h"

#include "core/base/machine.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    MAPPING_SIZE = HUGE_PAGE,
    PAGES_PER_MAPPING = MAPPING_SIZE / HEAP_PAGE_SIZE,
    SMALL_HEAP = 16 << 20, /* below which huge pages would waste more than they save */
    FREELY_LENT = 8 << 20, /* out of the margin */
    RESERVE_PAGES = 32,    /* enough to get from a refusal by the system to the place where Out_of_memory is raised */
    POISON = 0xd8,         /* reads as the address of an object, at which nothing is mapped */
};

#define LARGEST_HEAP ((size_t)4 << 30)

/* Half of what the process may have, which leaves room for vectors, drivers and the compiler. */
static size_t choose_limit(void) {
    size_t installed = machine_memory(MACHINE_ROOT), allowed = machine_mapping_limit();
    return MIN(MIN(installed, allowed) / 2, LARGEST_HEAP);
}

void heap_init(Heap *heap, Account *account, bool is_stressed) {
    *heap = (Heap){.account = account, .limit = choose_limit(), .is_stressed = is_stressed};
}

bool heap_has_room(const Heap *heap, size_t size) {
    bool list_is_full = heap->large.count == heap->large.capacity;
    size_t needed = size + (list_is_full ? heap->large.count * sizeof(LargeObject) : 0);
    return heap->footprint + size <= heap->limit && account_can_map(heap->account, needed, MARGIN_OF_VALUES);
}

bool heap_can_borrow(const Heap *heap, size_t size) {
    return size <= FREELY_LENT || account_can_map(heap->account, size, MARGIN_OF_VALUES);
}

static bool can_map_pages(const Heap *heap) {
    return account_can_map(heap->account, MAPPING_SIZE, MARGIN_OF_VALUES);
}

bool heap_can_grow(const Heap *heap) {
    return heap->spare_count >= RESERVE_PAGES + PAGES_PER_MAPPING || can_map_pages(heap);
}

static void add_spare_page(Heap *heap, Page *page) {
    page->next = heap->spare_pages;
    heap->spare_pages = page;
    heap->spare_count++;
}

static Page *take_spare_page(Heap *heap) {
    Page *page = heap->spare_pages;
    heap->spare_pages = page->next;
    heap->spare_count--;
    return page;
}

static bool map_pages(Heap *heap) {
    char *first = memory_map(MAPPING_SIZE, heap->footprint > SMALL_HEAP);
    if (!first)
        return false;
    for (char *page = first + MAPPING_SIZE; page > first; page -= HEAP_PAGE_SIZE)
        add_spare_page(heap, (Page *)(page - HEAP_PAGE_SIZE));
    heap->account->held += MAPPING_SIZE;
    return true;
}

static Page *add_page(Heap *heap, SizeClass *class, size_t cell_size) {
    if (heap->spare_count <= RESERVE_PAGES && !(can_map_pages(heap) && map_pages(heap)))
        heap->is_starved = true;
    if (heap->spare_count == 0 && !map_pages(heap))
        return NULL;
    Page *page = take_spare_page(heap);
    *page = (Page){.next = class->pages, .cell_size = cell_size};
    class->pages = page;
    heap->footprint += HEAP_PAGE_SIZE;
    return page;
}

static bool cell_is_marked(const void *cell) {
    size_t word = heap_word_in_page(cell);
    return heap_page_of(cell)->marks[word / 64] >> word % 64 & 1;
}

/* Finds the next run of free cells in the current page, from the end of the last one. */
static bool find_run(SizeClass *class) {
    Page *page = class->current;
    size_t size = page->cell_size;
    char *page_end = (char *)(page + 1) + (HEAP_PAGE_SIZE - sizeof *page) / size * size;
    char *cell = class->end;
    while (cell < page_end && cell_is_marked(cell))
        cell += size;
    class->next = cell;
    if (page->marked_count == 0)
        cell = page_end;
    while (cell < page_end && !cell_is_marked(cell))
        cell += size;
    class->end = cell;
    return class->next < class->end;
}

static bool is_full(const Page *page) {
    return (size_t)(page->marked_count + 1) * page->cell_size > HEAP_PAGE_SIZE - sizeof *page;
}

static bool refill(Heap *heap, SizeClass *class, size_t cell_size) {
    while (!class->current || is_full(class->current) || !find_run(class)) {
        class->current = class->unvisited;
        if (class->current)
            class->unvisited = class->current->next;
        else
            class->current = add_page(heap, class, cell_size);
        if (!class->current)
            return false;
        class->next = class->end = (char *)(class->current + 1);
    }
    heap->allocated += class->end - class->next;
    return true;
}

static Object *allocate_large(Heap *heap, ObjectKind kind, size_t length, size_t size) {
    Object *object = malloc(size);
    if (!object)
        return NULL;
    *object = (Object){.kind = kind, .mark = MARK_LARGE_UNSEEN, .length = length};
    LIST_PUSH(NULL, &heap->large, (LargeObject){object, size});
    heap->footprint += size;
    heap->account->held += size;
    heap->allocated += size;
    return object;
}

Object *heap_allocate(Heap *heap, ObjectKind kind, size_t length, size_t size) {
    if (size > HEAP_SMALL_LIMIT || heap->is_stressed)
        return allocate_large(heap, kind, length, size);
    SizeClass *class = &heap->classes[size / HEAP_WORD];
    if (class->next == class->end && !refill(heap, class, size))
        return NULL;
    return heap_take(heap, kind, length, size);
}

void heap_clear_marks(Heap *heap) {
    for (size_t i = 0; i < COUNT_OF(heap->classes); i++)
        for (Page *page = heap->classes[i].pages; page; page = page->next)
            *page = (Page){.next = page->next, .cell_size = page->cell_size};
}

static bool is_marked(const Object *object) {
    return object->mark == MARK_IN_PAGE ? cell_is_marked(object) : object->mark == MARK_LARGE_SEEN;
}

void heap_each_marked(Heap *heap, void (*visit)(void *context, Object *object), void *context) {
    for (size_t i = 0; i < COUNT_OF(heap->classes); i++)
        for (Page *page = heap->classes[i].pages; page; page = page->next)
            for (char *cell = (char *)(page + 1); cell < (char *)page + HEAP_PAGE_SIZE; cell += page->cell_size)
                if (cell_is_marked(cell))
                    visit(context, (Object *)cell);
    for (size_t i = 0; i < heap->large.count; i++)
        if (is_marked(heap->large.items[i].object))
            visit(context, heap->large.items[i].object);
}

static void sweep_foreign(Heap *heap) {
    size_t kept = 0;
    for (size_t i = 0; i < heap->foreign.count; i++) {
        ForeignObject *foreign = heap->foreign.items[i];
        if (is_marked(&foreign->header))
            heap->foreign.items[kept++] = foreign;
        else if (foreign->class->destroy)
            foreign->class->destroy(foreign->data);
    }
    heap->foreign.count = kept;
}

static size_t sweep_large(Heap *heap) {
    size_t kept = 0, live = 0;
    for (size_t i = 0; i < heap->large.count; i++) {
        LargeObject large = heap->large.items[i];
        if (is_marked(large.object)) {
            large.object->mark = MARK_LARGE_UNSEEN;
            heap->large.items[kept++] = large;
            live += large.size;
            continue;
        }
        if (heap->is_stressed) {
            memset(large.object, POISON, large.size);
            __asm__ volatile("" : : "r"(large.object) : "memory"); /* or a store before free is dropped */
        }
        free(large.object);
        heap->footprint -= large.size;
        heap->account->held -= large.size;
    }
    heap->large.count = kept;
    return live;
}

static size_t sweep_pages(Heap *heap, SizeClass *class) {
    size_t live = 0;
    for (Page **link = &class->pages; *link;) {
        Page *page = *link;
        live += (size_t)page->marked_count * page->cell_size;
        if (page->marked_count > 0) {
            link = &page->next;
            continue;
        }
        *link = page->next;
        add_spare_page(heap, page);
        heap->footprint -= HEAP_PAGE_SIZE;
    }
    *class = (SizeClass){.pages = class->pages, .unvisited = class->pages};
    return live;
}

size_t heap_sweep(Heap *heap) {
    sweep_foreign(heap);
    size_t live = sweep_large(heap);
    for (size_t i = 0; i < COUNT_OF(heap->classes); i++)
        live += sweep_pages(heap, &heap->classes[i]);
    heap->allocated = 0;
    heap->is_starved = false;
    return live;
}

void heap_forgo_sweep(Heap *heap) {
    for (size_t i = 0; i < heap->large.count; i++)
        heap->large.items[i].object->mark = MARK_LARGE_UNSEEN;
    for (size_t i = 0; i < COUNT_OF(heap->classes); i++)
        heap->classes[i] = (SizeClass){.pages = heap->classes[i].pages};
}

static void unmap_spare_pages(Heap *heap, size_t kept) {
    while (heap->spare_count > kept) {
        munmap(take_spare_page(heap), HEAP_PAGE_SIZE);
        heap->account->held -= HEAP_PAGE_SIZE;
    }
}

void heap_trim(Heap *heap) {
    unmap_spare_pages(heap, 2 * heap->budget / HEAP_PAGE_SIZE + RESERVE_PAGES + PAGES_PER_MAPPING);
}

void heap_release(Heap *heap) {
    heap_clear_marks(heap);
    heap_sweep(heap);
    unmap_spare_pages(heap, 0);
    free(heap->large.items);
    free(heap->foreign.items);
}
