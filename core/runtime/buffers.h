/* The runtime's account of one device's memory.
 *
 * A driver takes longer to allocate and free a large buffer than a GPU takes to fill it, so a few freed ones are kept
 * for the next vectors of the same size. */
#pragma once

#include "core/base/account.h"
#include "core/runtime/backend.h"

enum { MAX_SPARE_BUFFERS = 64 };

typedef struct SpareBuffer {
    DeviceBuffer *buffer;
    size_t size;
} SpareBuffer;

/* {0} is empty. */
typedef struct BufferPool {
    Account *host; /* charged too, for a driver that runs on the CPU; else NULL */
    size_t used_bytes, spare_bytes;
    SpareBuffer spares[MAX_SPARE_BUFFERS]; /* the oldest first */
    size_t spare_count;
} BufferPool;

/* Its contents are undefined. NULL when the device is full, even without its spares. */
DeviceBuffer *buffer_pool_take(BufferPool *pool, Device *device, size_t size);
void buffer_pool_give(BufferPool *pool, Device *device, DeviceBuffer *buffer, size_t size);
/* Frees the spares. */
void buffer_pool_drain(BufferPool *pool, Device *device);
