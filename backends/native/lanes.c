/* Values across a gang, variables that hold them, and masks.
 *
 * Every vector is one register's lanes, since LLVM makes poor code when it must split a vector of bools. For the same
 * reason, a processor without mask registers holds a vector of bools as int32s that are 0 or -1. */
#include "backends/native/emitter.h"

#include "backends/llvm/pure.h"

#include <assert.h>

static bool has_wide_bools(const Emitter *emitter) {
    return !emitter->plan->cpu->has_mask_registers;
}

LLVMTypeRef lanes_part_type(const Emitter *emitter, IrType type, Spread spread) {
    if (spread.x != STEP_ANY)
        return llvm_type(emitter->unit, type, 1);
    return llvm_type(emitter->unit, type == IR_BOOL && has_wide_bools(emitter) ? IR_INT32 : type, emitter->plan->lanes);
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
    return LLVMBuildSExt(emitter->builder, bits, llvm_type(emitter->unit, IR_INT32, llvm_lanes(bits)), "");
}

static LLVMValueRef part_in_row(Emitter *emitter, const Lanes *lanes, int row, int column) {
    if (lanes->spread.y == STEP_ANY)
        return lanes->parts[part_at(emitter, row, column)];
    return emit_offset(emitter, lanes->parts[column], lanes->spread.y * row);
}

LLVMValueRef lanes_scalar(Emitter *emitter, const Lanes *lanes, int row) {
    return part_in_row(emitter, lanes, row, 0);
}

LLVMValueRef lanes_vector(Emitter *emitter, const Lanes *lanes, int row, int column) {
    if (lanes->spread.x == STEP_ANY)
        return part_in_row(emitter, lanes, row, column);
    int count = emitter->plan->lanes;
    LLVMValueRef first = lanes_scalar(emitter, lanes, row);
    LLVMValueRef same = llvm_splat(emitter->unit, lanes->type == IR_BOOL ? from_bits(emitter, first) : first, count);
    if (lanes->spread.x == 0)
        return same;
    LLVMValueRef steps[MAX_LANES];
    for (int lane = 0; lane < count; lane++)
        steps[lane] = emit_int(emitter, lanes->spread.x * (column * count + lane));
    return LLVMBuildAdd(emitter->builder, same, LLVMConstVector(steps, count), "");
}

static LLVMValueRef part_as(Emitter *emitter, const Lanes *lanes, Spread spread, int row, int column) {
    assert(lanes);
    return spread.x == STEP_ANY ? lanes_vector(emitter, lanes, row, column) : lanes_scalar(emitter, lanes, row);
}

Lanes lanes_widen(Emitter *emitter, const Lanes *lanes, Spread spread) {
    Lanes result = {.type = lanes->type, .spread = spread};
    FOR_EACH_PART (emitter, spread, row, column)
        result.parts[part_at(emitter, row, column)] = part_as(emitter, lanes, spread, row, column);
    return result;
}

static LLVMValueRef compute_part(Emitter *emitter, const IrNode *node, LLVMValueRef *operands, unsigned count) {
    bool by_constant = (node->op == IR_DIV || node->op == IR_REM) && node->args[1]->op == IR_CONST;
    /* What was proved of a node holds only for active lanes, and only at its own place. */
    IrNode unproved = *node;
    if (node->op != IR_CONST && !by_constant)
        unproved.is_safe = false;
    LLVMValueRef result = llvm_pure(emitter->unit, &unproved, operands, count);
    return count > 1 && ir_op_compares(node->op) ? from_bits(emitter, result) : result;
}

Lanes lanes_compute(Emitter *emitter, const IrNode *node, const Lanes *const *operands, Spread spread) {
    Lanes result = {.type = node->type, .spread = spread};
    bool is_vector = spread.x == STEP_ANY;
    FOR_EACH_PART (emitter, spread, row, column) {
        LLVMValueRef parts[3] = {NULL};
        for (int i = 0; i < ir_operand_count(node); i++)
            parts[i] = part_as(emitter, operands[i], spread, row, column);
        if (node->op == IR_SELECT && is_vector)
            parts[0] = lanes_to_bits(emitter, parts[0]);
        result.parts[part_at(emitter, row, column)] =
            compute_part(emitter, node, parts, is_vector ? emitter->plan->lanes : 1);
    }
    return result;
}

Lanes lanes_binary(Emitter *emitter, IrOp op, const Lanes *a, const Lanes *b, Spread spread) {
    IrNode operand = {.op = IR_PARAM, .type = a->type};
    IrNode node = {.op = op, .type = ir_op_compares(op) ? IR_BOOL : a->type, .args = {&operand, &operand}};
    return lanes_compute(emitter, &node, (const Lanes *[3]){a, b}, spread);
}

Lanes lanes_blend(Emitter *emitter, const Lanes *active, const Lanes *idle) {
    Lanes result = {.type = active->type, .spread = gang_varying(emitter->gang)};
    FOR_EACH_PART (emitter, result.spread, row, column)
        result.parts[part_at(emitter, row, column)] =
            LLVMBuildSelect(emitter->builder, mask_part(emitter, emitter->mask, row, column),
                            lanes_vector(emitter, active, row, column), lanes_vector(emitter, idle, row, column), "");
    return result;
}

Lanes variable_create(Emitter *emitter, IrType type, Spread spread) {
    Lanes variable = {.type = type, .spread = spread};
    FOR_EACH_PART (emitter, spread, row, column)
        variable.parts[part_at(emitter, row, column)] =
            llvm_add_variable(emitter->unit, lanes_part_type(emitter, type, spread), "");
    return variable;
}

Lanes variable_get(Emitter *emitter, const Lanes *variable) {
    Lanes value = *variable;
    FOR_EACH_PART (emitter, variable->spread, row, column) {
        LLVMValueRef *part = &value.parts[part_at(emitter, row, column)];
        *part = emit_read(emitter, *part);
    }
    return value;
}

void variable_set(Emitter *emitter, const Lanes *variable, const Lanes *value) {
    FOR_EACH_PART (emitter, variable->spread, row, column)
        LLVMBuildStore(emitter->builder, part_as(emitter, value, variable->spread, row, column),
                       variable->parts[part_at(emitter, row, column)]);
}

Lanes mask_narrow(Emitter *emitter, const Lanes *condition, bool wanted) {
    Lanes mask = lanes_widen(emitter, condition, gang_varying(emitter->gang));
    FOR_EACH_PART (emitter, mask.spread, row, column) {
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
        return llvm_const(emitter->unit, IR_BOOL, emitter->plan->lanes, true);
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
    int lanes = emitter->plan->lanes;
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
