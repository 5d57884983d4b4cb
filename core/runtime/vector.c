/* Vectors and their memory on the host, whose address never changes once it is there. */
#include "core/runtime/residence.h"
#include "core/runtime/state.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HOST_ALIGNMENT = 64 };
/* Large vectors start at different places in their huge pages. Otherwise the same elements of each would share all the
 * low bits of their addresses, and a processor takes a load from one to wait for a store to another: that made a
 * cellular automaton twice as slow. */
enum { STAGGER_STEP = 3 * 4096 - 256, STAGGER_RANGE = 16 * 4096 };

static size_t round_up(size_t size, size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

static void *allocate_zeros(size_t size) {
    void *memory = aligned_alloc(HOST_ALIGNMENT, size);
    return memory ? memset(memory, 0, size) : NULL;
}

static size_t padded_size(size_t size) {
    return size >= HUGE_PAGE ? round_up(size, HUGE_PAGE) + STAGGER_RANGE : round_up(MAX(size, 1), HOST_ALIGNMENT);
}

static void *map_staggered(Runtime *runtime, size_t size) {
    char *memory = memory_map(size, true);
    runtime->stagger = (runtime->stagger + STAGGER_STEP) % STAGGER_RANGE;
    return memory ? memory + runtime->stagger : NULL;
}

static void *host_alloc(Runtime *runtime, size_t size) {
    bool is_large = size >= HUGE_PAGE;
    size = padded_size(size);
    if (!account_can_map(&runtime->account, size, MARGIN_OF_VECTORS))
        return NULL;
    void *memory = is_large ? map_staggered(runtime, size) : allocate_zeros(size);
    runtime->account.held += memory ? size : 0;
    return memory;
}

static void host_free(Runtime *runtime, void *memory, size_t size) {
    if (!memory)
        return;
    runtime->account.held -= padded_size(size);
    if (size >= HUGE_PAGE)
        munmap((char *)memory - (uintptr_t)memory % HUGE_PAGE, padded_size(size));
    else
        free(memory);
}

bool storage_provide_host(Storage *storage, Diag *diag) {
    if (!storage->host)
        storage->host = host_alloc(storage->runtime, storage->size);
    return storage->host ||
           diag_error(diag, NO_SPAN, "there is not enough memory on the host for a vector of %zu bytes", storage->size);
}

/* While a GPU is selected, many vectors never need the host's memory, so theirs waits. They still have a limit, since
 * the GPU may have to give them back. */
static bool reserve(Runtime *runtime, size_t size, void **host) {
    if (runtime->vector_bytes + size > runtime->vector_limit)
        return false;
    bool can_wait = runtime->selected && runtime->selected->is_gpu;
    *host = can_wait ? NULL : host_alloc(runtime, size);
    return can_wait || *host;
}

static Storage *storage_create(Runtime *runtime, size_t size) {
    void *host = NULL;
    if (!reserve(runtime, size, &host)) {
        runtime_collect(runtime);
        if (!reserve(runtime, size, &host))
            return NULL;
    }
    Storage *storage = memory_alloc(sizeof *storage);
    *storage = (Storage){.runtime = runtime, .size = size, .host = host, .host_is_current = true, .is_untouched = true};
    storage->next = runtime->storages;
    if (storage->next)
        storage->next->previous = storage;
    runtime->storages = storage;
    runtime->vector_bytes += size;
    return storage;
}

static void storage_destroy(Storage *storage) {
    residence_release(storage);
    free(storage->copies.items);
    if (storage->next)
        storage->next->previous = storage->previous;
    if (storage->previous)
        storage->previous->next = storage->next;
    else
        storage->runtime->storages = storage->next;
    storage->runtime->vector_bytes -= storage->size;
    host_free(storage->runtime, storage->host, storage->size);
    free(storage);
}

Vector *vector_share(Vector view) {
    view.storage->views++;
    return memcpy(memory_alloc(sizeof view), &view, sizeof view);
}

Vector *vector_create(Runtime *runtime, const Kind *kind, Shape shape, Diag *diag) {
    size_t size = (size_t)shape.length * kind->size;
    Storage *storage = storage_create(runtime, size);
    if (storage)
        return vector_share(view_whole(kind, storage, shape));
    diag_error(diag, NO_SPAN, "there is not enough memory for %d elements of %s, which take %zu bytes", shape.length,
               kind->name, size);
    diag_note(diag, "other vectors hold %zu bytes", runtime->vector_bytes);
    return NULL;
}

void vector_destroy(Vector *vector) {
    if (vector && --vector->storage->views == 0)
        storage_destroy(vector->storage);
    free(vector);
}
