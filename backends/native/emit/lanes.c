/* Values across a gang, variables that hold them, and masks.
 *
 * Every vector is one register's lanes, since LLVM makes poor code when it must split a vector of bools. For the same
 * reason, a processor without mask registers holds a vector of bools as int32s that are 0 or -1. */
#include "backends/native/emit/lanes.h"

#include "backends/native/emit/short_lanes.h"

#include "backends/llvm/pure.h"

#include <assert.h>

static bool has_wide_bools(const Emitter *emitter) {
    return !emitter->plan->cpu->has_mask_registers && emitter->gang->lanes > 1;
}

LLVMTypeRef lanes_part_type(const Emitter *emitter, IrType type, Stride stride) {
    if (stride.x != STRIDE_VARYING)
        return llvm_type(emitter->unit, type, 1);
    if (type == IR_BOOL && has_wide_bools(emitter))
        type = IR_INT32;
    if (type == IR_INT32 && emitter->gang->short_bits)
        return short_lanes_type(emitter);
    return llvm_type(emitter->unit, type, emitter->gang->lanes);
}

Lanes lanes_uniform(IrType type, LLVMValueRef scalar) {
    return (Lanes){.type = type, .parts = {scalar}};
}

LLVMValueRef lanes_to_bits(Emitter *emitter, LLVMValueRef vector) {
    if (!has_wide_bools(emitter))
        return vector;
    return LLVMBuildICmp(emitter->builder, LLVMIntSLT, vector, LLVMConstNull(LLVMTypeOf(vector)), "");
}

static LLVMValueRef from_bits(Emitter *emitter, LLVMValueRef bits) {
    if (!has_wide_bools(emitter))
        return bits;
    LLVMTypeRef type = lanes_part_type(emitter, IR_BOOL, gang_varying(emitter->gang));
    return LLVMBuildSExt(emitter->builder, bits, llvm_lanes(bits) > 1 ? type : LLVMGetElementType(type), "");
}

static LLVMValueRef part_in_row(Emitter *emitter, const Lanes *lanes, int row, int column) {
    if (lanes->stride.y == STRIDE_VARYING)
        return lanes->parts[part_at(emitter, row, column)];
    return emit_offset(emitter, lanes->parts[column], lanes->stride.y * row);
}

LLVMValueRef lanes_scalar(Emitter *emitter, const Lanes *lanes, int row) {
    return part_in_row(emitter, lanes, row, 0);
}

LLVMValueRef lanes_vector(Emitter *emitter, const Lanes *lanes, int row, int column) {
    if (lanes->stride.x == STRIDE_VARYING)
        return part_in_row(emitter, lanes, row, column);
    int count = emitter->gang->lanes;
    LLVMValueRef first = lanes_scalar(emitter, lanes, row);
    if (count == 1)
        return first;
    LLVMTypeRef element = LLVMGetElementType(lanes_part_type(emitter, lanes->type, gang_varying(emitter->gang)));
    first = lanes->type == IR_BOOL ? from_bits(emitter, first)
                                   : LLVMBuildTruncOrBitCast(emitter->builder, first, element, "");
    LLVMValueRef same = llvm_splat(emitter->unit, first, count);
    if (lanes->stride.x == 0)
        return same;
    LLVMValueRef steps[MAX_LANES];
    for (int lane = 0; lane < count; lane++)
        steps[lane] = LLVMConstTruncOrBitCast(emit_int(emitter, lanes->stride.x * (column * count + lane)), element);
    return LLVMBuildAdd(emitter->builder, same, LLVMConstVector(steps, count), "");
}

static LLVMValueRef part_as(Emitter *emitter, const Lanes *lanes, Stride stride, int row, int column) {
    assert(lanes);
    return stride.x == STRIDE_VARYING ? lanes_vector(emitter, lanes, row, column) : lanes_scalar(emitter, lanes, row);
}

Lanes lanes_widen(Emitter *emitter, const Lanes *lanes, Stride stride) {
    Lanes result = {.type = lanes->type, .stride = stride};
    FOR_EACH_PART (emitter, stride, row, column)
        result.parts[part_at(emitter, row, column)] = part_as(emitter, lanes, stride, row, column);
    return result;
}

static LLVMValueRef compute_part(Emitter *emitter, const IrNode *node, LLVMValueRef *operands, unsigned count) {
    if (emitter->gang->lanes == 1)
        return llvm_pure(emitter->unit, node, operands, 1);
    bool by_constant = (node->op == IR_DIV || node->op == IR_REM) && node->args[1]->op == IR_CONST;
    /* What was proved of a node holds only for active lanes, and only at its own place. */
    IrNode unproved = *node;
    if (node->op != IR_CONST && !by_constant)
        unproved.is_safe = false;
    if (count == 1)
        return llvm_pure_beside_lanes(emitter->unit, &unproved, operands);
    LLVMValueRef result = emitter->gang->short_bits ? short_lanes_compute(emitter, &unproved, operands)
                                                    : llvm_pure(emitter->unit, &unproved, operands, count);
    return ir_op_compares(node->op) ? from_bits(emitter, result) : result;
}

