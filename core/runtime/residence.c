/* Copies of vectors on devices. Elements travel from one device to another by way of the host. */
#include "core/runtime/residence.h"

#include "core/base/bulk.h"
#include "core/runtime/state.h"

#include <stdlib.h>

/* So that a kernel may read whole words at a vector's end. The host's memory is padded at least as far. */
enum { BUFFER_PADDING = 16 };

static size_t buffer_size(const Storage *storage) {
    return (storage->size + BUFFER_PADDING - 1) / BUFFER_PADDING * BUFFER_PADDING;
}

static Copy *copy_on(const Storage *storage, const Device *device) {
    for (size_t i = 0; i < storage->copies.count; i++)
        if (storage->copies.items[i].device == device)
            return &storage->copies.items[i];
    return NULL;
}

static Copy *current_copy(const Storage *storage) {
    for (size_t i = 0; i < storage->copies.count; i++)
        if (storage->copies.items[i].is_current)
            return &storage->copies.items[i];
    return NULL;
}

static bool is_lost(const Storage *storage) {
    return !storage->host_is_current && !current_copy(storage);
}

static void destroy_copy(Storage *storage, Copy *copy) {
    DeviceUse *use = copy->device->use;
    if (jobs_own_device(&storage->runtime->jobs, copy->device))
        LIST_PUSH(NULL, &use->orphans, (SpareBuffer){copy->buffer, buffer_size(storage)});
    else
        buffer_pool_give(&use->buffers, copy->device, copy->buffer, buffer_size(storage));
    *copy = storage->copies.items[--storage->copies.count];
}

/* `writer` is NULL for the host. A device that has no copy wrote the host's elements in place. */
static void mark_written(Storage *storage, const Device *writer) {
    storage->is_untouched = false;
    storage->host_is_current = !copy_on(storage, writer);
    for (size_t i = 0; i < storage->copies.count; i++)
        storage->copies.items[i].is_current = storage->copies.items[i].device == writer;
}

/* Moves all the elements to or from the copy, a piece at a time so that an interrupt can stop it. */
static bool transfer(const Storage *storage, const Copy *copy, bool is_upload, Diag *diag) {
    Device *device = copy->device;
    size_t size = buffer_size(storage), done = 0;
    do {
        if (done > 0 && *storage->runtime->interrupt)
            return diag_interrupted(diag, NO_SPAN);
        char *host = (char *)storage->host + done;
        size_t piece = MIN(size - done, BULK_PIECE_BYTES);
        if (!(is_upload ? device->backend->upload(device, copy->buffer, done, host, piece, diag)
                        : device->backend->download(device, host, copy->buffer, done, piece, diag)))
            return false;
        done += piece;
    } while (done < size);
    return true;
}

static bool bring_home(Storage *storage, Diag *diag) {
    if (!storage_provide_host(storage, diag))
        return false;
    if (storage->host_is_current)
        return true;
    const Copy *copy = current_copy(storage);
    if (!copy) {
        diag_error(diag, NO_SPAN, "this vector's elements were lost with the device that held them");
        diag_hint(diag, "make the vector again, or give it new elements with Vector.fill");
        return false;
    }
    if (!runtime_await_device(storage->runtime, copy->device, diag))
        return false;
    storage->host_is_current = transfer(storage, copy, false, diag);
    return storage->host_is_current;
}

void *vector_host_data(const Vector *vector, Access access, Diag *diag) {
    Storage *storage = vector->storage;
    bool replaces_all = access == ACCESS_REPLACE && vector_size(vector) == storage->size;
    if (!(replaces_all ? storage_provide_host(storage, diag) : bring_home(storage, diag)))
        return NULL;
    if (access != ACCESS_READ)
        mark_written(storage, NULL);
    return (char *)storage->host + (size_t)vector->offset * vector->kind->size;
}

/* A host copy that is stale stays so until it is whole, or older elements than the device's would come back. */
void *vector_begin_replacing(const Vector *vector, Diag *diag) {
    Storage *storage = vector->storage;
    if (!storage_provide_host(storage, diag))
        return NULL;
    if (storage->host_is_current)
        mark_written(storage, NULL);
    return storage->host;
}

bool vector_clear(const Vector *vector) {
    Storage *storage = vector->storage;
    if (storage->host && !bulk_fill(storage->runtime->interrupt, storage->host, storage->size, "", 1)) {
        if (storage->host_is_current)
            mark_written(storage, NULL);
        return false;
    }
    mark_written(storage, NULL);
    storage->is_untouched = true;
    storage->needs_no_zeros = false;
    return true;
}

void vector_forgo_zeros(const Vector *vector) {
    vector->storage->needs_no_zeros = true;
}

bool vector_is_lost(const Vector *vector) {
    return is_lost(vector->storage);
}

