/* Finding data races: what is remembered about each scalar that a kernel may write.
 *
 * Blocks run one after another, and barriers cut a block into phases. Two accesses are unordered if they come from
 * different blocks, or from different threads in one phase. A plain write races with any unordered access, except a
 * write of the same value. An atomic races with plain writes alone, so it is remembered as a read. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SHADOW_NODE_BITS = 22 };

/* One thread's access within a known block and phase. */
typedef struct Touch {
    uint32_t node : SHADOW_NODE_BITS, thread : 32 - SHADOW_NODE_BITS;
} Touch;

/* Blocks count from 1 in the order that they run. */
typedef struct Moment {
    uint32_t block, phase;
} Moment;

enum { SHADOW_PHASE_BITS = 30 };

/* Enough of a scalar's reads, or of its writes, to find one that is unordered with any later access: those of the
 * first block, and in it those of the last phase, from two different threads if there were two. Zeros mean none. */
typedef struct History {
    uint32_t block;
    uint32_t phase : SHADOW_PHASE_BITS;
    uint32_t differs_in_phase : 1, differs_in_block : 1; /* for writes: they were not all of one value */
    Touch first, second;
} History;

/* Of a shared array, or of the elements that one or more vectors view. */
typedef struct Shadow {
    History *reads, *writes; /* one for each scalar */
    bool is_per_block;       /* each block has memory of its own, so an earlier block's history means nothing */
} Shadow;

/* The earlier access of a race. */
typedef struct Rival {
    uint32_t block;
    Touch touch;
} Rival;

/* Each records an access. False means that it races, and `rival` says with what. */
bool shadow_read(const Shadow *shadow, size_t scalar, Moment now, Touch touch, Rival *rival);
bool shadow_write(const Shadow *shadow, size_t scalar, Moment now, Touch touch, bool changes_value, Rival *rival);
