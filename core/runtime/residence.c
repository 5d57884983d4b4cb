/* Copies of vectors on devices. Elements travel from one device to another by way of the host. */
#include "core/runtime/residence.h"

#include "core/base/bulk.h"
#include "core/runtime/state.h"

#include <stdlib.h>

/* So that a kernel may read whole words at a vector's end. The host's memory is padded at least as far. */
enum { BUFFER_PADDING = 16 };

/* Some 60 ms over the slowest bus, and enough for a back end to keep several threads busy. */
enum { GPU_PIECE_BYTES = 256 << 20 };

static size_t buffer_size(const Storage *storage) {
    return (storage->size + BUFFER_PADDING - 1) / BUFFER_PADDING * BUFFER_PADDING;
}

static Copy *copy_on(const Storage *storage, const Device *device) {
    for (size_t i = 0; i < storage->copies.count; i++)
        if (storage->copies.items[i].device == device)
            return &storage->copies.items[i];
    return NULL;
}

Copy *residence_current_copy(const Storage *storage, const Device *device) {
    Copy *copy = copy_on(storage, device ? device : storage->runtime->selected);
    if (copy && copy->is_current)
        return copy;
    for (size_t i = 0; !device && i < storage->copies.count; i++)
        if (storage->copies.items[i].is_current)
            return &storage->copies.items[i];
    return NULL;
}

bool residence_is_away(const Storage *storage) {
    return !storage->host_is_current && !storage->is_untouched && residence_current_copy(storage, NULL);
}

bool residence_is_lost(const Storage *storage) {
    return !storage->host_is_current && !storage->is_untouched && !residence_current_copy(storage, NULL);
}

/* Whether a host program has, or may be using, its memory on that device, or for NULL on the host. */
static bool is_at_home(const Storage *storage, const Device *device) {
    return storage_is_shared(storage) && storage->home == device;
}

static void destroy_copy(Storage *storage, Copy *copy) {
    DeviceUse *use = copy->device->use;
    bool is_ours = !is_at_home(storage, copy->device);
    if (is_ours && jobs_own_device(&storage->runtime->jobs, copy->device))
        LIST_PUSH(NULL, &use->orphans, (SpareBuffer){copy->buffer, buffer_size(storage)});
    else if (is_ours)
        buffer_pool_give(&use->buffers, copy->device, copy->buffer, buffer_size(storage));
    if (copy->is_current)
        storage->unsent = (ByteRange){0};
    *copy = storage->copies.items[--storage->copies.count];
}

/* A device that has no copy wrote the host's elements in place. */
void residence_mark_written(Storage *storage, const Device *device) {
    storage->host_is_current = storage->is_only_on_host = !copy_on(storage, device);
    storage->host_is_fresh &= !storage->host_is_current;
    storage->is_untouched = false;
    storage->window = storage->unsent = (ByteRange){0};
    for (size_t i = 0; i < storage->copies.count; i++)
        storage->copies.items[i].is_current = storage->copies.items[i].device == device;
}

void residence_mark_cleared(Storage *storage) {
    storage->is_untouched = true;
    storage->host_is_current = storage->is_only_on_host = storage->needs_no_zeros = false;
    storage->window = storage->unsent = (ByteRange){0};
    for (size_t i = 0; i < storage->copies.count; i++)
        storage->copies.items[i].is_current = false;
}

/* A piece at a time, so that an interrupt can stop it. */
static bool transfer(Storage *storage, const Copy *copy, CommandKind kind, ByteRange range, Diag *diag) {
    Device *device = copy->device;
    DeviceBuffer *buffer = copy->buffer;
    if (!runtime_await_device(storage->runtime, device, diag))
        return false;
    storage->host_is_fresh &= kind == COMMAND_UPLOAD;
    size_t piece = device->is_gpu ? GPU_PIECE_BYTES : BULK_PIECE_BYTES;
    for (size_t at = range.first; at < range.end; at += piece) {
        if (at > range.first && *storage->runtime->interrupt)
            return diag_interrupted(diag, NO_SPAN);
        Place here = {storage->host, at}, there = {buffer, at};
        Command command = {kind, .transfer = {.to = kind == COMMAND_UPLOAD ? there : here,
                                              .from = kind == COMMAND_UPLOAD ? here : there,
                                              .size = MIN(range.end - at, piece)}};
        if (device->backend->execute(device, &command, diag) != LAUNCH_DONE)
            return false;
    }
    return true;
}

