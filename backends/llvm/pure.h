/* The IR's pure operations as LLVM instructions. */
#pragma once

#include "backends/llvm/unit.h"

/* Emits an IR_PURE node from the values of its operands, which all have `lanes` lanes; bools are i1s. The condition
 * of an IR_SELECT may also be a scalar. The result is what ops.def says for any operands, and never poison, except
 * that a division marked `is_safe` needs a safe divisor in every lane. */
LLVMValueRef llvm_pure(LlvmUnit *unit, const IrNode *node, const LLVMValueRef *operands, unsigned lanes);
/* The same on scalars that all the lanes of some SIMD code share. It may be run anywhere, and never traps. */
LLVMValueRef llvm_pure_beside_lanes(LlvmUnit *unit, const IrNode *node, const LLVMValueRef *operands);
/* Whether the node is a division whose second operand may be one scalar for all the lanes, which is faster. */
static inline bool llvm_takes_scalar_divisor(const IrNode *node) {
    return (node->op == IR_DIV || node->op == IR_REM) && node->type == IR_INT32 && node->args[1]->op != IR_CONST;
}
