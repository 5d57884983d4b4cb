/* What passes between a worker and a compiled kernel.
 *
 * The grid is seen along the plan's axes, of which the first is the one that lanes run along. It is counted in blocks
 * if the threads of a block cooperate, and otherwise in threads. */
#pragma once

#include "core/runtime/backend.h"

typedef struct Frame {
    const IrBits *scalars;
    const LaunchVector *vectors;
    const atomic_uint *interrupt, *stop;
    int32_t grid[3];          /* in blocks, along x, y and z */
    uint32_t owns_reductions; /* no other worker has the same vectors for them, so they need no atomics */
    uint32_t fuel;            /* for the baseline tier: the iterations that its long loops may still take */

    /* The part to run: a rectangle that is never empty, in one plane. */
    uint32_t from[3], to[2];

    /* Filled in by a failed check. The position is the thread's global id. */
    uint32_t site, lane, position[3];
    int32_t values[2];
} Frame;

/* The baseline tier is quick to compile. Its loops stop when the frame's fuel runs out, rather than when a flag is set.
 */
typedef enum Effort { EFFORT_BASELINE, EFFORT_FULL } Effort;

typedef enum Outcome { OUTCOME_DONE, OUTCOME_STOPPED, OUTCOME_FAULTED } Outcome;

/* The workspace is the worker's own, and holds shared arrays, private ones, and values that outlive a barrier. */
typedef Outcome KernelCode(Frame *frame, void *workspace);

enum { WORKSPACE_ALIGNMENT = 64 };

/* A vector that a kernel only combines values into, with one kind of atomic whose result it ignores: a counter, a
 * histogram, or a grid that particles deposit on. Atomics promise no order, so the reduction may be privatised: each
 * worker keeps a copy, and the copies are merged last. */
typedef struct Reduction {
    uint32_t slot;
    IrType type;
    IrAtomic atomic;
    IrBits identity;
} Reduction;

enum { MAX_REDUCTIONS = 8 };

typedef struct Reductions {
    Reduction items[MAX_REDUCTIONS];
    int count;
} Reductions;

/* How a kernel's grid is cut into tiles, the least that a worker takes, and what each worker needs. */
typedef struct Tiling {
    int axes[3];
    int32_t per_block[3]; /* 1, or the block's threads along each of those axes */
    uint32_t width, height;
    bool is_banded;      /* a rectangle must be no higher than a tile */
    uint64_t work;       /* roughly the instructions for a tile, counting one iteration of each long loop */
    bool has_long_loops; /* so that the work may be any amount more */
    size_t workspace_bytes;
    uint32_t vector_count;
    Reductions reductions;
    bool has_twin;          /* a second function, which takes the same tiles */
    bool depends_on_blocks; /* a launch with many blocks has another plan than one with few */
    bool keeps_order;       /* its blocks may wait for earlier ones, so tiles are started in order */
} Tiling;
