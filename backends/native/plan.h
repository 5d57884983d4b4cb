/* How a kernel will run on a CPU: everything that is decided before any code is made. docs/native.md gives the ideas.
 *
 * Here x, y and z are the plan's axes, which may be the kernel's in another order. */
#pragma once

#include "backends/native/cpu.h"
#include "backends/native/frame.h"

enum { MAX_LANES = 16, MAX_PARTS = 16 };

/* How an int32 changes from one thread to the next along x and along y: by a constant, with wrapping, or in any way.
 * Other types have only 0 and STEP_ANY. */
typedef struct Spread {
    int64_t x, y;
} Spread;

#define STEP_ANY INT64_MIN

/* Whether a step is known, does not fall, and is far too small for a gang's lanes to span an int32. */
static inline bool step_is_small(int64_t step) {
    return step >= 0 && step <= UINT16_MAX;
}

static inline bool spread_is_uniform(Spread spread) {
    return spread.x == 0 && spread.y == 0;
}

/* What holds for a node in one kind of gang. */
typedef struct Behaviour {
    Spread spread;
    bool diverges;   /* a branch or loop that lanes may take differently */
    bool may_run;    /* an index that is likely to be consecutive along x, even if its step is not known */
    bool is_assumed; /* the spread is a guess, to be tested before the gang starts */
    bool is_blended; /* an IR_SET that must leave inactive lanes as they are */
} Behaviour;

/* Threads that run in step: `rows` along y, each of `columns` parts along x, each part a register's lanes. */
typedef struct Gang {
    int columns, rows;
    bool makes_assumptions;
    Behaviour *behaviours; /* by node id */
} Gang;

static inline int gang_parts(const Gang *gang) {
    return gang->columns * gang->rows;
}

/* The spread of a value about which nothing is known. */
static inline Spread gang_varying(const Gang *gang) {
    return (Spread){STEP_ANY, gang->rows > 1 ? STEP_ANY : 0};
}

/* Consecutive statements with no barrier among them, which every gang of a block runs before any goes on. */
typedef struct Region {
    IrBlock statements;
    uint32_t first, end; /* the ids of its nodes */
} Region;

/* What holds for a node in any gang. */
typedef struct Facts {
    const IrNode *node;
    uint32_t end;       /* the first id after its contents */
    uint32_t last_read; /* of a variable: the last IR_GET */
    int global_axis;    /* the kernel's axis that this node is the global id along, or -1 */
    bool is_used;       /* by anything but a global id */
    bool has_barrier;
    bool jumps;         /* a load from a vector, at an index that a long loop within its region changes */
    bool is_recomputed; /* cheap enough to compute again in any region that needs it */
    bool is_carried;    /* kept from its region for later ones */
    bool is_early;      /* can be computed as its region starts */
    size_t offset;      /* in the workspace, if it is carried for each thread */
} Facts;

typedef struct Plan {
    Arena *arena;
    const IrKernel *kernel;
    const Cpu *cpu;
    Effort effort;
    bool cooperates;  /* a block's threads share memory or barriers, so they run on one worker, block by block */
    int32_t block[3]; /* along the plan's axes */
    int lanes;
    /* The wide gang runs wherever it fits and its assumptions hold, and the narrow one elsewhere. That is a single
     * part, or a warp in a kernel with warp operations. */
    Gang wide, narrow;
    bool has_wide;
    Facts *facts;           /* by node id */
    size_t *memory_offsets; /* in the workspace, by memory id */
    Tiling tiling;
} Plan;

/* The copy of a kernel that plans are made for. Of the original it shares only names and sites. */
IrKernel *native_prepare(Arena *arena, const IrKernel *kernel);

/* For one thread, counting one turn of each long loop. */
typedef struct Workload {
    uint64_t operations;
    uint64_t looping; /* those of them in long loops, counted again for each loop around them */
    bool has_long_loops;
} Workload;

Workload plan_measure(const IrKernel *kernel);
/* False means diag says why. */
bool plan_make(Plan *plan, Arena *arena, const IrKernel *kernel, const Cpu *cpu, Effort effort, Diag *diag);

/* The steps of plan_make. */
void plan_find_facts(Plan *plan);
void plan_find_spreads(const Plan *plan, Gang *gang);
void plan_choose_axes(Plan *plan);
void plan_choose_gang(Plan *plan);

/* The longest region that starts at that statement; it is empty if the statement is or holds a barrier. */
Region plan_region_at(const Plan *plan, const IrBlock *block, size_t start);
/* The turns of a counted loop with constant bounds, or -1. */
int64_t plan_constant_turns(const IrNode *loop);
/* Whether the node is a loop that may run for long, and so must poll. */
bool plan_is_long_loop(const IrNode *node);

/* Whether a carried node is one value for the whole block. */
static inline bool plan_is_block_wide(const Plan *plan, const IrNode *node) {
    return plan->cooperates && (node->variance == IR_UNIFORM || plan->facts[node->id].has_barrier);
}

static inline int plan_width(const Plan *plan, const Gang *gang) {
    return gang->columns * plan->lanes;
}

static inline bool plan_is_square(const Plan *plan, const Gang *gang) {
    return gang->columns == 1 && gang->rows == plan->lanes;
}

/* Whether the gang is expected to do nearly all the work. Other code is kept small rather than fast. */
static inline bool plan_is_main_gang(const Plan *plan, const Gang *gang) {
    return plan->effort == EFFORT_FULL && (!plan->has_wide || gang == &plan->wide);
}

/* Storage for each thread is laid out by parts, row after row, for a whole block or else for one gang. */
static inline int plan_parts_per_row(const Plan *plan) {
    return plan->cooperates ? (plan->block[0] + plan->lanes - 1) / plan->lanes : plan->wide.columns;
}

/* A bool is stored as an int32. */
static inline uint32_t plan_stored_size(IrType type) {
    return type == IR_BOOL ? sizeof(int32_t) : ir_type_size(type);
}

/* Whether threads that are `step` elements apart touch neighbouring bytes. */
static inline bool plan_is_contiguous(const IrNode *access, int64_t step) {
    return step == 1 && access->memory->stride == ir_access_size(access);
}