void vector_describe_location(const Vector *vector, Buffer *out) {
    const Storage *storage = vector->storage;
    size_t start = out->length;
    if (storage->host_is_current || is_lost(storage))
        buffer_puts(out, storage->host_is_current ? "host" : "lost");
    for (size_t i = 0; i < storage->copies.count; i++)
        if (storage->copies.items[i].is_current)
            buffer_printf(out, "%s%s", out->length > start ? ", " : "", storage->copies.items[i].device->name);
}

/* A stale copy is worth nothing; of the others, the one that has been idle longest goes first. */
static Storage *choose_victim(const Runtime *runtime, const Device *device) {
    Storage *victim = NULL;
    for (Storage *storage = runtime->storages; storage; storage = storage->next) {
        const Copy *copy = copy_on(storage, device);
        if (!copy || storage->last_launch == runtime->launch_count)
            continue;
        if (!copy->is_current)
            return storage;
        if (!victim || storage->last_launch < victim->last_launch)
            victim = storage;
    }
    return victim;
}

static bool evict(Storage *storage, const Device *device, Diag *diag) {
    Copy *copy = copy_on(storage, device);
    if (copy->is_current && !bring_home(storage, diag))
        return false;
    destroy_copy(storage, copy);
    return true;
}

static DeviceBuffer *allocate(Runtime *runtime, Device *device, size_t size, Diag *diag) {
    BufferPool *pool = &device->use->buffers;
    DeviceBuffer *buffer = buffer_pool_take(pool, device, size);
    if (buffer)
        return buffer;
    runtime_collect(runtime);
    while (!(buffer = buffer_pool_take(pool, device, size))) {
        Storage *victim = choose_victim(runtime, device);
        if (!victim) {
            diag_error(diag, NO_SPAN, "%s is out of memory: a vector of %zu bytes does not fit", device->name, size);
            diag_note(diag, "the launch's other vectors take %zu bytes there, and the device has %zu", pool->used_bytes,
                      device->memory_bytes);
            if (pool->host)
                diag_note(diag, "it runs on the CPU, so its copies of vectors also need the host's free memory");
            return NULL;
        }
        if (!evict(victim, device, diag))
            return NULL;
    }
    return buffer;
}

static Copy *add_copy(Storage *storage, Device *device, Diag *diag) {
    DeviceBuffer *buffer = allocate(storage->runtime, device, buffer_size(storage), diag);
    if (!buffer)
        return NULL;
    LIST_PUSH(NULL, &storage->copies, (Copy){.device = device, .buffer = buffer});
    return &storage->copies.items[storage->copies.count - 1];
}

static bool refresh(Storage *storage, Copy *copy, Diag *diag) {
    Device *device = copy->device;
    size_t size = buffer_size(storage);
    if (storage->is_untouched)
        copy->is_current = storage->needs_no_zeros || device->backend->buffer_zero(device, copy->buffer, size, diag);
    else if (bring_home(storage, diag))
        copy->is_current = transfer(storage, copy, true, diag);
    return copy->is_current;
}

static bool acquire(Storage *storage, Device *device, LaunchVector *buffer, Diag *diag) {
    if (storage->size == 0) {
        *buffer = (LaunchVector){0};
        return true;
    }
    if (!device->backend->buffer_create) {
        bool is_home = bring_home(storage, diag);
        *buffer = (LaunchVector){storage->host, storage->size};
        return is_home;
    }
    Copy *copy = copy_on(storage, device);
    if (!copy && !(copy = add_copy(storage, device, diag)))
        return false;
    *buffer = (LaunchVector){copy->buffer, buffer_size(storage)};
    return copy->is_current || refresh(storage, copy, diag);
}

bool residence_acquire(Runtime *runtime, Device *device, Vector *const *vectors, size_t count, LaunchVector *buffers,
                       Diag *diag) {
    /* All are stamped first, so that making room for one never evicts another. */
    runtime->launch_count++;
    for (size_t i = 0; i < count; i++)
        vectors[i]->storage->last_launch = runtime->launch_count;
    for (size_t i = 0; i < count; i++)
        if (!acquire(vectors[i]->storage, device, &buffers[i], diag))
            return false;
    return true;
}

void residence_mark_written(Vector *vector, const Device *device) {
    mark_written(vector->storage, device);
}

void residence_mark_spoiled(Vector *vector, const Device *device) {
    Copy *copy = copy_on(vector->storage, device);
    if (!copy)
        return;
    copy->is_current = false;
    copy->is_current = is_lost(vector->storage);
}

void residence_release(Storage *storage) {
    while (storage->copies.count > 0)
        destroy_copy(storage, storage->copies.items);
}

void vector_discard(const Vector *vector) {
    residence_release(vector->storage);
}

size_t residence_forget_device(Runtime *runtime, const Device *device) {
    size_t lost = 0;
    for (Storage *storage = runtime->storages; storage; storage = storage->next) {
        Copy *copy = copy_on(storage, device);
        if (!copy)
            continue;
        bool was_current = copy->is_current;
        destroy_copy(storage, copy);
        lost += was_current && is_lost(storage);
    }
    return lost;
}
