/* The constants that Native is tuned by. Measurements are from tests/bench on a Sapphire Rapids or a Zen 3. Times are
 * in the units of ir_cpu_costs, about half a cycle, and sizes in operations on whole vectors. */
#pragma once

/* The shape of the wide gang. */
enum {
    /* A fused multiply-add takes four cycles and two can start in each, so a loop needs eight chains of them. */
    MAX_LOOP_PARTS = 8,
    /* A gang stays in a loop until its last lane leaves, so each further part also wastes more. */
    MAX_DIVERGENT_PARTS = 4,
    /* Without loops the processor overlaps one gang with the next, and parts only share the scalar work. */
    MAX_STRAIGHT_PARTS = 4,
    /* Straight code may want this percentage of the registers. Black-Scholes is a sixth faster in four parts that spill
     * a little than in two that do not. */
    REGISTER_PRESSURE_PERCENT = 150,
    /* The size of a gang's code. It takes LLVM about 40 ms. */
    CODE_BUDGET = 1200,
    /* The size of one part's code past which a kernel is large. Some of LLVM's passes take time in proportion to the
     * square of that: 500 strided loads took 48 s, and take under 1 s as gathers. An unrolled 8 x 8 DCT has about 1500.
     */
    LARGE_SIZE = 2500,
    /* The nodes that expanding calls may add. A thousand calls compile in 0.1 s and 12 MiB, and expanded in 1.4 s and
     * 250 MiB. */
    MAX_EXPANSION = 10000,
    /* What a branch or loop, and a region, add to that size. */
    CONTROL_SIZE = 6,
    REGION_SIZE = 30,
    /* So much of that makes a kernel tangled. LLVM's strength reduction takes 46 s over 1000 regions, and 0.4 s over
     * 100. */
    TANGLED_SIZE = 4500,
    /* The bytes of a gang's private arrays, which should stay in the first-level cache. */
    PRIVATE_BUDGET = 32 * 1024,
    /* The rows that a worker goes down before it goes along, where rows share what they load. */
    BAND_ROWS = 64,
    /* A constant period this many times a gang's width leaves few gangs astride its ends. */
    RARE_PERIODS = 8,
    /* The shortest constant period of an index that is cut into runs. A stencil on rows of 24 is then twice as fast
     * with AVX-512, and one on rows of 100 four times. */
    MIN_RUN_LENGTH = 24,
    /* The same in straight code with many loads. On a Zen 5, a batch of 12 x 12 products is then 2.6 times as fast, and
     * a 3 x 3 filter on rows of 12 twice. With three loads, with a loop, or mostly with AVX2, such runs are slower. */
    MIN_BUSY_RUN_LENGTH = 8,
    MANY_LOADS = 8,
    /* The largest index that is worked out a second time, on scalars, to see whether its lanes are consecutive. */
    MAX_SPECULATED_NODES = 24,
    /* The largest expression that a later region computes again, rather than loads from the workspace. */
    MAX_RECOMPUTED_NODES = 40,
    /* The most scalars from one lane's to the next for which whole vectors and shuffles beat a load for each lane. */
    MAX_PICKED_STRIDE = 4,
    /* The shortest vector that is worth loading for each lane, in place of gathers. */
    MIN_GROUP_BYTES = 16,
    /* The largest body of a loop that is copied for the sake of such a group. Past it, a gather is a small part. */
    MAX_WIDENED_BODY = 48,
};

/* What the choice between lanes of threads, lanes of blocks and scalar code rests on. */
enum {
    /* For each lane. A gather of sixteen takes about 20 cycles, whatever its mask. */
    GATHER_TIME = 3,
    /* For a part that is picked from a window. Doubling a picture's size takes 30% of its time with gathers. */
    WINDOW_TIME = 14,
    /* For each lane of an integer division by a variable, which goes through float64. */
    LANE_DIVISION_TIME = 4,
    /* For each active lane, to pass the operands of a scattered store or an atomic through memory. */
    LANE_LOOP_TIME = 4,
    /* For each lane, where neighbouring lanes are in different blocks and so in different pages. */
    FAR_ACCESS_TIME = 8,
    /* A processor starts about this many scalar operations in the time of one on a vector. */
    SCALAR_ISSUE_RATIO = 2,
    /* A mispredicted branch, which ends most loops whose trip count comes from memory. */
    MISPREDICTION_TIME = 30,
    /* How many times the mean trip count a gang spends in such a loop. Rows of log-normal lengths keep 23% of the lanes
     * busy, and rows of Poisson lengths about 60%. */
    RAGGED_LOOP_FACTOR = 3,
    /* Scalar code is compiled too if it is estimated at no more than this many times the gang's time. Estimates have
     * been out by five times either way: a sparse product is three times faster as scalars, and a cell list four times
     * slower. */
    SCALAR_CHANCE = 1,
    /* Lanes of blocks are chosen if they are estimated at no more than this percentage of the time of lanes of threads.
     */
    ACROSS_BLOCKS_PERCENT = 70,
    /* Up to this, both are compiled. The estimate does not know how often a guard splits a gang, nor which loads must
     * wait for a store: a wavefront that it puts at 91% takes 22%. */
    ACROSS_BLOCKS_CHANCE_PERCENT = 120,
    /* For lanes of blocks, the grid must keep this percentage of those lanes busy. */
    BUSY_LANES_PERCENT = 70,
    /* The shared arrays of all the blocks in a gang, which should stay in the second-level cache. */
    ACROSS_BLOCKS_BUDGET = 512 * 1024,
};

