/* The host's memory for vectors.
 *
 * The system clears each fresh page on its first touch, which takes longer than a kernel takes to fill it. So some
 * freed blocks are kept for the next vectors of the same size, until the cell ends or memory runs short. */
#pragma once

#include "core/base/account.h"

enum { MAX_SPARE_BLOCKS = 64 };

typedef struct HostBlock {
    char *memory;
    size_t size; /* with its padding */
} HostBlock;

/* Start with the first two fields. */
typedef struct HostPool {
    Account *account;
    size_t spare_limit;                 /* in bytes */
    size_t stagger;                     /* where in its first huge page the latest large block starts */
    HostBlock spares[MAX_SPARE_BLOCKS]; /* the oldest first */
    size_t spare_count, spare_bytes;
} HostPool;

/* Aligned to 64 bytes, and padded to a multiple of that. Its contents are undefined, unless it is fresh and so all
 * zeros. NULL if the memory cannot be had. */
char *host_pool_take(HostPool *pool, size_t size, bool *is_fresh);
void host_pool_give(HostPool *pool, char *memory, size_t size);
/* Frees the spares. */
void host_pool_drain(HostPool *pool);
