/* The IR's pure operations as LLVM instructions, on scalars and vectors alike.
 *
 * No instruction carries a fast-math or no-wrap flag, and each corner that LLVM leaves undefined is guarded. */
#include "backends/llvm/pure.h"

#include "core/ir/eval.h"

#include <assert.h>

/* One operation being emitted. `type` is that of the first operand. */
typedef struct Operation {
    LlvmUnit *unit;
    LLVMBuilderRef builder;
    const IrNode *node;
    IrType type;
    unsigned lanes;
    bool is_for_lanes;
    LLVMValueRef a, b, c;
} Operation;

static LLVMValueRef integer(const Operation *op, IrType type, int64_t value) {
    return llvm_const(op->unit, type, op->lanes, ir_int_bits(type, value));
}

static LLVMValueRef real(const Operation *op, double value) {
    return llvm_splat(op->unit, LLVMConstReal(llvm_type(op->unit, op->type, 1), value), op->lanes);
}

static LLVMTypeRef result_type(const Operation *op) {
    return llvm_type(op->unit, op->node->type, op->lanes);
}

static LLVMValueRef intrinsic(const Operation *op, const char *name, unsigned count) {
    LLVMTypeRef type = LLVMTypeOf(op->a);
    return llvm_intrinsic(op->unit, name, &type, 1, (LLVMValueRef[]){op->a, op->b, op->c}, count);
}

/* For the intrinsics whose second argument would make a corner case poison. */
static LLVMValueRef total_intrinsic(Operation op, const char *name) {
    op.b = llvm_const(op.unit, IR_BOOL, 1, false);
    return intrinsic(&op, name, 2);
}

static LLVMValueRef arithmetic(const Operation *op, LLVMOpcode on_integers, LLVMOpcode on_floats) {
    return LLVMBuildBinOp(op->builder, ir_type_is_float(op->type) ? on_floats : on_integers, op->a, op->b, "");
}

static LLVMValueRef compare(const Operation *op, LLVMIntPredicate on_integers, LLVMRealPredicate on_floats) {
    return ir_type_is_float(op->type) ? LLVMBuildFCmp(op->builder, on_floats, op->a, op->b, "")
                                      : LLVMBuildICmp(op->builder, on_integers, op->a, op->b, "");
}

/* The divisors 0 and -1 could trap, so 1 stands in for them. That leaves the right remainder, and both quotients
 * are then the product of the operands. */
static LLVMValueRef safe_divisor(const Operation *op, LLVMValueRef *is_corner) {
    LLVMValueRef one = integer(op, op->type, 1);
    *is_corner = LLVMBuildICmp(op->builder, LLVMIntULE, LLVMBuildAdd(op->builder, op->b, one, ""), one, "");
    return LLVMBuildSelect(op->builder, *is_corner, one, op->b, "");
}

/* No processor divides vectors of integers, but a quotient of int32s is exact enough in float64 to be truncated. Unlike
 * an integer division that cannot trap, so LLVM also moves it out of loops.
 *
 * A divisor that is a scalar rarely changes, so its reciprocal is taken instead. That is made too large by one part in
 * 2^40: enough that no exact quotient falls short, and too little to carry any other to the next integer. */
static LLVMValueRef divide_as_floats(const Operation *op, LLVMOpcode opcode) {
    LLVMBuilderRef builder = op->builder;
    Operation by = *op;
    by.lanes = llvm_lanes(op->b);
    LLVMValueRef is_corner, divisor = safe_divisor(&by, &is_corner);
    LLVMValueRef ratio = LLVMBuildSIToFP(builder, op->a, llvm_type(op->unit, IR_FLOAT64, op->lanes), "");
    LLVMValueRef real_divisor = LLVMBuildSIToFP(builder, divisor, llvm_type(op->unit, IR_FLOAT64, by.lanes), "");
    LLVMValueRef factor = LLVMBuildSelect(builder, is_corner, op->b, integer(&by, IR_INT32, 1), "");
    if (by.lanes == 1) {
        LLVMValueRef one = LLVMConstReal(LLVMTypeOf(real_divisor), 1 + 0x1p-40);
        LLVMValueRef reciprocal = LLVMBuildFDiv(builder, one, real_divisor, "");
        ratio = LLVMBuildFMul(builder, ratio, llvm_splat(op->unit, reciprocal, op->lanes), "");
        divisor = llvm_splat(op->unit, divisor, op->lanes);
        factor = llvm_splat(op->unit, factor, op->lanes);
    } else {
        ratio = LLVMBuildFDiv(builder, ratio, real_divisor, "");
    }
    LLVMValueRef quotient = LLVMBuildFPToSI(builder, ratio, result_type(op), "");
    if (opcode == LLVMSRem)
        return LLVMBuildSub(builder, op->a, LLVMBuildMul(builder, quotient, divisor, ""), "");
    return LLVMBuildMul(builder, quotient, factor, "");
}

