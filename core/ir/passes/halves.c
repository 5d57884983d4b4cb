/* Conversions between float32 and float16, built from other operations for a target that has none that are exact.
 * GLSL's may flush subnormals, and may round either way.
 *
 * A normal float16 is a float32 with 13 fewer bits of fraction, and an exponent that is biased by 112 less. Its
 * subnormals are multiples of 2^-24, which are normal as float32s, so nothing here depends on a driver's denormals. */
#include "core/ir/passes/pass.h"

enum {
    DROPPED_BITS = 13,
    REBIAS = 112 << 23,
    HALF_SIGN = 0x8000,
    HALF_LEAST_NORMAL = 0x400,
    HALF_INFINITY = 0x7c00,
    HALF_QUIET = 0x200,
    FLOAT_INFINITY = 0x7f800000,
    FLOAT_ONE_HALF = 0x3f000000,
};

static IrNode *with_constant(IrBuilder *builder, IrOp op, IrNode *a, int32_t constant) {
    return ir_binary(builder, op, a, ir_int32(builder, constant));
}

static IrNode *if_below(IrBuilder *builder, IrNode *a, int32_t limit, IrNode *then, IrNode *otherwise) {
    return ir_ternary(builder, IR_SELECT, with_constant(builder, IR_LT, a, limit), then, otherwise);
}

static IrNode *from_half(IrBuilder *builder, IrNode *half) {
    IrNode *magnitude = with_constant(builder, IR_AND, half, HALF_SIGN - 1);
    IrNode *aligned = with_constant(builder, IR_SHL, magnitude, DROPPED_BITS);
    IrNode *normal = with_constant(builder, IR_ADD, aligned, REBIAS);
    IrNode *not_finite = with_constant(builder, IR_OR, aligned, FLOAT_INFINITY);
    IrNode *steps = ir_cast(builder, IR_CONVERT, IR_FLOAT32, magnitude);
    IrNode *subnormal = ir_binary(builder, IR_MUL, steps, ir_float(builder, IR_FLOAT32, 0x1p-24));

    IrNode *bits = if_below(builder, magnitude, HALF_INFINITY, normal, not_finite);
    bits = if_below(builder, magnitude, HALF_LEAST_NORMAL, ir_cast(builder, IR_BITCAST, IR_INT32, subnormal), bits);
    IrNode *sign = with_constant(builder, IR_SHL, with_constant(builder, IR_AND, half, HALF_SIGN), 16);
    return ir_cast(builder, IR_BITCAST, IR_FLOAT32, ir_binary(builder, IR_OR, bits, sign));
}

/* Adding just under half of the last place that is kept, and 1 more if that place is odd, rounds to nearest even. */
static IrNode *round_normal(IrBuilder *builder, IrNode *magnitude) {
    IrNode *is_odd = with_constant(builder, IR_AND, with_constant(builder, IR_LSR, magnitude, DROPPED_BITS), 1);
    IrNode *raised = with_constant(builder, IR_ADD, magnitude, (1 << (DROPPED_BITS - 1)) - 1 - REBIAS);
    IrNode *rounded = with_constant(builder, IR_LSR, ir_binary(builder, IR_ADD, raised, is_odd), DROPPED_BITS);
    return with_constant(builder, IR_MIN, rounded, HALF_INFINITY);
}

/* The last place of 0.5 is 2^-24, so adding that leaves the rounded number of steps in the low bits. */
static IrNode *round_subnormal(IrBuilder *builder, IrNode *magnitude) {
    IrNode *value = ir_cast(builder, IR_BITCAST, IR_FLOAT32, magnitude);
    IrNode *sum = ir_binary(builder, IR_ADD, value, ir_float(builder, IR_FLOAT32, 0.5));
    return with_constant(builder, IR_SUB, ir_cast(builder, IR_BITCAST, IR_INT32, sum), FLOAT_ONE_HALF);
}

static IrNode *to_half(IrBuilder *builder, IrNode *value) {
    IrNode *bits = ir_cast(builder, IR_BITCAST, IR_INT32, value);
    IrNode *magnitude = with_constant(builder, IR_AND, bits, INT32_MAX);
    IrNode *normal = round_normal(builder, magnitude), *subnormal = round_subnormal(builder, magnitude);
    IrNode *payload =
        with_constant(builder, IR_AND, with_constant(builder, IR_LSR, bits, DROPPED_BITS), HALF_QUIET - 1);
    IrNode *nan = with_constant(builder, IR_OR, payload, HALF_INFINITY | HALF_QUIET);

    IrNode *half = if_below(builder, magnitude, (HALF_LEAST_NORMAL << DROPPED_BITS) + REBIAS, subnormal, normal);
    half = if_below(builder, magnitude, FLOAT_INFINITY + 1, half, nan);
    IrNode *sign = with_constant(builder, IR_AND, with_constant(builder, IR_LSR, bits, 16), HALF_SIGN);
    return ir_binary(builder, IR_OR, half, sign);
}

static IrNode *emulate(IrRewriter *rewriter, const IrNode *old) {
    switch (old->op) {
    case IR_FROM_HALF: return from_half(&rewriter->builder, rewritten(rewriter, old->args[0]));
    case IR_TO_HALF: return to_half(&rewriter->builder, rewritten(rewriter, old->args[0]));
    default: return rewrite_keep(rewriter, old);
    }
}

static void find_conversion(void *found, IrNode *node) {
    *(bool *)found |= node->op == IR_FROM_HALF || node->op == IR_TO_HALF;
}

bool lacks_half_conversions(const IrKernel *kernel, const IrTarget *target) {
    bool found = false;
    if (!target->has_half_conversions)
        ir_walk(&kernel->body, find_conversion, &found);
    return found;
}

IrKernel *pass_halves(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    (void)target;
    IrRewriter rewriter;
    rewrite_begin(&rewriter, arena, kernel, emulate);
    return rewrite_finish(&rewriter);
}
