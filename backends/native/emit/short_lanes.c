/* Most operations are built as on int32s. Those with a constant for a count or a divisor take their operand as
 * unsigned. */
#include "backends/native/emit/short_lanes.h"

#include "backends/llvm/pure.h"

LLVMTypeRef short_lanes_type(const Emitter *emitter) {
    return LLVMVectorType(LLVMInt16TypeInContext(emitter->unit->context), emitter->gang->lanes);
}

LLVMValueRef short_lanes_clamp(Emitter *emitter, LLVMValueRef scalar) {
    LLVMTypeRef type = LLVMTypeOf(scalar);
    scalar =
        llvm_intrinsic(emitter->unit, "llvm.smax", &type, 1, (LLVMValueRef[]){scalar, emit_int(emitter, INT16_MIN)}, 2);
    return llvm_intrinsic(emitter->unit, "llvm.smin", &type, 1, (LLVMValueRef[]){scalar, emit_int(emitter, INT16_MAX)},
                          2);
}

LLVMValueRef short_lanes_compute(Emitter *emitter, const IrNode *node, const LLVMValueRef *operands) {
    switch (node->op) {
    case IR_SHL: return LLVMBuildShl(emitter->builder, operands[0], operands[1], "");
    case IR_LSR:
    case IR_ASR: return LLVMBuildLShr(emitter->builder, operands[0], operands[1], "");
    case IR_DIV: return LLVMBuildUDiv(emitter->builder, operands[0], operands[1], "");
    case IR_REM: return LLVMBuildURem(emitter->builder, operands[0], operands[1], "");
    default: return llvm_pure(emitter->unit, node, operands, emitter->gang->lanes);
    }
}
