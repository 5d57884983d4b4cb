/* Horizons. Along a row each operand of a guessed operation is a line, so where the guess first fails can be solved
 * for:
 *
 *     x < w               keeps its value for w - x lanes, or for ever if it is false
 *     min (x + 3) last    is x + 3 for last - (x + 3) + 1 lanes
 *     (x + 1) mod w       rises by one for w - (x + 1) mod w lanes
 *
 * All of it is on int64s, which cannot overflow, and a horizon also ends where an operand would wrap. */
#include "backends/native/emit/assumptions.h"

#include <assert.h>

/* start + slope * lane */
typedef struct Line {
    LLVMValueRef start;
    int64_t slope;
} Line;

static LLVMValueRef number(const Emitter *emitter, int64_t value) {
    return llvm_int64(emitter->unit, value);
}

static LLVMValueRef for_ever(const Emitter *emitter) {
    return number(emitter, UINT32_MAX);
}

static Line flat(const Emitter *emitter, int64_t value) {
    return (Line){number(emitter, value), 0};
}

static Line line_of(Emitter *emitter, const Lanes *lanes, int row, bool is_signed) {
    LLVMValueRef first = lanes_scalar(emitter, lanes, row);
    return (Line){LLVMBuildIntCast2(emitter->builder, first, llvm_type(emitter->unit, IR_INT64, 1), is_signed, ""),
                  lanes->stride.x};
}

/* a - b + offset */
static Line gap(Emitter *emitter, Line a, Line b, int offset) {
    LLVMValueRef start = LLVMBuildSub(emitter->builder, a.start, b.start, "");
    return (Line){LLVMBuildAdd(emitter->builder, start, number(emitter, offset), ""), a.slope - b.slope};
}

static LLVMValueRef is_positive(Emitter *emitter, Line line) {
    return LLVMBuildICmp(emitter->builder, LLVMIntSGT, line.start, number(emitter, 0), "");
}

/* The lanes until a line that starts above zero no longer is. */
static LLVMValueRef until_spent(Emitter *emitter, Line line) {
    if (line.slope >= 0)
        return for_ever(emitter);
    LLVMValueRef rounded_up = LLVMBuildAdd(emitter->builder, line.start, number(emitter, -line.slope - 1), "");
    return LLVMBuildUDiv(emitter->builder, rounded_up, number(emitter, -line.slope), "");
}

static LLVMValueRef only_if(Emitter *emitter, LLVMValueRef condition, LLVMValueRef horizon) {
    return LLVMBuildSelect(emitter->builder, condition, horizon, number(emitter, 0), "");
}

/* The first lane's value is computed rather than guessed, so even a wrong stride is right for that one. */
static LLVMValueRef past_first_if(Emitter *emitter, LLVMValueRef condition, LLVMValueRef horizon) {
    return LLVMBuildSelect(emitter->builder, condition, horizon, number(emitter, 1), "");
}

static LLVMValueRef while_positive(Emitter *emitter, Line line) {
    return past_first_if(emitter, is_positive(emitter, line), until_spent(emitter, line));
}

/* The lanes until a line crosses from above zero to zero or below, or the other way. */
static LLVMValueRef until_crossing(Emitter *emitter, Line line) {
    return LLVMBuildSelect(emitter->builder, is_positive(emitter, line), until_spent(emitter, line),
                           until_spent(emitter, gap(emitter, flat(emitter, 0), line, 1)), "");
}

static LLVMValueRef until_wrapping(Emitter *emitter, Line line, bool is_signed) {
    if (line.slope > 0)
        return until_spent(emitter, gap(emitter, flat(emitter, is_signed ? INT32_MAX : UINT32_MAX), line, 1));
    return until_spent(emitter, gap(emitter, line, flat(emitter, is_signed ? INT32_MIN : 0), 1));
}