static LLVMValueRef divide(const Operation *op, LLVMOpcode opcode) {
    LLVMBuilderRef builder = op->builder;
    if (op->is_for_lanes && llvm_takes_scalar_divisor(op->node))
        return divide_as_floats(op, opcode);
    if (op->node->is_safe)
        return LLVMBuildBinOp(builder, opcode, op->a, op->b, "");
    LLVMValueRef is_corner, divisor = safe_divisor(op, &is_corner);
    LLVMValueRef result = LLVMBuildBinOp(builder, opcode, op->a, divisor, "");
    if (opcode == LLVMSRem || divisor == op->b)
        return result;
    return LLVMBuildSelect(builder, is_corner, LLVMBuildMul(builder, op->a, op->b, ""), result, "");
}

static LLVMValueRef shift(const Operation *op, LLVMOpcode opcode) {
    LLVMValueRef count = LLVMBuildAnd(op->builder, op->b, integer(op, IR_INT32, 8 * ir_type_size(op->type) - 1), "");
    return LLVMBuildBinOp(op->builder, opcode, op->a, LLVMBuildZExtOrBitCast(op->builder, count, result_type(op), ""),
                          "");
}

static LLVMValueRef rotate_left(Operation op) {
    op.c = LLVMBuildZExtOrBitCast(op.builder, op.b, result_type(&op), "");
    op.b = op.a;
    return intrinsic(&op, "llvm.fshl", 3);
}

/* No SIMD unit has 128-bit products, so this adds up those of the 32-bit halves (Warren, "Hacker's Delight", 8-2). */
static LLVMValueRef upper_product_by_halves(const Operation *op) {
    LLVMBuilderRef builder = op->builder;
    LLVMValueRef half = integer(op, IR_INT64, 32), mask = integer(op, IR_INT64, UINT32_MAX);
    LLVMValueRef a_low = LLVMBuildAnd(builder, op->a, mask, ""), a_high = LLVMBuildLShr(builder, op->a, half, "");
    LLVMValueRef b_low = LLVMBuildAnd(builder, op->b, mask, ""), b_high = LLVMBuildLShr(builder, op->b, half, "");
    LLVMValueRef first = LLVMBuildLShr(builder, LLVMBuildMul(builder, a_low, b_low, ""), half, "");
    first = LLVMBuildAdd(builder, first, LLVMBuildMul(builder, a_high, b_low, ""), "");
    LLVMValueRef second = LLVMBuildAnd(builder, first, mask, "");
    second = LLVMBuildAdd(builder, second, LLVMBuildMul(builder, a_low, b_high, ""), "");
    LLVMValueRef carries =
        LLVMBuildAdd(builder, LLVMBuildLShr(builder, first, half, ""), LLVMBuildLShr(builder, second, half, ""), "");
    return LLVMBuildAdd(builder, LLVMBuildMul(builder, a_high, b_high, ""), carries, "");
}

/* LLVM knows a product in twice the width, shifted down, for the target's own instruction. */
static LLVMValueRef upper_product(const Operation *op) {
    if (op->type == IR_INT64 && op->lanes > 1)
        return upper_product_by_halves(op);
    LLVMBuilderRef builder = op->builder;
    unsigned width = 8 * ir_type_size(op->type);
    LLVMTypeRef wide = LLVMIntTypeInContext(LLVMGetTypeContext(result_type(op)), 2 * width);
    LLVMValueRef half = llvm_splat(op->unit, LLVMConstInt(wide, width, false), op->lanes);
    LLVMValueRef a = LLVMBuildZExt(builder, op->a, LLVMTypeOf(half), "");
    LLVMValueRef b = LLVMBuildZExt(builder, op->b, LLVMTypeOf(half), "");
    LLVMValueRef product = LLVMBuildMul(builder, a, b, "");
    return LLVMBuildTrunc(builder, LLVMBuildLShr(builder, product, half, ""), result_type(op), "");
}

