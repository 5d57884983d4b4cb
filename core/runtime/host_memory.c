/* Taking, keeping and freeing blocks of the host's memory. Large ones are mapped, in huge pages. */
#include "core/runtime/host_memory.h"

#include "core/base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HOST_ALIGNMENT = 64 };
/* Large vectors start at different places in their huge pages. Otherwise the same elements of each would share all the
 * low bits of their addresses, and a processor takes a load from one to wait for a store to another: that made a
 * cellular automaton twice as slow. */
enum { STAGGER_STEP = 3 * 4096 - 256, STAGGER_RANGE = 16 * 4096 };
/* malloc reuses smaller blocks by itself, and hands larger ones back to the system. */
enum { SMALLEST_SPARE = 64 << 10 };

static size_t round_up(size_t size, size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

static size_t padded_size(size_t size) {
    return size >= HUGE_PAGE ? round_up(size, HUGE_PAGE) + STAGGER_RANGE : round_up(MAX(size, 1), HOST_ALIGNMENT);
}

static bool is_mapped(size_t padded) {
    return padded > HUGE_PAGE;
}

static char *map_staggered(HostPool *pool, size_t padded) {
    char *memory = memory_map(padded, true);
    pool->stagger = (pool->stagger + STAGGER_STEP) % STAGGER_RANGE;
    return memory ? memory + pool->stagger : NULL;
}

static void release(HostPool *pool, HostBlock block) {
    pool->account->held -= block.size;
    if (is_mapped(block.size))
        munmap(block.memory - (uintptr_t)block.memory % HUGE_PAGE, block.size);
    else
        free(block.memory);
}

static HostBlock remove_spare(HostPool *pool, size_t index) {
    HostBlock spare = pool->spares[index];
    memmove(pool->spares + index, pool->spares + index + 1, (--pool->spare_count - index) * sizeof spare);
    pool->spare_bytes -= spare.size;
    return spare;
}

char *host_pool_take(HostPool *pool, size_t size, bool *is_fresh) {
    size_t padded = padded_size(size);
    *is_fresh = false;
    for (size_t i = pool->spare_count; i-- > 0;)
        if (pool->spares[i].size == padded)
            return remove_spare(pool, i).memory;
    if (!account_can_map(pool->account, padded, MARGIN_OF_VECTORS))
        return NULL;
    *is_fresh = is_mapped(padded);
    char *memory = is_mapped(padded) ? map_staggered(pool, padded) : aligned_alloc(HOST_ALIGNMENT, padded);
    pool->account->held += memory ? padded : 0;
    return memory;
}

void host_pool_give(HostPool *pool, char *memory, size_t size) {
    HostBlock block = {memory, padded_size(size)};
    if (block.size < SMALLEST_SPARE || block.size > pool->spare_limit) {
        release(pool, block);
        return;
    }
    pool->spares[pool->spare_count++] = block;
    pool->spare_bytes += block.size;
    while (pool->spare_count == MAX_SPARE_BLOCKS || pool->spare_bytes > pool->spare_limit)
        release(pool, remove_spare(pool, 0));
}

void host_pool_drain(HostPool *pool) {
    while (pool->spare_count > 0)
        release(pool, remove_spare(pool, pool->spare_count - 1));
}
