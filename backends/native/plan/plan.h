/* How a kernel will run on a CPU: everything that is decided before any code is made. docs/native.md gives the ideas.
 *
 * Here x, y and z are the plan's axes, which may be the kernel's in another order. */
#pragma once

#include "backends/native/plan/cpu.h"
#include "backends/native/plan/frame.h"
#include "backends/native/plan/tuning.h"
#include "core/ir/analysis/affine.h"
#include "core/ir/passes.h"

enum { MAX_LANES = 64, MAX_PARTS = 16, MAX_GROUP_SIZE = 4, MAX_QUEUE_LISTS = 4 };

/* A value's lane strides along x and along y. */
typedef struct Stride {
    int64_t x, y;
} Stride;

/* Whether a stride is known, does not fall, and is far too small for a gang's lanes to span an int32. */
static inline bool stride_is_small(int64_t stride) {
    return stride >= 0 && stride <= UINT16_MAX;
}

static inline bool stride_is_uniform(Stride stride) {
    return stride.x == 0 && stride.y == 0;
}

/* How far apart a part's lanes probably are: a few elements; any way, by arithmetic on their positions; or at random.
 */
typedef enum Spacing { SPACING_CLOSE, SPACING_SMOOTH, SPACING_ANY } Spacing;

/* What holds for a node in one kind of gang.
 *
 * A comparison of positions rarely changes within a gang, and a clamp or a remainder rarely breaks a run of indices. A
 * guess of that kind is either assumed, and tested before the gang starts, or speculated on by each access that it
 * would make contiguous. */
typedef struct Behaviour {
    Stride stride;
    Stride likely; /* the stride, if every guess in its expression holds */
    Spacing spacing;
    bool is_assumed, is_guessed; /* the guess is about this very operation: in `stride`, or only in `likely` */
    bool is_doubtful;            /* it rests on a guess about a period that the kernel keeps changing */
    uint8_t speculated_nodes;    /* the size of the expression from which `likely` comes */
    bool may_be_consecutive;     /* an index with no likely stride that is still worth comparing with a run */
    bool diverges;               /* a branch or loop that lanes may take differently */
    bool saturates;              /* a sum that stops at the largest value of a short lane */
    bool is_blended;             /* an IR_SET that must leave inactive lanes as they are */
} Behaviour;

/* Threads that run in step: `rows` along y, each of `columns` parts along x, each part a register's lanes. With one
 * lane it is scalar code. */
typedef struct Gang {
    int lanes, columns, rows;
    bool makes_assumptions;
    int short_bits; /* 8 or 16 if a varying integer is held in so few, which gives a register more lanes; else 0 */
    Behaviour *behaviours; /* by node id */
} Gang;

static inline int gang_parts(const Gang *gang) {
    return gang->columns * gang->rows;
}

static inline int gang_width(const Gang *gang) {
    return gang->columns * gang->lanes;
}

/* The stride of a value about which nothing is known. */
static inline Stride gang_varying(const Gang *gang) {
    return (Stride){gang->lanes > 1 ? STRIDE_VARYING : 0, gang->rows > 1 ? STRIDE_VARYING : 0};
}

static inline bool gang_is_square(const Gang *gang) {
    return gang->columns == 1 && gang->rows == gang->lanes && gang->lanes > 1;
}

/* Consecutive statements with no barrier among them, which every gang of a block runs before any goes on. */
typedef struct Region {
    IrBlock statements;
    uint32_t first, end; /* the ids of its nodes */
} Region;

/* Loads, or stores, of scalars that lie side by side for each thread: see groups.c. */
typedef struct Group {
    const IrNode *members[MAX_GROUP_SIZE]; /* in the order of their addresses */
    int count;
    const IrNode *leader; /* the one at which they are all made */
    int leader_place;
    uint32_t first, last; /* the least and greatest of their ids */
} Group;

typedef enum GroupForm { GROUP_APART, GROUP_DENSE, GROUP_TRANSPOSED, GROUP_PAIRED } GroupForm;

typedef struct QueueList {
    const IrMemory *memory;
    uint32_t site; /* of the check of a slot */
} QueueList;