/* The lanes until a line leaves the period in which it starts at that place. */
static LLVMValueRef within_period(Emitter *emitter, Line place, LLVMValueRef period) {
    return until_spent(emitter, place.slope > 0 ? gap(emitter, (Line){period, 0}, place, 0)
                                                : gap(emitter, place, flat(emitter, 0), 1));
}

/* A negative dividend's remainder rises from 1 - b to 0. */
static LLVMValueRef division_horizon(Emitter *emitter, const Lanes *const *operands, int row, Line a, Line b) {
    LLVMBuilderRef builder = emitter->builder;
    Lanes dividend = lanes_uniform(IR_INT32, lanes_scalar(emitter, operands[0], row));
    Lanes divisor = lanes_uniform(IR_INT32, lanes_scalar(emitter, operands[1], row));
    Lanes remainder = lanes_binary(emitter, IR_REM, &dividend, &divisor, dividend.stride);
    LLVMValueRef place = line_of(emitter, &remainder, 0, true).start;
    LLVMValueRef raised = LLVMBuildAdd(builder, place, gap(emitter, b, flat(emitter, 1), 0).start, "");
    place = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntSLT, a.start, number(emitter, 0), ""), raised, place,
                            "");
    return past_first_if(emitter, is_positive(emitter, b), within_period(emitter, (Line){place, a.slope}, b.start));
}

/* For a shift or a bitwise operation, whose period is a power of two. Both lines are unsigned. */
static LLVMValueRef bits_horizon(Emitter *emitter, const IrNode *node, bool is_linear, Line moving, Line fixed) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef period;
    if (node->op == IR_ASR || node->op == IR_LSR) {
        period =
            LLVMBuildShl(builder, number(emitter, 1), LLVMBuildAnd(builder, fixed.start, number(emitter, 31), ""), "");
    } else {
        /* The lowest bit that the operation does not treat as it does the bits below. */
        LLVMValueRef bits = node->op == IR_AND && is_linear ? LLVMBuildNot(builder, fixed.start, "") : fixed.start;
        bits = LLVMBuildOr(builder, bits, number(emitter, INT64_C(1) << 32), "");
        period = LLVMBuildAnd(builder, bits, LLVMBuildNeg(builder, bits, ""), "");
    }
    LLVMValueRef place = LLVMBuildAnd(builder, moving.start, LLVMBuildSub(builder, period, number(emitter, 1), ""), "");
    return within_period(emitter, (Line){place, moving.slope}, period);
}

static LLVMValueRef comparison_horizon(Emitter *emitter, IrOp op, Line a, Line b) {
    LLVMValueRef less = until_crossing(emitter, gap(emitter, b, a, 0));
    LLVMValueRef at_most = until_crossing(emitter, gap(emitter, b, a, 1));
    if (op == IR_EQ || op == IR_NE)
        return emit_least(emitter, less, at_most);
    return op == IR_LE ? at_most : less;
}

static LLVMValueRef select_horizon(Emitter *emitter, const Lanes *const *operands, int64_t stride, int row) {
    LLVMValueRef condition = lanes_scalar(emitter, operands[0], row);
    if (operands[1]->stride.x != stride)
        condition = LLVMBuildNot(emitter->builder, condition, "");
    return past_first_if(emitter, condition, for_ever(emitter));
}

