/* Most operations are built as on int32s. The others here take their operands as unsigned. */
#include "backends/native/emit/short_lanes.h"

#include "backends/llvm/pure.h"

LLVMTypeRef short_lanes_type(const Emitter *emitter) {
    return LLVMVectorType(LLVMIntTypeInContext(emitter->unit->context, emitter->gang->short_bits),
                          emitter->gang->lanes);
}

LLVMValueRef short_lanes_clamp(Emitter *emitter, LLVMValueRef scalar) {
    LLVMTypeRef type = LLVMTypeOf(scalar);
    scalar =
        llvm_intrinsic(emitter->unit, "llvm.smax", &type, 1, (LLVMValueRef[]){scalar, emit_int(emitter, INT16_MIN)}, 2);
    return llvm_intrinsic(emitter->unit, "llvm.smin", &type, 1, (LLVMValueRef[]){scalar, emit_int(emitter, INT16_MAX)},
                          2);
}

static LLVMValueRef unsigned_intrinsic(Emitter *emitter, const char *name, const LLVMValueRef *operands) {
    LLVMTypeRef type = short_lanes_type(emitter);
    return llvm_intrinsic(emitter->unit, name, &type, 1, (LLVMValueRef[]){operands[0], operands[1]}, 2);
}

static LLVMValueRef compute_on_bytes(Emitter *emitter, const IrNode *node, const LLVMValueRef *operands) {
    if (node->op == IR_ADD && behaviour_of(emitter, node)->saturates)
        return unsigned_intrinsic(emitter, "llvm.uadd.sat", operands);
    switch (node->op) {
    case IR_MIN: return unsigned_intrinsic(emitter, "llvm.umin", operands);
    case IR_MAX: return unsigned_intrinsic(emitter, "llvm.umax", operands);
    case IR_LT: return LLVMBuildICmp(emitter->builder, LLVMIntULT, operands[0], operands[1], "");
    case IR_LE: return LLVMBuildICmp(emitter->builder, LLVMIntULE, operands[0], operands[1], "");
    default: return llvm_pure(emitter->unit, node, operands, emitter->gang->lanes);
    }
}

LLVMValueRef short_lanes_compute(Emitter *emitter, const IrNode *node, const LLVMValueRef *operands) {
    if (emitter->gang->short_bits == 8)
        return compute_on_bytes(emitter, node, operands);
    switch (node->op) {
    case IR_SHL: return LLVMBuildShl(emitter->builder, operands[0], operands[1], "");
    case IR_LSR:
    case IR_ASR: return LLVMBuildLShr(emitter->builder, operands[0], operands[1], "");
    case IR_DIV: return LLVMBuildUDiv(emitter->builder, operands[0], operands[1], "");
    case IR_REM: return LLVMBuildURem(emitter->builder, operands[0], operands[1], "");
    default: return llvm_pure(emitter->unit, node, operands, emitter->gang->lanes);
    }
}
