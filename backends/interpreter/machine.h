/* One launch on the Interpreter, as the files of this folder share it.
 *
 * Blocks run one at a time. Within a block, each node is run for every thread that reaches it before the next node
 * starts, so all threads are at a barrier or a warp operation together and none ever has to wait. */
#pragma once

#include "backends/interpreter/plan.h"
#include "backends/interpreter/shadow.h"
#include "core/runtime/backend.h"

/* The threads that reach a node, by their ranks in the block, ascending. */
typedef struct Threads {
    uint16_t *ranks;
    size_t count;
} Threads;

/* The bytes behind an IrMemory. */
typedef struct Region {
    char *bytes;
    size_t size;
    size_t thread_stride; /* from one thread's copy to the next; 0 unless it is private */
    int scalar_shift;     /* from a byte's offset to its scalar's number in the shadow */
    size_t shadow_start;  /* the offset of its first scalar: of a storage, only what the views span is watched */
    Shadow shadow;        /* without `writes` where there can be no race */
    uint32_t *written_by; /* of a shared array: for each scalar, the last block that gave it a value */
} Region;

/* A race, or a read of shared memory that was never written. */
typedef struct Mistake {
    bool is_race;
    uint32_t block;
    Touch touch;
    int32_t index;
    Rival rival;
} Mistake;

/* Whether threads have done the two things with which one can hand data to another without a barrier. */
typedef struct Signals {
    bool has_fence, has_atomic;
} Signals;

typedef struct Machine {
    const Plan *plan;
    const Launch *launch;
    size_t thread_count;
    IrBits *registers;      /* each has a value for every thread */
    IrBits *scratch;        /* one more register */
    uint16_t *ranks;        /* every thread, then room for one set of them at each depth */
    uint16_t *positions[3]; /* by rank */
    Region *regions;        /* by memory id */
    int32_t block[3];
    Moment now;
    Costs *costs;   /* by node id; NULL unless the launch is profiled */
    uint64_t steps; /* a measure of the time taken so far, for the launch's step_limit */
    Signals signals_in_phase, signals_in_launch;

    LaunchResult result;
    Status *status; /* after LAUNCH_FAULTED */
    bool has_mistake;
    Mistake mistake; /* the first; unless the launch is traced, it ends with LAUNCH_REPORTED */
} Machine;

static inline IrBits *machine_values(const Machine *machine, const IrNode *node) {
    return node ? machine->registers + machine->plan->registers[node->id] * machine->thread_count : NULL;
}

/* How many bytes into its memory a load, store or atomic is. */
static inline size_t machine_access_offset(const IrNode *node, IrBits index) {
    return index * node->memory->stride + node->offset;
}

/* These two return false when the launch must stop; the machine's result says why. */
bool execute_block(Machine *machine);
bool access_memory(Machine *machine, const IrNode *node, Threads threads);

/* Count what a GPU would spend on any node, on an access, and on the test of a branch or loop. */
void meter_step(Machine *machine, const IrNode *node, Threads threads);
void meter_access(Machine *machine, const IrNode *node, Threads threads);
void meter_branch(Machine *machine, const IrNode *node, Threads threads, const IrBits *condition);

/* `ir` is the plan's kernel with this launch's own names and spans. */
void mistake_report(const Machine *machine, const IrKernel *ir, Diag *diag);