bool residence_flush(Storage *storage, Diag *diag) {
    if (storage->unsent.first == storage->unsent.end)
        return true;
    if (!transfer(storage, residence_current_copy(storage, NULL), COMMAND_UPLOAD, storage->unsent, diag))
        return false;
    storage->unsent = (ByteRange){0};
    return true;
}

bool residence_download(Storage *storage, ByteRange range, Diag *diag) {
    return residence_flush(storage, diag) &&
           transfer(storage, residence_current_copy(storage, NULL), COMMAND_DOWNLOAD, range, diag);
}

bool residence_provide_host(Storage *storage, Diag *diag) {
    if (!storage->host)
        storage->host = host_pool_take(&storage->runtime->host_pool, storage->size, &storage->host_is_fresh);
    return storage->host ||
           diag_error(diag, NO_SPAN, "there is not enough memory on the host for a vector of %zu bytes", storage->size);
}

bool residence_bring_home(Storage *storage, Diag *diag) {
    if (!residence_provide_host(storage, diag))
        return false;
    if (storage->host_is_current)
        return true;
    if (storage->is_untouched) {
        storage->host_is_current = storage->host_is_fresh || storage->needs_no_zeros ||
                                   bulk_fill(storage->runtime->interrupt, storage->host, storage->size, "", 1);
        return storage->host_is_current || diag_interrupted(diag, NO_SPAN);
    }
    if (residence_is_lost(storage)) {
        diag_error(diag, NO_SPAN, "this vector's elements were lost with the device that held them");
        diag_hint(diag, "make the vector again, or give it new elements with Vector.fill");
        return false;
    }
    storage->host_is_current = residence_download(storage, (ByteRange){0, storage->size}, diag);
    return storage->host_is_current;
}

/* A stale copy is worth nothing; of the others, the one that has been idle longest goes first. */
static Storage *choose_victim(const Runtime *runtime, const Device *device) {
    Storage *victim = NULL;
    for (Storage *storage = runtime->storages; storage; storage = storage->next) {
        const Copy *copy = copy_on(storage, device);
        if (!copy || storage->last_launch == runtime->launch_count || is_at_home(storage, device))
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
    if (copy->is_current && !storage->is_untouched && !residence_bring_home(storage, diag))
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
    if (storage->is_untouched) {
        Command clear = {COMMAND_FILL, .transfer = {.to = {copy->buffer, 0}, .size = buffer_size(storage)}};
        copy->is_current = storage->needs_no_zeros || device->backend->execute(device, &clear, diag) == LAUNCH_DONE;
    } else if (residence_bring_home(storage, diag)) {
        size_t size = storage->is_borrowed ? storage->size : buffer_size(storage);
        memset(storage->host + storage->size, 0, size - storage->size);
        copy->is_current = transfer(storage, copy, COMMAND_UPLOAD, (ByteRange){0, size}, diag);
    }
    storage->is_only_on_host &= !copy->is_current;
    return copy->is_current;
}

static bool acquire(Storage *storage, Device *device, LaunchVector *buffer, Diag *diag) {
    if (storage->size == 0) {
        *buffer = (LaunchVector){0};
        return true;
    }
    if (!device->backend->buffer_create) {
        bool is_home = storage->host_is_current || residence_bring_home(storage, diag);
        *buffer = (LaunchVector){storage->host, storage->size};
        return is_home;
    }
    if (!residence_flush(storage, diag))
        return false;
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
    for (size_t i = 0; i < count; i++) {
        vectors[i]->storage->last_launch = runtime->launch_count;
        vectors[i]->storage->range_costs = 0;
    }
    for (size_t i = 0; i < count; i++)
        if (!acquire(vectors[i]->storage, device, &buffers[i], diag))
            return false;
    return true;
}

void residence_mark_spoiled(Storage *storage, const Device *device) {
    Copy *copy = copy_on(storage, device);
    if (!copy)
        return;
    copy->is_current = false;
    copy->is_current = residence_is_lost(storage);
    storage->window = (ByteRange){0};
}

void residence_release(Storage *storage) {
    while (storage->copies.count > 0)
        destroy_copy(storage, storage->copies.items);
    if (storage->host && !is_at_home(storage, NULL))
        host_pool_give(&storage->runtime->host_pool, storage->host, storage->size);
    storage->host = NULL;
    residence_mark_cleared(storage);
}

size_t residence_forget_device(Runtime *runtime, const Device *device) {
    size_t lost = 0;
    for (Storage *storage = runtime->storages; storage; storage = storage->next) {
        Copy *copy = copy_on(storage, device);
        if (!copy)
            continue;
        bool was_current = copy->is_current;
        destroy_copy(storage, copy);
        lost += was_current && residence_is_lost(storage);
    }
    return lost;
}
