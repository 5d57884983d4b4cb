/* A compiled kernel as the scheduler sees it, and the race between its two functions where it has a twin.
 *
 * Both give the same results. Now and then the first worker times one chunk with each, and all the workers use
 * whichever has lately been faster. */
#pragma once

#include "backends/native/plan/frame.h"

typedef struct Routine {
    KernelCode *code, *twin; /* most have no twin */
    Tiling tiling;
    _Atomic bool prefers_twin;
    /* For the first worker alone. */
    double advantage; /* the twin's, as a running mean of the logarithms of the ratios of times */
    uint32_t trials, chunks_until_trial;
} Routine;

/* One worker's part in the race during one launch. It starts as {0}. */
typedef struct Timing {
    bool is_trial, is_second;
    double start, first_time;
} Timing;

/* Which function is to run the next chunk. */
KernelCode *routine_begin_chunk(Routine *routine, int worker, Timing *timing);
void routine_end_chunk(Routine *routine, Timing *timing, uint64_t tiles);
