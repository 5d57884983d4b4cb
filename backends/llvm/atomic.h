/* The IR's atomics as LLVM instructions. */
#pragma once

#include "backends/llvm/unit.h"

/* Does an IR_ATOMIC with the values of its operands b and c, and gives the old value. The ordering is monotonic or
 * acquire-release. It may leave the builder in a new block. */
LLVMValueRef llvm_atomic(LlvmUnit *unit, const IrNode *node, LLVMValueRef address, LLVMValueRef b, LLVMValueRef c,
                         LLVMAtomicOrdering ordering);
/* What an atomic other than an exchange or a compare-and-swap makes of `old` and `b`, which may be vectors. */
LLVMValueRef llvm_atomic_result(LlvmUnit *unit, const IrNode *node, LLVMValueRef old, LLVMValueRef b);