/* Written out because LLVM expands its saturating intrinsic a lane at a time. */
static LLVMValueRef saturate(const Operation *op) {
    LLVMBuilderRef builder = op->builder;
    IrType to = op->node->type;
    double limit = -(double)ir_type_least(to);
    LLVMValueRef lowest = real(op, -limit);
    LLVMValueRef is_above_lowest = LLVMBuildFCmp(builder, LLVMRealOGT, op->a, lowest, "");
    LLVMValueRef raised = LLVMBuildSelect(builder, is_above_lowest, op->a, lowest, "");
    LLVMValueRef truncated = LLVMBuildFPToSI(builder, raised, result_type(op), "");
    LLVMValueRef is_too_large = LLVMBuildFCmp(builder, LLVMRealOGE, op->a, real(op, limit), "");
    LLVMValueRef largest = integer(op, to, ir_type_greatest(to));
    LLVMValueRef clamped = LLVMBuildSelect(builder, is_too_large, largest, truncated, "");
    LLVMValueRef is_number = LLVMBuildFCmp(builder, LLVMRealORD, op->a, op->a, "");
    return LLVMBuildSelect(builder, is_number, clamped, integer(op, to, 0), "");
}

static LLVMValueRef convert(const Operation *op) {
    bool to_float = ir_type_is_float(op->node->type);
    if (ir_type_is_float(op->type))
        return to_float ? LLVMBuildFPCast(op->builder, op->a, result_type(op), "") : saturate(op);
    return to_float ? LLVMBuildSIToFP(op->builder, op->a, result_type(op), "")
                    : LLVMBuildIntCast2(op->builder, op->a, result_type(op), true, "");
}

static LLVMTypeRef in_lanes(const Operation *op, LLVMTypeRef scalar) {
    return op->lanes == 1 ? scalar : LLVMVectorType(scalar, op->lanes);
}

static LLVMValueRef convert_half(const Operation *op) {
    LLVMBuilderRef builder = op->builder;
    LLVMTypeRef bits = in_lanes(op, LLVMInt16TypeInContext(op->unit->context));
    LLVMTypeRef half = in_lanes(op, LLVMHalfTypeInContext(op->unit->context));
    if (op->node->op == IR_FROM_HALF) {
        LLVMValueRef value = LLVMBuildBitCast(builder, LLVMBuildTrunc(builder, op->a, bits, ""), half, "");
        return LLVMBuildFPExt(builder, value, result_type(op), "");
    }
    LLVMValueRef rounded = LLVMBuildFPTrunc(builder, op->a, half, "");
    return LLVMBuildZExt(builder, LLVMBuildBitCast(builder, rounded, bits, ""), result_type(op), "");
}

/* Spelt out, since LLVM's minnum and maxnum may give either of two zeros, and on Arm give NaN for a signalling one.
 * The test for NaN folds away where the second operand is a constant, and the order matters only between zeros. */
static LLVMValueRef extremum(Operation op, LLVMRealPredicate wins) {
    const IrNode *first = op.node->args[0];
    if (first->op == IR_CONST && ir_bits_float(first->type, first->bits) != 0) {
        LLVMValueRef constant = op.a;
        op.a = op.b;
        op.b = constant;
    }
    LLVMValueRef better = LLVMBuildSelect(op.builder, LLVMBuildFCmp(op.builder, wins, op.a, op.b, ""), op.a, op.b, "");
    return LLVMBuildSelect(op.builder, LLVMBuildFCmp(op.builder, LLVMRealORD, op.b, op.b, ""), better, op.a, "");
}