/* Vectors that threads append to, at slots that one counter gives out: see queues.c. */
typedef struct Queue {
    const IrNode *atomic; /* one of those that take a slot, or NULL if the kernel has no queue */
    QueueList lists[MAX_QUEUE_LISTS];
    int count;
} Queue;

/* What holds for a node in any gang. */
typedef struct Facts {
    const IrNode *node;
    const IrNode *control; /* the branch or loop that it is directly in, or NULL */
    bool is_in_body;       /* of that, and not in its other block */
    const Group *group;    /* or NULL */
    uint32_t last_use;     /* the last node that has it as an operand; of a variable, the last IR_GET */
    int global_axis;       /* the kernel's axis that this node is the global id along, or -1 */
    bool is_used;          /* by anything but a global id or a lane id */
    bool is_in_index;
    bool is_bounds_test; /* the condition of a check, which a gang that assumes anything of it assumes to hold */
    bool is_fixed;       /* for the whole launch */
    bool is_lane_id;     /* in a kernel whose gang is a warp */
    bool is_literal;     /* a function of constants and of that, so LLVM folds it to a constant vector */
    bool is_in_block;    /* a function of constants and of the thread's ids within its block */
    bool has_barrier;
    bool is_negated;    /* a flag that a loop runs until, whose variable holds its negation */
    bool is_queued;     /* an atomic that takes a slot of the queue, a check of that, or a store there */
    bool leads_stream;  /* an access that prefetches what later gangs will want */
    bool walks_row;     /* a load that goes on by one element in each iteration of its loop */
    bool jumps;         /* a load or store in a vector, at an index that a long loop within its region changes */
    bool is_recomputed; /* cheap enough to compute again in any region that needs it */
    bool is_carried;    /* kept from its region for later ones */
    bool is_per_block;  /* where lanes are blocks: the same for all of a block's threads, so it is carried once */
    bool is_early;      /* can be computed as its region starts */
    size_t offset;      /* in the workspace, if it is carried for each thread */
} Facts;

/* A test that limits a region's work to the threads on one side of where `moving` meets `fixed`. */
typedef struct Bound {
    const IrNode *moving, *fixed; /* the first moves by one from each thread to the next */
    bool rises, is_upper, is_inclusive;
} Bound;

typedef struct Bounds {
    Bound items[4];
    int count;
} Bounds;

/* What a kernel is being compiled for. */
typedef struct Goal {
    Effort effort;
    bool has_many_blocks; /* enough along x to give every worker gangs whose lanes are blocks */
    IrFixedParams fixed;
} Goal;

static inline bool goal_fixes_params(const Goal *goal) {
    for (int i = 0; i < goal->fixed.count; i++)
        if (goal->fixed.values[i] != 0)
            return true;
    return false;
}

typedef struct Callee {
    const IrKernel *kernel; /* as calls name it */
    const struct Plan *plan;
} Callee;

typedef struct Plan {
    Arena *arena;
    const IrKernel *kernel;
    const Cpu *cpu;
    Effort effort;
    bool is_large;   /* so it gets only the narrow gang, in its most compact form */
    bool is_tangled; /* it has so many branches and loops that it gets LLVM's quick code generator */
    bool is_callee;  /* so each lane has parameters of its own */
    bool cooperates; /* a block's threads share memory or barriers, so they run on one worker, block by block */
    /* Then the lanes may be neighbouring blocks instead of neighbouring threads. A block is seen as one thread wide,
     * and its threads lie along y and z. The wide gang is square, and serves to transpose what goes to and from
     * vectors. */
    bool is_across_blocks;
    bool sees_blocks;   /* it asks where in its block a thread is along x, so a gang is best kept within one */
    bool is_idempotent; /* a thread may run twice, so gangs may overlap */
    int32_t block[3];   /* along the plan's axes */
    int lanes;          /* of the narrow gang, and of the parts that storage is laid out in */
    /* The wide gang runs wherever it fits and its assumptions hold, and the narrow one elsewhere. That is a single
     * part, or a warp in a kernel with warp operations. */
    Gang wide, narrow;
    bool has_wide;
    /* Where the narrow gang is far slower, runs that are too short for the wide one go to this. It has the wide gang's
     * rows and assumptions, fewer columns, and a mask. */
    Gang remainder;
    int remainder_cost; /* of a run of it, as the threads that the narrow gang does in that time; 0 if there is none */
    Facts *facts;       /* by node id */
    size_t *memory_offsets; /* in the workspace, by memory id */
    Queue queue;
    LIST(Callee) callees;
    Tiling tiling;
    /* Another plan that may prove faster, or NULL: one thread at a time, or lanes of threads beside lanes of blocks. */
    struct Plan *twin;
} Plan;

