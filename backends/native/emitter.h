/* The state shared by the files that turn a plan into LLVM IR.
 *
 * Code that touches memory or decides a branch only ever runs while some lane is active. Inactive lanes hold any value,
 * but never poison. */
#pragma once

#include "backends/native/plan.h"

/* A value in all the lanes of a gang. Along an axis with a known step only the first is held: so each part is a scalar
 * unless spread.x is STEP_ANY, and there is one row of them unless spread.y is. */
typedef struct Lanes {
    IrType type;
    Spread spread;
    LLVMValueRef parts[MAX_PARTS]; /* row by row, with room in each for all the gang's columns */
} Lanes;

/* What the emitter knows of a node in the gang being emitted. */
typedef struct Slot {
    Lanes lanes;    /* its result; for a variable, the places that hold it */
    unsigned epoch; /* when that was made */
    /* For what is carried once for the whole block: as the region found it, and as its gangs leave it. */
    LLVMValueRef committed, pending;
    /* For a load that prefetches: its latest index, that at the end of the block before, and how far ahead it looks. */
    LLVMValueRef latest, earlier, distance;
} Slot;

enum { SCRATCH_COUNT = 4, TURNS_PER_POLL = 1024 };

typedef struct Emitter {
    LlvmUnit *unit;
    LLVMBuilderRef builder;
    const Plan *plan;
    Slot *slots; /* by node id */
    /* For the whole function. */
    LLVMValueRef frame, workspace, grid[3];
    LLVMValueRef fuel;            /* points to the turns left: a draft's in all, or else those until the next poll */
    LLVMValueRef *params, *bases; /* by index, and by memory id */
    LLVMValueRef scratch[SCRATCH_COUNT]; /* each has room for a value in every lane */
    LLVMBasicBlockRef stopped;
    /* The gang being emitted. */
    const Gang *gang;
    unsigned epoch;                /* rises with each gang, so that a slot of an earlier one is known to be stale */
    LLVMValueRef block[3];         /* the block's id, where threads cooperate */
    LLVMValueRef origin[3];        /* of the first lane: within that block, or else within the grid */
    const Lanes *mask;             /* NULL while every lane is active */
    LLVMValueRef assumptions_hold; /* an i1; NULL while it has made none */
    LLVMBasicBlockRef faulted;     /* made by its first check */
} Emitter;

/* lanes.c: values and masks. Operations on the mask hold for NULL too. */
LLVMTypeRef lanes_part_type(const Emitter *emitter, IrType type, Spread spread);
Lanes lanes_uniform(IrType type, LLVMValueRef scalar);
/* The first lane of a row, of a value whose step along x is known. */
LLVMValueRef lanes_scalar(Emitter *emitter, const Lanes *lanes, int row);
LLVMValueRef lanes_vector(Emitter *emitter, const Lanes *lanes, int row, int column);
/* A vector of bools, from its form in a Lanes to LLVM's i1s. */
LLVMValueRef lanes_to_bits(Emitter *emitter, LLVMValueRef vector);
/* The same value, held with less known about it. */
Lanes lanes_widen(Emitter *emitter, const Lanes *lanes, Spread spread);
/* Any pure operation, on operands other than the node's own if need be. */
Lanes lanes_compute(Emitter *emitter, const IrNode *node, const Lanes *const *operands, Spread spread);
Lanes lanes_binary(Emitter *emitter, IrOp op, const Lanes *a, const Lanes *b, Spread spread);
/* `active` in the active lanes, and `idle` in the others. */
Lanes lanes_blend(Emitter *emitter, const Lanes *active, const Lanes *idle);

/* Variables, which are Lanes of their places. */
Lanes variable_create(Emitter *emitter, IrType type, Spread spread);
Lanes variable_get(Emitter *emitter, const Lanes *variable);
void variable_set(Emitter *emitter, const Lanes *variable, const Lanes *value);

/* The active lanes in which the condition is as wanted. */
Lanes mask_narrow(Emitter *emitter, const Lanes *condition, bool wanted);
/* As an i1. */
LLVMValueRef mask_any(Emitter *emitter, const Lanes *mask);
LLVMValueRef mask_all(Emitter *emitter, const Lanes *mask);
LLVMValueRef mask_any_in_row(Emitter *emitter, const Lanes *mask, int row);
/* A part's i1s. Row -1 stands for a lane being active in any row. */
LLVMValueRef mask_part(Emitter *emitter, const Lanes *mask, int row, int column);
/* An integer with a bit for each lane, row after row; and the number of its lowest bit. */
LLVMValueRef mask_bits(Emitter *emitter, const Lanes *mask);
LLVMValueRef mask_first_lane(Emitter *emitter, LLVMValueRef bits);

/* serial.c: one lane at a time. */
typedef struct LaneReader {
    const Lanes *lanes;
    LLVMValueRef copy; /* NULL if the value follows from the lane's number */
} LaneReader;
LaneReader serial_reader(Emitter *emitter, const Lanes *lanes, int scratch);
LLVMValueRef serial_read(Emitter *emitter, const LaneReader *reader, LLVMValueRef lane);
void serial_store(Emitter *emitter, const IrNode *node, const Lanes *index);
Lanes serial_atomic(Emitter *emitter, const IrNode *node, const Lanes *index);

/* access.c: memory. */
LLVMValueRef access_bytes(Emitter *emitter, LLVMValueRef base, int64_t offset);
/* Where an access goes for an index that is in bounds, or for a vector of them. */
LLVMValueRef access_address(Emitter *emitter, const IrNode *node, LLVMValueRef index);
/* Stores a scalar or a vector as the node's memory holds it. */
void access_put(Emitter *emitter, const IrNode *node, LLVMValueRef address, LLVMValueRef value);
/* Does an IR_LOAD, IR_STORE, IR_ATOMIC or IR_CLEAR. */
Lanes access_emit(Emitter *emitter, const IrNode *node);