Lanes lanes_compute(Emitter *emitter, const IrNode *node, const Lanes *const *operands, Stride stride) {
    Lanes result = {.type = node->type, .stride = stride};
    bool is_vector = stride.x == STRIDE_VARYING;
    FOR_EACH_PART (emitter, stride, row, column) {
        LLVMValueRef parts[3] = {NULL};
        for (int i = 0; i < 3 && operands[i]; i++) {
            Lanes operand = *operands[i];
            if (is_vector && emitter->gang->short_bits == 16 && ir_op_compares(node->op) && operand.stride.x == 0 &&
                operand.type == IR_INT32)
                operand.parts[0] = short_lanes_clamp(emitter, operand.parts[0]);
            bool stays_scalar = i == 1 && operand.stride.x == 0 && llvm_takes_scalar_divisor(node);
            parts[i] =
                stays_scalar ? lanes_scalar(emitter, &operand, row) : part_as(emitter, &operand, stride, row, column);
        }
        if (node->op == IR_SELECT && is_vector)
            parts[0] = lanes_to_bits(emitter, parts[0]);
        result.parts[part_at(emitter, row, column)] =
            compute_part(emitter, node, parts, is_vector ? emitter->gang->lanes : 1);
    }
    return result;
}

Lanes lanes_binary(Emitter *emitter, IrOp op, const Lanes *a, const Lanes *b, Stride stride) {
    IrNode operand = {.op = IR_PARAM, .type = a->type};
    IrNode node = {.op = op, .type = ir_op_compares(op) ? IR_BOOL : a->type, .args = {&operand, &operand}};
    return lanes_compute(emitter, &node, (const Lanes *[3]){a, b}, stride);
}

Lanes lanes_blend(Emitter *emitter, const Lanes *active, const Lanes *idle) {
    Lanes result = {.type = active->type, .stride = gang_varying(emitter->gang)};
    FOR_EACH_PART (emitter, result.stride, row, column)
        result.parts[part_at(emitter, row, column)] =
            LLVMBuildSelect(emitter->builder, mask_part(emitter, emitter->mask, row, column),
                            lanes_vector(emitter, active, row, column), lanes_vector(emitter, idle, row, column), "");
    return result;
}

LLVMValueRef lanes_concatenate(Emitter *emitter, const LLVMValueRef *vectors, unsigned count) {
    if (count == 1)
        return vectors[0];
    LLVMValueRef left = lanes_concatenate(emitter, vectors, count / 2);
    LLVMValueRef right = lanes_concatenate(emitter, vectors + count / 2, count / 2);
    LLVMValueRef picks[MAX_PICKED_STRIDE * MAX_LANES];
    for (unsigned i = 0; i < 2 * llvm_lanes(left); i++)
        picks[i] = emit_int(emitter, i);
    return LLVMBuildShuffleVector(emitter->builder, left, right, LLVMConstVector(picks, 2 * llvm_lanes(left)), "");
}

LLVMValueRef lanes_slice(Emitter *emitter, LLVMValueRef vector, int first, int count) {
    LLVMValueRef picks[MAX_LANES];
    for (int i = 0; i < count; i++)
        picks[i] = emit_int(emitter, first + i);
    return LLVMBuildShuffleVector(emitter->builder, vector, LLVMGetPoison(LLVMTypeOf(vector)),
                                  LLVMConstVector(picks, count), "");
}

/* It permutes each register by the low bits of the lane wanted, and chooses among them by the others. */
LLVMValueRef lanes_permute(Emitter *emitter, const LLVMValueRef *registers, int count, LLVMValueRef wanted) {
    LLVMBuilderRef builder = emitter->builder;
    int lanes = emitter->gang->lanes;
    LLVMValueRef candidates[MAX_PARTS] = {NULL};
    for (int i = 0; i < count; i++)
        candidates[i] = llvm_intrinsic(emitter->unit, emitter->plan->cpu->permute, NULL, 0,
                                       (LLVMValueRef[]){registers[i], wanted}, 2);
    for (int bit = __builtin_ctz(lanes); count > 1; bit++, count /= 2) {
        LLVMValueRef raised = LLVMBuildShl(builder, wanted, llvm_const(emitter->unit, IR_INT32, lanes, 31 - bit), "");
        LLVMValueRef is_odd = LLVMBuildICmp(builder, LLVMIntSLT, raised, LLVMConstNull(LLVMTypeOf(raised)), "");
        for (int i = 0; i < count; i += 2)
            candidates[i / 2] = LLVMBuildSelect(builder, is_odd, candidates[i + 1], candidates[i], "");
    }
    return candidates[0];
}

Lanes variable_create(Emitter *emitter, IrType type, Stride stride) {
    Lanes variable = {.type = type, .stride = stride};
    FOR_EACH_PART (emitter, stride, row, column)
        variable.parts[part_at(emitter, row, column)] =
            llvm_add_variable(emitter->unit, lanes_part_type(emitter, type, stride), "");
    return variable;
}

