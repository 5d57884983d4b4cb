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
    /* What unrolling may add to a whole kernel, which bounds the time that it adds to a compilation. */
    KERNEL_UNROLL_BUDGET = 3000,

    /* The longest private array that becomes variables. A GPU's thread has at most 255 registers. */
    MAX_SCALARISED_LENGTH = 128,
    /* The selects that a GPU may spend on indices of one such array that are not constants. The nine of a D2Q9
     * lattice's bounce-back take 81. */
    SELECT_CHAIN_BUDGET = 128,

    /* A loop that is known to end within this size of work never looks at the stop flag. */
    SHORT_LOOP_WORK = 1 << 14,
};
