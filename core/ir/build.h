/* Building IR. Each call appends to the builder's current block; pure operations on constants are folded, and a few
 * integer identities applied, so a result may be a node that already exists. */
#pragma once

#include "core/ir/ir.h"

typedef struct IrBuilder {
    Arena *arena;
    IrKernel *kernel;
    IrBlock *block; /* set it to a node's `body` or `other` to build inside that node */
    Span span;      /* given to each new node */
} IrBuilder;

/* A bare node with up to three operands, for the caller to complete. Nothing is folded. */
IrNode *ir_emit(IrBuilder *builder, IrOp op, IrType type, IrNode *a, IrNode *b, IrNode *c);

/* Builds in a block, in the body of a new IR_IF, or in that of a new loop that runs while a bool variable holds, until
 * ir_leave gets back what these return. */
IrBlock *ir_enter(IrBuilder *builder, IrBlock *block);
IrBlock *ir_enter_if(IrBuilder *builder, IrNode *condition);
IrBlock *ir_enter_while(IrBuilder *builder, IrNode *local);
void ir_leave(IrBuilder *builder, IrBlock *outer);

IrNode *ir_const(IrBuilder *builder, IrType type, IrBits bits);
/* A constant of any type that has this value. */
IrNode *ir_int(IrBuilder *builder, IrType type, int64_t value);
IrNode *ir_float(IrBuilder *builder, IrType type, double value);
IrNode *ir_int32(IrBuilder *builder, int32_t value);
IrNode *ir_bool(IrBuilder *builder, bool value);
/* IR_PARAM, IR_THREAD_ID, IR_BLOCK_ID or IR_GRID_SIZE. */
IrNode *ir_input(IrBuilder *builder, IrOp op, uint32_t index);
/* The thread's number within its block, x counting fastest. */
IrNode *ir_thread_rank(IrBuilder *builder);

/* Pure operations; the result's type follows from the operands. */
IrNode *ir_unary(IrBuilder *builder, IrOp op, IrNode *a);
IrNode *ir_binary(IrBuilder *builder, IrOp op, IrNode *a, IrNode *b);
IrNode *ir_ternary(IrBuilder *builder, IrOp op, IrNode *a, IrNode *b, IrNode *c);
/* IR_CONVERT or IR_BITCAST; a value that has the type already is returned as it is. */
IrNode *ir_cast(IrBuilder *builder, IrOp op, IrType type, IrNode *a);
/* The callee is finished, and lives as long as the kernel. Operands that it lacks are NULL. */
IrNode *ir_call(IrBuilder *builder, const IrKernel *callee, IrNode *a, IrNode *b, IrNode *c);
/* What an integer is after being stored as a narrow type and loaded again. */
IrNode *ir_wrap(IrBuilder *builder, ScalarType narrow, IrNode *a);

/* Bools, to and from the int32s that memory, parameters and shuffles hold them as. Other types pass through. */
IrNode *ir_pack(IrBuilder *builder, IrNode *value);
IrNode *ir_unpack(IrBuilder *builder, IrNode *packed, IrType type);

static inline IrType ir_packed_type(IrType type) {
    return type == IR_BOOL ? IR_INT32 : type;
}

IrNode *ir_local(IrBuilder *builder, const char *name, IrNode *initial);
IrNode *ir_get(IrBuilder *builder, IrNode *local);
void ir_set(IrBuilder *builder, IrNode *local, IrNode *value);

/* Where a load, store or atomic goes. */
typedef struct IrAddress {
    IrMemory *memory;
    IrNode *index;
    uint32_t offset;
    IrNode *guard; /* NULL if the index is known to be in bounds */
} IrAddress;

IrNode *ir_load(IrBuilder *builder, IrType type, IrAddress address);
void ir_store(IrBuilder *builder, IrAddress address, IrNode *value);
/* `replacement` is for IR_ATOMIC_CAS alone. */
IrNode *ir_atomic(IrBuilder *builder, IrAtomic atomic, IrAddress address, IrNode *value, IrNode *replacement);
void ir_barrier(IrBuilder *builder);
/* The two values may be NULL. A condition that is constantly true adds nothing. */
void ir_check(IrBuilder *builder, IrNode *holds, uint32_t site, IrNode *first, IrNode *second);

/* Each returns the index or the copy that the kernel now has. A memory gets its id and its slot here. */
uint32_t ir_add_param(IrBuilder *builder, const char *name, IrType type);
uint32_t ir_add_site(IrBuilder *builder, IrSite site);
IrMemory *ir_add_memory(IrBuilder *builder, IrMemory memory);
/* Gives a memory another element, and the type and stride that follow from it. */
void ir_set_element(IrMemory *memory, ScalarType element);