/* Runs that are too short for the wide gang. */
enum {
    /* To solve for one assumption's horizon. */
    HORIZON_TIME = 5,
    /* A remainder gang is compiled if a part of it takes at most this percentage of the narrow gang's time. */
    REMAINDER_PERCENT = 50,
};

/* Emission. */
enum {
    /* An arm this short costs less to run with no lane active than to test for. */
    MAX_UNTESTED_ARM = 12,
    /* The same for the body of a loop, which then runs once too often. */
    MAX_UNTESTED_BODY = 48,
    /* A long loop reads the stop flags this seldom. Counting takes an integer unit, which vector code leaves idle. */
    ITERATIONS_PER_POLL = 1024,
    /* The most nodes in one of LLVM's blocks, in a large kernel. Selecting a block's instructions is quadratic. */
    MAX_BLOCK_NODES = 256,
    /* The widest store that scalars are read back from. Intel's cores do not forward the upper half of 64 bytes. */
    MAX_FORWARDED_BYTES = 32,
    /* The items that a worker collects before it takes their slots in a queue. */
    QUEUE_BATCH = 1024,
    /* Copies of the body of a loop over lanes. */
    UNROLLED_LANES = 4,
    CACHE_LINE = 64,
    /* In bytes, along a stream. It makes a five-point stencil a quarter faster, and Parallel.reduce by half; 2048 and
     * 8192 do no better.
     * Records go at least two gangs ahead, which makes those of 16 bytes a fifth faster than one does. */
    PREFETCH_DISTANCE = 1024,
    /* The same down a column, where a square gang meets sixteen streams a line at a time. */
    COLUMN_PREFETCH_DISTANCE = 128,
    /* A D2Q9 lattice has 19, and a D3Q27 one 55. */
    MAX_STREAMS = 128,
    /* In elements. Blocks that are further apart than this are not taken to follow a pattern. */
    FURTHEST_PREFETCH = 1 << 15,
};

/* The baseline tier, in operations on whole vectors. */
enum {
    /* It may work for about as long as optimising would take. */
    BASELINE_ALLOWANCE = 1 << 22,
    /* Charged for each launch, so that many tiny ones add up too. */
    LAUNCH_COST = 1 << 14,
    /* What it expects of a long loop. A guess that is too low costs the whole allowance, so this one is high. */
    BASELINE_TRIP_COUNT = 64,
    /* Of the vectors that are copied, so that a launch can be undone. Copying this takes about a millisecond. */
    MAX_SAVED_BYTES = 4 << 20,
};

/* Code for the values of small parameters. */
enum {
    /* A loop over three channels is then eleven times as fast, and `i mod 12` four. */
    MAX_FIXED_VALUE = 16,
    /* For one kernel. The stages of an FFT have five small spans. */
    MAX_FIXED_VERSIONS = 8,
};

/* Scheduling. A core does a few units of work in each nanosecond. */
enum {
    /* Less is done sooner than helpers would be of use. */
    INLINE_WORK = 1 << 15,
    /* A few helpers are gathered sooner than many. On two cores, a loop of launches breaks even at twice this, and is
     * 1.6 times as fast at eight times. */
    INLINE_WORK_PER_WORKER = 1 << 12,
    /* So that taking a chunk costs little beside it. */
    MIN_CHUNK_WORK = 1 << 13,
    /* Between chunks a worker sees whether to stop. */
    MAX_CHUNK_WORK = 1 << 22,
    /* The last worker then ends within a few percent of the others. */
    CHUNKS_PER_WORKER = 32,
    /* The most chunks from one trial of a twin to the next, for each time that the loser is slower. A trial then
     * costs the first worker under 1%. */
    MAX_TRIAL_INTERVAL = 128,
    /* Of all the workers' copies of the vectors that a kernel reduces into. */
    MAX_PRIVATISED_BYTES = 256 << 20,
    /* Copies must be filled and merged, but each unit of work holds about as many cycles of locked instructions. */
    PRIVATISED_BYTES_PER_WORK = 4,
};