/* rearrange.c: if the statements begin by storing every field of consecutive records, does that at once, and says how
 * many did. */
size_t rearrange_store_records(Emitter *emitter, IrNode *const *statements, size_t count);

/* storage.c: for a node that is carried for each thread. */
Lanes storage_restore(Emitter *emitter, const IrNode *node);
void storage_save(Emitter *emitter, const IrNode *node, const Lanes *value);

/* statements.c: the code of one gang. */
void emit_statement(Emitter *emitter, const IrNode *node);
void emit_block(Emitter *emitter, const IrBlock *block);
/* A branch or loop that the whole gang takes together. `contents` emits its blocks, and `operand` gives its scalars. */
void emit_uniform_control(Emitter *emitter, const IrNode *node, void (*contents)(Emitter *, const IrBlock *),
                          LLVMValueRef (*operand)(Emitter *, const IrNode *));

/* prefetch.c: hints for loads that the processor would not foresee. */
void prefetch_beside(Emitter *emitter, const IrNode *load, const Lanes *index);
/* Where threads cooperate: before the first block, and as each one starts. */
void prefetch_begin(Emitter *emitter);
void prefetch_next_block(Emitter *emitter);

/* warps.c: for a gang that is one warp. */
Lanes emit_shuffle(Emitter *emitter, const IrNode *node);
Lanes emit_ballot(Emitter *emitter, const IrNode *node);

/* guards.c: the tests that a kernel makes of itself. */
void emit_check(Emitter *emitter, const IrNode *node);
/* For each turn of a loop. */
void emit_poll(Emitter *emitter, const IrNode *loop);
/* Adds the test of an assumed node to `assumptions_hold`. */
void emit_assumption(Emitter *emitter, const IrNode *node);

/* regions.c: a region, for the gang at `origin`; the wide one unless it does not fit before `x_end`. */
void emit_region(Emitter *emitter, const Region *region, LLVMValueRef x_end);
/* The kernel's body, for the block at `block`. */
void emit_cooperative_block(Emitter *emitter, const IrBlock *block);

/* function.c: the function itself, a KernelCode. */
void emit_kernel(LlvmUnit *unit, const Plan *plan, const char *symbol);
/* Reads the Frame at that offset. */
LLVMValueRef emit_frame_field(Emitter *emitter, LLVMTypeRef type, size_t offset);

/* A loop over unsigned int32s from `from`, by `step`, while below `to`. It has at least one turn. */
typedef struct Sweep {
    LLVMValueRef counter, to;
    int step;
    LLVMBasicBlockRef top; /* NULL where one turn is known to be all */
} Sweep;
Sweep sweep_begin(Emitter *emitter, LLVMValueRef from, LLVMValueRef to, int step);
void sweep_end(Emitter *emitter, const Sweep *sweep);

static inline const Lanes *lanes_of(const Emitter *emitter, const IrNode *node) {
    return &emitter->slots[node->id].lanes;
}
static inline const Behaviour *behaviour_of(const Emitter *emitter, const IrNode *node) {
    return &emitter->gang->behaviours[node->id];
}
/* How many rows and columns of parts are held. */
static inline int held_rows(const Emitter *emitter, Spread spread) {
    return spread.y == STEP_ANY ? emitter->gang->rows : 1;
}
static inline int held_columns(const Emitter *emitter, Spread spread) {
    return spread.x == STEP_ANY ? emitter->gang->columns : 1;
}
static inline int part_at(const Emitter *emitter, int row, int column) {
    return row * emitter->gang->columns + column;
}
static inline LLVMValueRef emit_int(const Emitter *emitter, int64_t value) {
    return llvm_int32(emitter->unit, (int32_t)value);
}
static inline LLVMValueRef emit_offset(const Emitter *emitter, LLVMValueRef value, int64_t offset) {
    if (offset == 0)
        return value;
    return LLVMBuildAdd(emitter->builder, value,
                        llvm_const(emitter->unit, IR_INT32, llvm_lanes(value), (uint32_t)offset), "");
}
static inline LLVMValueRef emit_read(const Emitter *emitter, LLVMValueRef variable) {
    return LLVMBuildLoad2(emitter->builder, LLVMGetAllocatedType(variable), variable, "");
}
/* Ends the current block with a jump, and goes on in another. */
static inline void emit_jump(const Emitter *emitter, LLVMBasicBlockRef to, LLVMBasicBlockRef next) {
    LLVMBuildBr(emitter->builder, to);
    LLVMPositionBuilderAtEnd(emitter->builder, next);
}
/* Goes on where the condition holds, and returns the new block for where it does not. */
static inline LLVMBasicBlockRef emit_when(const Emitter *emitter, LLVMValueRef condition) {
    LLVMBasicBlockRef then = llvm_add_block(emitter->unit, "then"), otherwise = llvm_add_block(emitter->unit, "else");
    LLVMBuildCondBr(emitter->builder, condition, then, otherwise);
    LLVMPositionBuilderAtEnd(emitter->builder, then);
    return otherwise;
}

/* Runs the statement that follows for each held part of a spread. */
#define FOR_EACH_PART(emitter, spread, row, column)                                                                    \
    for (int row = 0; (row) < held_rows(emitter, spread); (row)++)                                                     \
        for (int column = 0; (column) < held_columns(emitter, spread); (column)++)