static LLVMValueRef emit(const Operation *op) {
    LLVMBuilderRef builder = op->builder;
    bool is_float = ir_type_is_float(op->type);
    switch (op->node->op) {
    case IR_ADD: return arithmetic(op, LLVMAdd, LLVMFAdd);
    case IR_SUB: return arithmetic(op, LLVMSub, LLVMFSub);
    case IR_MUL: return arithmetic(op, LLVMMul, LLVMFMul);
    case IR_DIV: return is_float ? LLVMBuildFDiv(builder, op->a, op->b, "") : divide(op, LLVMSDiv);
    case IR_REM: return divide(op, LLVMSRem);
    case IR_MUL_HIGH: return upper_product(op);
    case IR_NEG: return is_float ? LLVMBuildFNeg(builder, op->a, "") : LLVMBuildNeg(builder, op->a, "");
    case IR_ABS: return is_float ? intrinsic(op, "llvm.fabs", 1) : total_intrinsic(*op, "llvm.abs");
    case IR_MIN: return is_float ? extremum(*op, LLVMRealOLT) : intrinsic(op, "llvm.smin", 2);
    case IR_MAX: return is_float ? extremum(*op, LLVMRealOGT) : intrinsic(op, "llvm.smax", 2);
    case IR_SHL: return shift(op, LLVMShl);
    case IR_LSR: return shift(op, LLVMLShr);
    case IR_ASR: return shift(op, LLVMAShr);
    case IR_ROTL: return rotate_left(*op);
    case IR_POPCOUNT: return LLVMBuildTruncOrBitCast(builder, intrinsic(op, "llvm.ctpop", 1), result_type(op), "");
    case IR_CLZ: return LLVMBuildTruncOrBitCast(builder, total_intrinsic(*op, "llvm.ctlz"), result_type(op), "");
    case IR_AND: return LLVMBuildAnd(builder, op->a, op->b, "");
    case IR_OR: return LLVMBuildOr(builder, op->a, op->b, "");
    case IR_XOR: return LLVMBuildXor(builder, op->a, op->b, "");
    case IR_NOT: return LLVMBuildNot(builder, op->a, "");
    case IR_FMA: return intrinsic(op, "llvm.fma", 3);
    case IR_SQRT: return intrinsic(op, "llvm.sqrt", 1);
    case IR_FLOOR: return intrinsic(op, "llvm.floor", 1);
    case IR_CEIL: return intrinsic(op, "llvm.ceil", 1);
    case IR_EQ: return compare(op, LLVMIntEQ, LLVMRealOEQ);
    case IR_NE: return compare(op, LLVMIntNE, LLVMRealUNE);
    case IR_LT: return compare(op, LLVMIntSLT, LLVMRealOLT);
    case IR_LE: return compare(op, LLVMIntSLE, LLVMRealOLE);
    case IR_BELOW: return LLVMBuildICmp(builder, LLVMIntULT, op->a, op->b, "");
    case IR_SELECT: return LLVMBuildSelect(builder, op->a, op->b, op->c, "");
    case IR_CONVERT: return convert(op);
    case IR_BITCAST: return LLVMBuildBitCast(builder, op->a, result_type(op), "");
    case IR_FROM_HALF:
    case IR_TO_HALF: return convert_half(op);
    default: assert(!"not a pure operation"); return NULL;
    }
}

static LLVMValueRef emit_node(LlvmUnit *unit, const IrNode *node, const LLVMValueRef *operands, unsigned lanes,
                              bool is_for_lanes) {
    if (node->op == IR_CONST)
        return llvm_const(unit, node->type, lanes, node->bits);
    int count = ir_operand_count(node);
    return emit(&(Operation){.unit = unit,
                             .builder = unit->builder,
                             .node = node,
                             .type = node->args[0]->type,
                             .lanes = lanes,
                             .is_for_lanes = is_for_lanes,
                             .a = operands[0],
                             .b = count > 1 ? operands[1] : NULL,
                             .c = count > 2 ? operands[2] : NULL});
}

LLVMValueRef llvm_pure(LlvmUnit *unit, const IrNode *node, const LLVMValueRef *operands, unsigned lanes) {
    return emit_node(unit, node, operands, lanes, lanes > 1);
}

LLVMValueRef llvm_pure_beside_lanes(LlvmUnit *unit, const IrNode *node, const LLVMValueRef *operands) {
    return emit_node(unit, node, operands, 1, true);
}
