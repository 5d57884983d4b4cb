/* The state shared by the files that turn a plan into LLVM IR, and the pieces of control flow that they all build.
 *
 * Masked loads aside, code that touches memory only ever runs while some lane is active. Inactive lanes hold any value,
 * but never poison. Each file of this folder uses only those before it in meson.build. */
#pragma once

#include "backends/llvm/unit.h"
#include "backends/native/plan/plan.h"

/* A value in all the lanes of a gang. Along an axis with a known stride only the first is held: so each part is a
 * scalar unless stride.x is varying, and there is one row of them unless stride.y is. */
typedef struct Lanes {
    IrType type;
    Stride stride;
    LLVMValueRef parts[MAX_PARTS]; /* row by row, with room in each for all the gang's columns */
} Lanes;

/* What the emitter knows of a node in the gang being emitted. */
typedef struct Slot {
    Lanes lanes;    /* its result; for a variable, the places that hold it */
    unsigned epoch; /* when that was made */
    /* For what a run works out once: its value in the first gang, and the `run_start` that this belongs to. */
    Lanes *at_run_start;
    LLVMValueRef run;
    /* For what is carried once for the whole block: as the region found it, and as its gangs leave it. */
    LLVMValueRef committed, pending;
    /* For a load that prefetches: its latest index, that at the end of the block before, and how far ahead it looks. */
    LLVMValueRef latest, earlier, distance;
} Slot;

enum { SCRATCH_COUNT = 4 };

typedef struct Emitter {
    LlvmUnit *unit;
    LLVMBuilderRef builder;
    const Plan *plan;
    Slot *slots; /* by node id */
    /* For the whole function. */
    LLVMValueRef frame, workspace, grid[3];
    LLVMValueRef fuel; /* points to the iterations left: the baseline tier's in all, or else until the next poll */
    LLVMValueRef *params, *bases;        /* by index, and by memory id */
    LLVMValueRef *callees;               /* in the plan's order */
    LLVMValueRef scratch[SCRATCH_COUNT]; /* each has room for a value in every lane */
    LLVMValueRef batched;                /* points to the number of items that wait to be appended to the queue */
    LLVMBasicBlockRef stopped;
    /* The gang being emitted. */
    const Gang *gang;
    unsigned epoch;            /* rises with each gang, so that a slot of an earlier one is known to be stale */
    LLVMValueRef block[3];     /* the block's id, where threads cooperate */
    LLVMValueRef origin[3];    /* of the first lane: within that block, or else within the grid */
    LLVMValueRef run_start;    /* where the wide gang's assumptions were tested, or NULL */
    const Lanes *mask;         /* NULL while every lane is active */
    bool is_early;             /* a node is being computed ahead of its place, which no thread may ever reach */
    LLVMBasicBlockRef faulted; /* made by its first check */
} Emitter;

LLVMValueRef emit_byte_offset(Emitter *emitter, LLVMValueRef base, int64_t offset);
/* The address of an element that takes `size` bytes. The index is taken as signed. */
LLVMValueRef emit_element(Emitter *emitter, LLVMValueRef base, LLVMValueRef index, uint64_t size);
/* Reads the Frame at that offset. */
LLVMValueRef emit_frame_field(Emitter *emitter, LLVMTypeRef type, size_t offset);
/* The lesser of two unsigned integers. */
LLVMValueRef emit_least(Emitter *emitter, LLVMValueRef a, LLVMValueRef b);
/* Tells LLVM that a load or store overlaps only those with the same name. */
void emit_alias_class(Emitter *emitter, LLVMValueRef access, const char *name);

/* A loop over unsigned int32s from `from`, by `step`, while below `to`. It has at least one iteration. */
typedef struct Sweep {
    LLVMValueRef counter, to;
    int step;
    LLVMBasicBlockRef top; /* NULL where one iteration is known to be all */
} Sweep;
Sweep sweep_begin(Emitter *emitter, LLVMValueRef from, LLVMValueRef to, int step);
void sweep_end(Emitter *emitter, const Sweep *sweep);

static inline const Lanes *lanes_of(const Emitter *emitter, const IrNode *node) {
    return &emitter->slots[node->id].lanes;
}
static inline const Facts *facts_of(const Emitter *emitter, const IrNode *node) {
    return &emitter->plan->facts[node->id];
}
static inline const Behaviour *behaviour_of(const Emitter *emitter, const IrNode *node) {
    return &emitter->gang->behaviours[node->id];
}
/* How many rows and columns of parts are held. */
static inline int held_rows(const Emitter *emitter, Stride stride) {
    return stride.y == STRIDE_VARYING ? emitter->gang->rows : 1;
}
static inline int held_columns(const Emitter *emitter, Stride stride) {
    return stride.x == STRIDE_VARYING ? emitter->gang->columns : 1;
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
static inline LLVMValueRef emit_round_down(const Emitter *emitter, LLVMValueRef value, int power_of_two) {
    return LLVMBuildAnd(emitter->builder, value, emit_int(emitter, -power_of_two), "");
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

/* Runs the statement that follows for each held part of a stride. */
#define FOR_EACH_PART(emitter, stride, row, column)                                                                    \
    for (int row = 0; (row) < held_rows(emitter, stride); (row)++)                                                     \
        for (int column = 0; (column) < held_columns(emitter, stride); (column)++)
