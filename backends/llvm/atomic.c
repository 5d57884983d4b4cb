/* Atomics. LLVM has an instruction for each but the minimum and maximum of floats, as ir_eval_atomic defines them. */
#include "backends/llvm/atomic.h"

#include "backends/llvm/pure.h"

static bool is_float_extreme(const IrNode *node) {
    return ir_type_is_float(node->type) && (node->atomic == IR_ATOMIC_MIN || node->atomic == IR_ATOMIC_MAX);
}

/* As ir_eval_float_rank. */
static LLVMValueRef rank_of(LlvmUnit *unit, IrType type, LLVMValueRef value) {
    LLVMBuilderRef builder = unit->builder;
    IrType integer = ir_bits_type(type);
    unsigned lanes = llvm_lanes(value);
    LLVMValueRef bits = LLVMBuildBitCast(builder, value, llvm_type(unit, integer, lanes), "");
    LLVMValueRef sign = LLVMBuildAShr(builder, bits, llvm_const(unit, integer, lanes, 8 * ir_type_size(type) - 1), "");
    LLVMValueRef flipped = LLVMBuildAnd(builder, sign, llvm_const(unit, integer, lanes, ir_type_greatest(integer)), "");
    return LLVMBuildXor(builder, bits, flipped, "");
}

static LLVMValueRef replaces(LlvmUnit *unit, const IrNode *node, LLVMValueRef old, LLVMValueRef b) {
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef rank = rank_of(unit, node->type, b), old_rank = rank_of(unit, node->type, old);
    LLVMValueRef is_beyond =
        LLVMBuildICmp(builder, node->atomic == IR_ATOMIC_MIN ? LLVMIntSLT : LLVMIntSGT, rank, old_rank, "");
    LLVMValueRef wins = LLVMBuildOr(builder, LLVMBuildFCmp(builder, LLVMRealUNO, old, old, ""), is_beyond, "");
    return LLVMBuildAnd(builder, LLVMBuildFCmp(builder, LLVMRealORD, b, b, ""), wins, "");
}

LLVMValueRef llvm_atomic_result(LlvmUnit *unit, const IrNode *node, LLVMValueRef old, LLVMValueRef b) {
    if (is_float_extreme(node))
        return LLVMBuildSelect(unit->builder, replaces(unit, node, old, b), b, old, "");
    IrNode operation = {.op = ir_atomic_op(node->atomic), .type = node->type, .args = {node->args[1], node->args[1]}};
    return llvm_pure(unit, &operation, (LLVMValueRef[]){old, b}, llvm_lanes(old));
}

/* A load, and a comparison that fails, store nothing, so they cannot release. */
static LLVMAtomicOrdering for_reading(LLVMAtomicOrdering ordering) {
    return ordering == LLVMAtomicOrderingAcquireRelease ? LLVMAtomicOrderingAcquire : ordering;
}

/* It swaps only while there is something to store. Most threads have nothing, and so never contend. */
static LLVMValueRef swap_in_extreme(LlvmUnit *unit, const IrNode *node, LLVMValueRef address, LLVMValueRef b,
                                    LLVMAtomicOrdering ordering) {
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef word = llvm_type(unit, ir_bits_type(node->type), 1);
    LLVMValueRef first = LLVMBuildLoad2(builder, word, address, "");
    LLVMSetOrdering(first, for_reading(ordering));
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder), compare = llvm_add_block(unit, "compare");
    LLVMBasicBlockRef swap = llvm_add_block(unit, "swap"), done = llvm_add_block(unit, "swapped");
    LLVMBuildBr(builder, compare);

    LLVMPositionBuilderAtEnd(builder, compare);
    LLVMValueRef seen = LLVMBuildPhi(builder, word, ""), old = LLVMBuildBitCast(builder, seen, LLVMTypeOf(b), "");
    LLVMBuildCondBr(builder, replaces(unit, node, old, b), swap, done);

    LLVMPositionBuilderAtEnd(builder, swap);
    LLVMValueRef pair = LLVMBuildAtomicCmpXchg(builder, address, seen, LLVMBuildBitCast(builder, b, word, ""), ordering,
                                               for_reading(ordering), false);
    LLVMValueRef found = LLVMBuildExtractValue(builder, pair, 0, "");
    LLVMAddIncoming(seen, (LLVMValueRef[]){first, found}, (LLVMBasicBlockRef[]){before, swap}, 2);
    LLVMBuildCondBr(builder, LLVMBuildExtractValue(builder, pair, 1, ""), done, compare);

    LLVMPositionBuilderAtEnd(builder, done);
    return old;
}

LLVMValueRef llvm_atomic(LlvmUnit *unit, const IrNode *node, LLVMValueRef address, LLVMValueRef b, LLVMValueRef c,
                         LLVMAtomicOrdering ordering) {
    static const LLVMAtomicRMWBinOp operations[] = {
        [IR_ATOMIC_ADD] = LLVMAtomicRMWBinOpAdd, [IR_ATOMIC_EXCHANGE] = LLVMAtomicRMWBinOpXchg,
        [IR_ATOMIC_MIN] = LLVMAtomicRMWBinOpMin, [IR_ATOMIC_MAX] = LLVMAtomicRMWBinOpMax,
        [IR_ATOMIC_AND] = LLVMAtomicRMWBinOpAnd, [IR_ATOMIC_OR] = LLVMAtomicRMWBinOpOr,
        [IR_ATOMIC_XOR] = LLVMAtomicRMWBinOpXor,
    };
    LLVMBuilderRef builder = unit->builder;
    if (is_float_extreme(node))
        return swap_in_extreme(unit, node, address, b, ordering);
    if (node->atomic == IR_ATOMIC_CAS) {
        LLVMValueRef pair = LLVMBuildAtomicCmpXchg(builder, address, b, c, ordering, for_reading(ordering), false);
        return LLVMBuildExtractValue(builder, pair, 0, "");
    }
    if (ir_type_is_float(node->type) && node->atomic == IR_ATOMIC_ADD)
        return LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpFAdd, address, b, ordering, false);
    LLVMValueRef bits = LLVMBuildBitCast(builder, b, llvm_type(unit, ir_bits_type(node->type), 1), "");
    LLVMValueRef old = LLVMBuildAtomicRMW(builder, operations[node->atomic], address, bits, ordering, false);
    return LLVMBuildBitCast(builder, old, LLVMTypeOf(b), "");
}