/* `stride` is the one along x that was guessed for the result. */
static LLVMValueRef row_horizon(Emitter *emitter, const IrNode *node, const Lanes *const *operands, int64_t stride,
                                int row) {
    assert(operands[0] && (node->op == IR_ABS || operands[1]));
    if (node->op == IR_SELECT)
        return select_horizon(emitter, operands, stride, row);
    bool is_bitwise =
        node->op == IR_AND || node->op == IR_OR || node->op == IR_XOR || node->op == IR_ASR || node->op == IR_LSR;
    bool is_signed = !is_bitwise && node->op != IR_BELOW;
    Line a = line_of(emitter, operands[0], row, is_signed);
    Line b = node->op == IR_ABS ? flat(emitter, 0) : line_of(emitter, operands[1], row, is_signed);
    Line moving = a.slope ? a : b, fixed = a.slope ? b : a;
    if (is_bitwise)
        return bits_horizon(emitter, node, stride != 0, moving, fixed);
    LLVMValueRef horizon;
    switch (node->op) {
    case IR_MIN: horizon = while_positive(emitter, gap(emitter, fixed, moving, 1)); break;
    case IR_MAX:
    case IR_ABS: horizon = while_positive(emitter, gap(emitter, moving, fixed, 1)); break;
    case IR_DIV:
    case IR_REM: horizon = division_horizon(emitter, operands, row, a, b); break;
    default: horizon = comparison_horizon(emitter, node->op, a, b);
    }
    for (int i = 0; i < 3 && operands[i]; i++)
        if (operands[i]->stride.x != 0 && facts_of(emitter, node->args[i])->global_axis < 0 &&
            node->args[i]->op != IR_THREAD_ID)
            horizon = emit_least(emitter, horizon, until_wrapping(emitter, i ? b : a, is_signed));
    return horizon;
}

/* A comparison is one value for the whole gang, so its rows must also agree. */
static LLVMValueRef horizon_of(Emitter *emitter, const IrNode *node, const Lanes *const *operands, int64_t stride) {
    bool rows_differ = false;
    for (int i = 0; i < 3 && operands[i]; i++)
        rows_differ |= operands[i]->stride.y != 0;
    LLVMValueRef horizon = row_horizon(emitter, node, operands, stride, 0);
    if (!rows_differ)
        return horizon;
    Lanes results = {0};
    if (ir_op_compares(node->op))
        results = lanes_compute(emitter, node, operands, (Stride){0, STRIDE_VARYING});
    for (int row = 1; row < emitter->gang->rows; row++) {
        horizon = emit_least(emitter, horizon, row_horizon(emitter, node, operands, stride, row));
        if (ir_op_compares(node->op))
            horizon = only_if(
                emitter,
                LLVMBuildICmp(emitter->builder, LLVMIntEQ, results.parts[0], lanes_scalar(emitter, &results, row), ""),
                horizon);
    }
    return horizon;
}

LLVMValueRef assumptions_horizon(Emitter *emitter, const IrNode *node) {
    const Lanes *operands[3] = {lanes_of(emitter, node->args[0])};
    for (int i = 1; i < ir_operand_count(node); i++)
        operands[i] = lanes_of(emitter, node->args[i]);
    return horizon_of(emitter, node, operands, behaviour_of(emitter, node)->stride.x);
}

/* With a horizon to lower, it follows the likely strides; without, the true ones. */
static Lanes evaluate(Emitter *emitter, const IrNode *node, LLVMValueRef *horizon) {
    const Behaviour *behaviour = behaviour_of(emitter, node);
    if (behaviour->speculated_nodes == 0)
        return *lanes_of(emitter, node);
    Lanes values[3];
    const Lanes *operands[3] = {NULL};
    for (int i = 0; i < ir_operand_count(node); i++) {
        values[i] = evaluate(emitter, node->args[i], horizon);
        operands[i] = &values[i];
    }
    if (horizon && behaviour->is_guessed)
        *horizon = emit_least(emitter, *horizon, horizon_of(emitter, node, operands, behaviour->likely.x));
    return lanes_compute(emitter, node, operands, horizon ? behaviour->likely : behaviour->stride);
}

Lanes assumptions_speculate(Emitter *emitter, const IrNode *node, LLVMValueRef *holds) {
    LLVMValueRef horizon = for_ever(emitter);
    Lanes value = evaluate(emitter, node, &horizon);
    *holds = LLVMBuildICmp(emitter->builder, LLVMIntUGE, horizon, number(emitter, gang_width(emitter->gang)), "");
    return value;
}

Lanes assumptions_recompute(Emitter *emitter, const IrNode *node) {
    return evaluate(emitter, node, NULL);
}