Lanes variable_get(Emitter *emitter, const Lanes *variable) {
    Lanes value = *variable;
    FOR_EACH_PART (emitter, variable->stride, row, column) {
        LLVMValueRef *part = &value.parts[part_at(emitter, row, column)];
        *part = emit_read(emitter, *part);
    }
    return value;
}

void variable_set(Emitter *emitter, const Lanes *variable, const Lanes *value) {
    FOR_EACH_PART (emitter, variable->stride, row, column)
        LLVMBuildStore(emitter->builder, part_as(emitter, value, variable->stride, row, column),
                       variable->parts[part_at(emitter, row, column)]);
}

Lanes mask_narrow(Emitter *emitter, const Lanes *condition, bool wanted) {
    Lanes mask = lanes_widen(emitter, condition, gang_varying(emitter->gang));
    FOR_EACH_PART (emitter, mask.stride, row, column) {
        int at = part_at(emitter, row, column);
        if (!wanted)
            mask.parts[at] = LLVMBuildNot(emitter->builder, mask.parts[at], "");
        if (emitter->mask)
            mask.parts[at] = LLVMBuildAnd(emitter->builder, mask.parts[at], emitter->mask->parts[at], "");
    }
    return mask;
}

/* Combines `count` parts that lie `stride` apart, as i1s. */
static LLVMValueRef combine(Emitter *emitter, const Lanes *mask, LLVMOpcode op, int first, int count, int stride) {
    if (!mask)
        return llvm_const(emitter->unit, IR_BOOL, emitter->gang->lanes, true);
    LLVMValueRef result = mask->parts[first];
    for (int i = 1; i < count; i++)
        result = LLVMBuildBinOp(emitter->builder, op, result, mask->parts[first + i * stride], "");
    return lanes_to_bits(emitter, result);
}

static LLVMValueRef as_integer(Emitter *emitter, LLVMValueRef bits) {
    return LLVMBuildBitCast(emitter->builder, bits, LLVMIntTypeInContext(emitter->unit->context, llvm_lanes(bits)), "");
}

LLVMValueRef mask_any(Emitter *emitter, const Lanes *mask) {
    LLVMValueRef bits = combine(emitter, mask, LLVMOr, 0, gang_parts(emitter->gang), 1);
    return LLVMBuildIsNotNull(emitter->builder, as_integer(emitter, bits), "");
}

LLVMValueRef mask_all(Emitter *emitter, const Lanes *mask) {
    LLVMValueRef bits = as_integer(emitter, combine(emitter, mask, LLVMAnd, 0, gang_parts(emitter->gang), 1));
    return LLVMBuildICmp(emitter->builder, LLVMIntEQ, bits, LLVMConstAllOnes(LLVMTypeOf(bits)), "");
}

LLVMValueRef mask_any_in_row(Emitter *emitter, const Lanes *mask, int row) {
    LLVMValueRef bits = combine(emitter, mask, LLVMOr, part_at(emitter, row, 0), emitter->gang->columns, 1);
    return LLVMBuildIsNotNull(emitter->builder, as_integer(emitter, bits), "");
}

LLVMValueRef mask_part(Emitter *emitter, const Lanes *mask, int row, int column) {
    if (row < 0)
        return combine(emitter, mask, LLVMOr, column, emitter->gang->rows, emitter->gang->columns);
    return combine(emitter, mask, LLVMOr, part_at(emitter, row, column), 1, 1);
}

LLVMValueRef mask_bits(Emitter *emitter, const Lanes *mask) {
    LLVMBuilderRef builder = emitter->builder;
    int lanes = emitter->gang->lanes;
    LLVMTypeRef type = LLVMIntTypeInContext(emitter->unit->context, MAX(gang_parts(emitter->gang) * lanes, 32));
    LLVMValueRef all = LLVMConstNull(type);
    for (int at = 0; at < gang_parts(emitter->gang); at++) {
        LLVMValueRef bits =
            LLVMBuildZExt(builder, as_integer(emitter, combine(emitter, mask, LLVMOr, at, 1, 1)), type, "");
        all = LLVMBuildOr(builder, all, LLVMBuildShl(builder, bits, LLVMConstInt(type, at * lanes, false), ""), "");
    }
    return all;
}

LLVMValueRef mask_first_lane(Emitter *emitter, LLVMValueRef bits) {
    LLVMTypeRef type = LLVMTypeOf(bits);
    LLVMValueRef arguments[] = {bits, llvm_const(emitter->unit, IR_BOOL, 1, true)};
    LLVMValueRef lane = llvm_intrinsic(emitter->unit, "llvm.cttz", &type, 1, arguments, COUNT_OF(arguments));
    return LLVMBuildTruncOrBitCast(emitter->builder, lane, llvm_type(emitter->unit, IR_INT32, 1), "");
}
