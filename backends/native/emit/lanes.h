/* Values across a gang, variables that hold them, and masks. Operations on the mask hold for NULL too. */
#pragma once

#include "backends/native/emit/emitter.h"

LLVMTypeRef lanes_part_type(const Emitter *emitter, IrType type, Stride stride);
Lanes lanes_uniform(IrType type, LLVMValueRef scalar);
/* The first lane of a row, of a value whose step along x is known. */
LLVMValueRef lanes_scalar(Emitter *emitter, const Lanes *lanes, int row);
LLVMValueRef lanes_vector(Emitter *emitter, const Lanes *lanes, int row, int column);
/* A vector of bools, from its form in a Lanes to LLVM's i1s. */
LLVMValueRef lanes_to_bits(Emitter *emitter, LLVMValueRef vector);
/* The same value, held with less known about it. */
Lanes lanes_widen(Emitter *emitter, const Lanes *lanes, Stride stride);
/* Any pure operation, on operands other than the node's own if need be. */
Lanes lanes_compute(Emitter *emitter, const IrNode *node, const Lanes *const *operands, Stride stride);
Lanes lanes_binary(Emitter *emitter, IrOp op, const Lanes *a, const Lanes *b, Stride stride);
/* `active` in the active lanes, and `idle` in the others. */
Lanes lanes_blend(Emitter *emitter, const Lanes *active, const Lanes *idle);
/* The vectors end to end. Their number is a power of two. */
LLVMValueRef lanes_concatenate(Emitter *emitter, const LLVMValueRef *vectors, unsigned count);
LLVMValueRef lanes_slice(Emitter *emitter, LLVMValueRef vector, int first, int count);
/* For each lane, the int32 that it wants from the registers end to end, modulo their length. Their number is a power of
 * two, and the processor has a `permute`. */
LLVMValueRef lanes_permute(Emitter *emitter, const LLVMValueRef *registers, int count, LLVMValueRef wanted);

/* Variables, which are Lanes of their places. */
Lanes variable_create(Emitter *emitter, IrType type, Stride stride);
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
