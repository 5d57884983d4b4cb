/* The constants that the IR's passes are tuned by. Sizes are in the units of ir_size_costs, about one instruction.
 * Measurements are from tests/bench on a Sapphire Rapids, unless they name a GPU. */
#pragma once

enum {
    /* The iterations that a loop is taken to have when nothing counts them. It only has to make what is inside a loop
     * outweigh what is outside. */
    TRIP_COUNT_GUESS = 16,

    /* Both arms of a branch are computed, and one result chosen, if together they take at most this many cycles: about
     * what a mispredicted branch costs. */
    SPECULATION_BUDGET = 12,

    /* The size that a loop may have once it is unrolled. A 7 x 7 convolution with clamped edges takes about 300. */
    UNROLL_BUDGET = 400,
    /* The same for a loop under pragma ["unroll"], or one whose counter indexes a private array, which unrolling turns
     * into registers. A 4 x 4 register tile over 16 steps takes about 550, and SHA-256's 64 rounds about 1700. */
    WANTED_UNROLL_BUDGET = 2000,
    /* The trips of any other loop that is unrolled for a CPU. A longer one is better off with more lanes, which a small
     * body leaves room for: with AVX2, Parallel.sum's 64 trips are a quarter faster as a loop. */
    MAX_VECTORISED_TRIPS = 32,
    /* What unrolling may add to a whole kernel, which bounds the time that it adds to a compilation. */
    KERNEL_UNROLL_BUDGET = 3000,

    /* The iterations of a constant loop with an exit that stays a for loop, with a test around each. It can then be
     * unrolled, so that a 3 x 3 neighbourhood or the axes of a box index private arrays and tables by constants. */
    MAX_GUARDED_TRIPS = 9,

    /* The longest clamped window that is run whole, under a guard. */
    MAX_GUARDED_WINDOW = 7,

    /* The longest private array that becomes variables. A GPU's thread has at most 255 registers. */
    MAX_SCALARISED_LENGTH = 128,
    /* The selects that a GPU may spend on indices of one such array that are not constants. The nine of a D2Q9
     * lattice's bounce-back take 81. */
    SELECT_CHAIN_BUDGET = 128,

    /* A loop that is known to end within this size of work never looks at the stop flag. */
    SHORT_LOOP_WORK = 1 << 14,
    /* What such a loop is taken to do, where only the launch's proofs bound it. That is up to eight times too little,
     * and makes a loop around it poll once in 64 iterations. */
    BRIEF_LOOP_WORK = SHORT_LOOP_WORK / 8,
    /* The work between two polls, a power of two. An H200 that is full of endless threads stops within 3 ms. */
    POLL_INTERVAL = 1 << 17,

    /* The size of a loop that may be versioned, for its checks or its edges, and what that may add to a kernel.
     * Hoisting takes an H200's search of neighbouring cells from 0.57 to 0.73 of CUDA C; a large loop hardly notices
     * its checks. */
    VERSIONED_LOOP_BUDGET = 200,
    KERNEL_VERSIONING_BUDGET = 1000,

    /* The values that proof by enumeration may compute, at a few nanoseconds each, and the iterations of one loop that
     * it follows. A bitonic sort of 1024 keys takes 0.3 million. */
    ENUMERATION_BUDGET = 1 << 21,
    MAX_ENUMERATED_TRIPS = 256,

    /* A network of minima and maxima is tested for NaN if it has this many for each input. A median of nine has six. */
    EXTREMA_PER_INPUT = 3,
    /* A longer one is cut up, since finding its inputs is quadratic. A median of 25 has under 500. */
    MAX_NETWORK = 512,

    /* The rest are for GPUs, with speeds on an H200 as ratios to the same kernel in CUDA C. */

    /* The copies of a loop that constants do not count. A Collatz loop runs at 0.68 with one and 1.06 with eight; a
     * chain of multiplications at 0.99 with four, 1.06 with eight and 1.10 with sixteen. */
    MAX_LOOP_COPIES = 8,
    /* The same for a for loop with a branch in it. A search of neighbouring cells runs at 0.85 with one, 0.98 with two
     * and 0.95 with four. */
    MAX_BRANCHING_COPIES = 2,
    /* The same for one with a barrier or a shared atomic. An alignment of sequences runs at 0.71 with one, 0.92 with
     * two and 0.98 with four; a histogram at 1.38 with one and 1.58 with four. */
    MAX_COOPERATING_COPIES = 4,
    /* The same for a short while loop with an exit. An escape-time loop then takes 13 instructions a step, for 15. */
    MAX_EXITING_COPIES = 4,
    /* The size of those copies together. At a third of this, a rejection sampler falls from 0.97 to 0.90. */
    PARTIAL_UNROLL_BUDGET = 200,
    /* What follows an exit in its iteration is copied into it, if that is as small as stepping a few counters. */
    EXIT_TAIL_BUDGET = 8,

    /* The size of a branch whose loads are made before it. That takes a tile's border from 0.74 to 0.99, and a padded
     * 3 x 3 filter from 0.79 to 1.03. Twice this size gains nothing more. */
    EARLY_LOADS_BUDGET = 16,

    /* The threads that a multiprocessor need hold of a kernel that gathers in a loop, which leaves each 40 registers. A
     * sparse product runs at 0.79 with the 32 that the driver chooses, 0.96 with 40 and 0.95 with 48; sums of a table's
     * rows at 0.78, 0.69 and 0.60. */
    GATHERING_THREADS = 1536,
    /* The size of such a kernel, once it is unrolled. A larger one may need more registers than that. */
    GATHERING_BUDGET = 800,

    /* The blocks whose work one block does in a short kernel. A 3-D stencil runs at 1.00, 1.23 and 1.34 with one, two
     * and four. */
    INTERLEAVED_BLOCKS = 4,
    /* The size of such a kernel. A 3 x 3 median, at about 100, gains 4%; a 7 x 7 convolution runs out of registers, and
     * is thirteen times slower. */
    INTERLEAVE_BUDGET = 128,
};
