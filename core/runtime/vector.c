/* The lives of vectors and of their storage, and the host's way to their elements. */
#include "core/runtime/loans.h"
#include "core/runtime/ranges.h"
#include "core/runtime/residence.h"
#include "core/runtime/state.h"

#include <stdlib.h>
#include <string.h>

/* While a GPU is selected, many vectors never need the host's memory, so theirs waits. They still have a limit, since
 * the GPU may have to give them back. */
static bool reserve(Runtime *runtime, Storage *storage) {
    if (runtime->vector_bytes + storage->size > runtime->vector_limit)
        return false;
    if (runtime->selected && runtime->selected->is_gpu)
        return true;
    storage->host = host_pool_take(&runtime->host_pool, storage->size, &storage->host_is_fresh);
    return storage->host != NULL;
}

Storage *storage_register(const Storage *wanted) {
    Runtime *runtime = wanted->runtime;
    Storage *storage = memcpy(memory_resize(NULL, sizeof *storage), wanted, sizeof *storage);
    storage->next = runtime->storages;
    if (storage->next)
        storage->next->previous = storage;
    runtime->storages = storage;
    runtime->vector_bytes += storage->is_borrowed ? 0 : storage->size;
    return storage;
}

static Storage *storage_create(Runtime *runtime, size_t size) {
    Storage wanted = {.runtime = runtime, .size = size, .is_untouched = true};
    if (!reserve(runtime, &wanted)) {
        runtime_collect(runtime);
        if (!reserve(runtime, &wanted))
            return NULL;
    }
    Storage *storage = storage_register(&wanted);
    if (storage->host && size <= WINDOW_BYTES) { /* clearing it costs less than putting that off would */
        memset(storage->host, 0, size);
        residence_mark_written(storage, NULL);
    }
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
    if (storage->is_borrowed)
        loans_forget(storage);
    else
        storage->runtime->vector_bytes -= storage->size;
    free(storage);
}

Vector *vector_share(Vector view) {
    view.storage->views++;
    return memcpy(memory_resize(NULL, sizeof view), &view, sizeof view);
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

void vector_forgo_zeros(const Vector *vector) {
    vector->storage->needs_no_zeros = true;
}

void vector_discard(const Vector *vector) {
    residence_release(vector->storage);
}

void *vector_host_data(const Vector *vector, Access access, Diag *diag) {
    Storage *storage = vector->storage;
    bool is_ready;
    if (access == ACCESS_READ)
        is_ready = range_fetch(storage, view_bytes(vector), diag);
    else if (access == ACCESS_REPLACE && vector_size(vector) == storage->size)
        is_ready = residence_provide_host(storage, diag);
    else
        is_ready = residence_bring_home(storage, diag);
    if (!is_ready)
        return NULL;
    if (access != ACCESS_READ)
        residence_mark_written(storage, NULL);
    return storage->host + (size_t)vector->offset * vector->kind->size;
}

static ByteRange range_of_element(const Vector *vector, ptrdiff_t distance) {
    size_t first = (size_t)(vector->offset + distance) * vector->kind->size;
    return (ByteRange){first, first + vector->kind->size};
}

const void *vector_read_element(const Vector *vector, ptrdiff_t distance, Diag *diag) {
    ByteRange range = range_of_element(vector, distance);
    return range_fetch(vector->storage, range, diag) ? vector->storage->host + range.first : NULL;
}

bool vector_write_element(const Vector *vector, ptrdiff_t distance, const void *element, Diag *diag) {
    RangeWrite write = {vector->storage, range_of_element(vector, distance), .is_dense = true};
    if (!range_begin_write(&write, diag))
        return false;
    memcpy(vector->storage->host + write.range.first, element, vector->kind->size);
    return range_end_write(&write, true, diag);
}

bool vector_is_only_on_device(const Vector *vector) {
    return residence_is_away(vector->storage);
}

bool vector_is_lost(const Vector *vector) {
    return residence_is_lost(vector->storage);
}

void vector_describe_location(const Vector *vector, Buffer *out) {
    const Storage *storage = vector->storage;
    size_t start = out->length;
    if (!residence_is_away(storage))
        buffer_puts(out, residence_is_lost(storage) ? "lost" : "host");
    for (size_t i = 0; i < storage->copies.count; i++)
        if (storage->copies.items[i].is_current)
            buffer_printf(out, "%s%s", out->length > start ? ", " : "", storage->copies.items[i].device->name);
}