extern const IrTarget native_target;

/* The longest region that starts at that statement; it is empty if the statement is or holds a barrier. */
Region plan_region_at(const Plan *plan, const IrBlock *block, size_t start);
/* Where lanes are blocks: whether the region is one for the square gang. */
bool plan_region_transposes(const Plan *plan, const Region *region);
/* Along the first axis of the block. */
Bounds plan_find_bounds(const Plan *plan, const Region *region);
GroupForm plan_group_form(const Plan *plan, const Gang *gang, const IrNode *access);
/* Whether the access is a load that first looks for its lanes among a few neighbouring elements. */
bool plan_tries_window(const Plan *plan, const Gang *gang, const IrNode *access);
/* Whether the gang makes a check between the group's first access and its last. */
bool plan_group_spans_check(const Plan *plan, const Gang *gang, const Group *group);
/* The place of a call's callee among the plan's. */
size_t plan_callee_number(const Plan *plan, const IrNode *call);
/* Whether the node is a loop that may run for long, and so must poll. */
bool plan_is_long_loop(const IrNode *node);
/* Whether a divergent while's head only computes a condition, which no lane meets again once it has left. */
bool plan_condition_is_mask(const Plan *plan, const Gang *gang, const IrNode *loop);
/* Whether an atomic applies an associative operation, and the operand that changes nothing. */
bool plan_combines(const IrNode *atomic);
IrBits plan_atomic_identity(const IrNode *atomic);
/* Whether an atomic with that lane stride is done on whole vectors, if no other worker sees its memory. */
bool plan_updates_runs(const Plan *plan, const IrNode *atomic, int64_t stride);

/* Whether a check has been made already, for the gang's whole run. */
static inline bool plan_assumes_check(const Plan *plan, const Gang *gang, const IrNode *check) {
    return plan->facts[check->args[0]->id].is_bounds_test && gang->behaviours[check->args[0]->id].is_assumed;
}

/* Whether a carried node is one value for the whole block. */
static inline bool plan_is_block_wide(const Plan *plan, const IrNode *node) {
    return plan->cooperates && (node->variance == IR_UNIFORM || plan->facts[node->id].has_barrier);
}

/* Whether the gang may have to do nearly all the work. Other code is kept small rather than fast. */
static inline bool plan_is_main_gang(const Plan *plan, const Gang *gang) {
    return plan->effort == EFFORT_FULL && !plan->is_large &&
           (!plan->has_wide || plan->is_across_blocks || gang != &plan->narrow);
}

/* Whether each lane has a copy of the memory. Its elements are then vectors, with a lane for each copy. */
static inline bool plan_is_interleaved(const Plan *plan, const IrMemory *memory) {
    return memory->space == IR_PRIVATE || (memory->space == IR_SHARED && plan->is_across_blocks);
}

/* The plan's axis that a block's threads lie along, for one of the kernel's. */
static inline int plan_thread_axis(const Plan *plan, int axis) {
    if (plan->is_across_blocks)
        return (axis + 1) % 3;
    return axis == plan->tiling.axes[0] ? 0 : 1 + (axis != plan->tiling.axes[1]);
}

/* Storage for each thread is laid out by parts, row after row, for a whole block or else for one gang. */
static inline int plan_parts_per_row(const Plan *plan) {
    return plan->cooperates ? (plan->block[0] - 1) / plan->lanes + 1 : plan->wide.columns;
}

/* A bool is stored as an int32. */
static inline uint32_t plan_stored_size(IrType type) {
    return type == IR_BOOL ? sizeof(int32_t) : ir_type_size(type);
}

/* Whether threads whose indices have that stride touch neighbouring bytes. */
static inline bool plan_is_contiguous(const IrNode *access, int64_t stride) {
    return stride == 1 && access->memory->stride == ir_access_size(access);
}
