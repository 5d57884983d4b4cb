/* Taking, keeping and freeing a device's buffers. */
#include "core/runtime/buffers.h"

#include <string.h>

/* Spares take at most this part of a device's memory, which other programs may want. */
enum { SPARE_SHARE = 16 };

static DeviceBuffer *remove_spare(BufferPool *pool, size_t index) {
    SpareBuffer spare = pool->spares[index];
    memmove(pool->spares + index, pool->spares + index + 1, (--pool->spare_count - index) * sizeof spare);
    pool->spare_bytes -= spare.size;
    return spare.buffer;
}

/* Some drivers grant any buffer and fail only when it is used, so the account is checked first. */
static DeviceBuffer *create(const BufferPool *pool, Device *device, size_t size) {
    if (device->memory_bytes && pool->used_bytes + pool->spare_bytes + size > device->memory_bytes)
        return NULL;
    if (pool->host && !account_has_memory(pool->host, size, MARGIN_OF_VECTORS))
        return NULL;
    DeviceBuffer *buffer = device->backend->buffer_create(device, size);
    if (buffer && pool->host)
        pool->host->held += size;
    return buffer;
}

static void destroy_spare(BufferPool *pool, Device *device, size_t index) {
    if (pool->host)
        pool->host->held -= pool->spares[index].size;
    device->backend->buffer_destroy(device, remove_spare(pool, index));
}

DeviceBuffer *buffer_pool_take(BufferPool *pool, Device *device, size_t size) {
    DeviceBuffer *buffer = NULL;
    for (size_t i = pool->spare_count; !buffer && i-- > 0;)
        if (pool->spares[i].size == size)
            buffer = remove_spare(pool, i);
    buffer = buffer ? buffer : create(pool, device, size);
    if (!buffer && pool->spare_count > 0) {
        buffer_pool_drain(pool, device);
        buffer = create(pool, device, size);
    }
    pool->used_bytes += buffer ? size : 0;
    return buffer;
}

void buffer_pool_give(BufferPool *pool, Device *device, DeviceBuffer *buffer, size_t size) {
    pool->used_bytes -= size;
    pool->spares[pool->spare_count++] = (SpareBuffer){buffer, size};
    pool->spare_bytes += size;
    while (pool->spare_count == MAX_SPARE_BUFFERS || pool->spare_bytes > device->memory_bytes / SPARE_SHARE)
        destroy_spare(pool, device, 0);
}

void buffer_pool_drain(BufferPool *pool, Device *device) {
    while (pool->spare_count > 0)
        destroy_spare(pool, device, pool->spare_count - 1);
}
