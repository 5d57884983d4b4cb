/* Lowering intrinsics: the dispatch, and arithmetic. */
#include "core/kernel/lower/state.h"

#include <float.h>
#include <math.h>

static IrNode *lower_constant(Lower *lower, Constant constant, IrType type) {
    IrBuilder *builder = &lower->builder;
    bool is_wide = ir_type_size(type) == sizeof(int64_t);
    switch (constant) {
    case CONSTANT_ZERO: return ir_int(builder, type, 0);
    case CONSTANT_ONE: return ir_int(builder, type, 1);
    case CONSTANT_MINUS_ONE: return ir_int(builder, type, -1);
    case CONSTANT_WARP_SIZE: return ir_int(builder, type, IR_WARP_SIZE);
    case CONSTANT_MAX_INT: return ir_int(builder, type, ir_type_greatest(type));
    case CONSTANT_MIN_INT: return ir_int(builder, type, ir_type_least(type));
    case CONSTANT_PI: return ir_float(builder, type, M_PI);
    case CONSTANT_INFINITY: return ir_float(builder, type, INFINITY);
    case CONSTANT_NEG_INFINITY: return ir_float(builder, type, -INFINITY);
    case CONSTANT_NAN: return ir_float(builder, type, NAN);
    case CONSTANT_MAX_FLOAT: return ir_float(builder, type, is_wide ? DBL_MAX : FLT_MAX);
    case CONSTANT_MIN_FLOAT: return ir_float(builder, type, is_wide ? DBL_MIN : FLT_MIN);
    default: return ir_float(builder, type, is_wide ? DBL_EPSILON : FLT_EPSILON);
    }
}

static bool is_product(const Term *term) {
    return term->kind == TERM_INTRINSIC && term->intrinsic->action == ACTION_PURE && term->intrinsic->detail == IR_MUL;
}

static bool is_fused(const Term *term) {
    return term->intrinsic->action == ACTION_SUM && ir_type_is_float(ktype_ir(term->type)) &&
           (is_product(term->parts.items[0]) || is_product(term->parts.items[1]));
}

/* A product written directly inside a sum or difference; the left one, if both are. */
static IrNode *lower_fused(Lower *lower, const Term *term) {
    IrBuilder *builder = &lower->builder;
    const Term *left = term->parts.items[0], *right = term->parts.items[1];
    bool subtracts = term->intrinsic->detail == IR_SUB;
    if (is_product(left)) {
        IrNode *addend = lower_scalar(lower, right);
        const Row *factors = lower_parts(lower, left);
        addend = subtracts ? ir_unary(builder, IR_NEG, addend) : addend;
        return ir_ternary(builder, IR_FMA, factors[0].items[0], factors[1].items[0], addend);
    }
    const Row *factors = lower_parts(lower, right);
    IrNode *addend = lower_scalar(lower, left);
    IrNode *factor = subtracts ? ir_unary(builder, IR_NEG, factors[0].items[0]) : factors[0].items[0];
    return ir_ternary(builder, IR_FMA, factor, factors[1].items[0], addend);
}

static void check_divisor(Lower *lower, IrNode *divisor, Span span) {
    if (!ir_type_is_integer(divisor->type))
        return;
    IrNode *holds = ir_binary(&lower->builder, IR_NE, divisor, ir_int(&lower->builder, divisor->type, 0));
    lower_check(lower, holds, (IrSite){.kind = IR_SITE_DIVISION, .span = span}, NULL, NULL);
}

/* From a signed division of half the dividend, which is at most one short (Warren, "Hacker's Delight", 9-3). */
static IrNode *lower_unsigned_division(Lower *lower, IrOp op, IrNode *a, IrNode *b) {
    IrBuilder *builder = &lower->builder;
    IrNode *one = lower_int(lower, 1), *zero = ir_int(builder, a->type, 0);
    IrNode *estimate =
        ir_binary(builder, IR_SHL, ir_binary(builder, IR_DIV, ir_binary(builder, IR_LSR, a, one), b), one);
    estimate = ir_ternary(builder, IR_SELECT, ir_binary(builder, IR_LT, b, zero), zero, estimate);
    IrNode *rest = ir_binary(builder, IR_SUB, a, ir_binary(builder, IR_MUL, estimate, b));
    IrNode *is_exact = lower_unsigned_less(lower, rest, b);
    if (op == IR_REM)
        return ir_ternary(builder, IR_SELECT, is_exact, rest, ir_binary(builder, IR_SUB, rest, b));
    return ir_ternary(builder, IR_SELECT, is_exact, estimate,
                      ir_binary(builder, IR_ADD, estimate, ir_int(builder, a->type, 1)));
}

static IrNode *copy_sign(Lower *lower, IrNode *magnitude, IrNode *sign) {
    IrBuilder *builder = &lower->builder;
    IrType bits = ir_bits_type(magnitude->type);
    IrNode *mask = lower_constant(lower, CONSTANT_MIN_INT, bits);
    IrNode *sign_bit = ir_binary(builder, IR_AND, ir_cast(builder, IR_BITCAST, bits, sign), mask);
    IrNode *rest = ir_cast(builder, IR_BITCAST, bits, ir_unary(builder, IR_ABS, magnitude));
    return ir_cast(builder, IR_BITCAST, magnitude->type, ir_binary(builder, IR_OR, rest, sign_bit));
}

/* Towards zero, or to the nearest with halves away from it. */
static IrNode *lower_whole(Lower *lower, IrNode *x, bool rounds) {
    IrBuilder *builder = &lower->builder;
    IrNode *magnitude = ir_unary(builder, IR_ABS, x), *whole = ir_unary(builder, IR_FLOOR, magnitude);
    if (rounds) {
        IrNode *fraction = ir_binary(builder, IR_SUB, magnitude, whole);
        IrNode *goes_up = ir_binary(builder, IR_LE, ir_float(builder, x->type, 0.5), fraction);
        whole = ir_ternary(builder, IR_SELECT, goes_up, ir_unary(builder, IR_CEIL, magnitude), whole);
    }
    return copy_sign(lower, whole, x);
}

/* `b` is NULL for an operation of one operand. */
static IrNode *arithmetic(Lower *lower, const Term *term, IrOp op, IrNode *a, IrNode *b) {
    IrNode *result = b ? ir_binary(&lower->builder, op, a, b) : ir_unary(&lower->builder, op, a);
    return overflow_note_operation(lower, term, op, result, a, b);
}

static IrNode *lower_unary(Lower *lower, const Term *term, IrNode *a) {
    IrBuilder *builder = &lower->builder;
    int detail = term->intrinsic->detail;
    switch (term->intrinsic->action) {
    case ACTION_STEP: return arithmetic(lower, term, IR_ADD, a, ir_int(builder, a->type, detail));
    case ACTION_CAST:
        return detail == IR_CONVERT ? overflow_convert(lower, term, a)
                                    : ir_cast(builder, detail, ktype_ir(term->type), a);
    case ACTION_LOW_BYTE: return ir_wrap(builder, SCALAR_UINT8, ir_cast(builder, IR_CONVERT, IR_INT32, a));
    case ACTION_TRUNC: return lower_whole(lower, a, false);
    case ACTION_ROUND: return lower_whole(lower, a, true);
    case ACTION_IS_NAN: return ir_binary(builder, IR_NE, a, a);
    case ACTION_IS_FINITE: {
        IrNode *magnitude = ir_unary(builder, IR_ABS, a);
        return ir_binary(builder, IR_LT, magnitude, ir_float(builder, a->type, INFINITY));
    }
    default: return arithmetic(lower, term, detail, a, NULL);
    }
}

static IrNode *lower_binary(Lower *lower, const Term *term, IrNode *a, IrNode *b) {
    IrBuilder *builder = &lower->builder;
    int detail = term->intrinsic->detail;
    switch (term->intrinsic->action) {
    case ACTION_DIVIDE: check_divisor(lower, b, term->span); return arithmetic(lower, term, detail, a, b);
    case ACTION_UNSIGNED_DIVIDE:
        check_divisor(lower, b, term->span);
        return lower_unsigned_division(lower, detail, a, b);
    case ACTION_SHIFT: return arithmetic(lower, term, detail, a, ir_cast(builder, IR_CONVERT, IR_INT32, b));
    case ACTION_ROTATE: {
        IrNode *count = ir_cast(builder, IR_CONVERT, IR_INT32, b);
        return ir_binary(builder, IR_ROTL, a, detail > 0 ? count : ir_unary(builder, IR_NEG, count));
    }
    case ACTION_COMPARE: return lower_compare(lower, detail, a, b);
    case ACTION_EXTREME:
        /* Of 0.0 and -0.0, the IR's operations give their second operand, and the host's give their first. */
        return ir_type_is_float(a->type) ? ir_binary(builder, detail, b, a) : arithmetic(lower, term, detail, a, b);
    case ACTION_FLOAT_EXTREME: return lower_float_extreme(lower, detail, a, b);
    case ACTION_FLOAT_EQUAL: return lower_float_equal(lower, a, b);
    case ACTION_COPYSIGN: return copy_sign(lower, a, b);
    default: return arithmetic(lower, term, detail, a, b);
    }
}

/* The host keeps each float and int64 in an object of its own, so there == is false for most that are equal. */
static void check_identity(Lower *lower, const Term *term) {
    bool is_boxed = KSET(ktype_tag(term->parts.items[0]->type)) & (KSET_FLOAT | KSET(KTYPE_INT64));
    if (term->is_host_code && is_boxed && intrinsic_tests_identity(term->intrinsic) &&
        lower_fail(lower, term->span,
                   "on the host, %s asks whether two floats or int64s are one object, which a kernel cannot",
                   term->intrinsic->name))
        diag_hint(lower->diag, "compare their values, with `=` or `<>`");
}

Row lower_intrinsic(Lower *lower, const Term *term) {
    if (is_fused(term))
        return row_of(lower, lower_fused(lower, term));
    const Intrinsic *row = term->intrinsic;
    const Row *args = lower_parts(lower, term);
    switch (row->action) {
    case ACTION_IGNORE: return (Row){0};
    case ACTION_CONSTANT: return row_of(lower, lower_constant(lower, row->detail, ktype_ir(term->type)));
    case ACTION_RELATION:
        check_identity(lower, term);
        return row_of(lower, lower_relation(lower, row->detail, term->parts.items[0]->type, args[0], args[1]));
    case ACTION_MATHS: return lower_routine(lower, term, args);
    case ACTION_POSITION:
    case ACTION_LANE:
    case ACTION_BARRIER:
    case ACTION_FENCE:
    case ACTION_SHUFFLE:
    case ACTION_VOTE: return lower_team_intrinsic(lower, term, args);
    case ACTION_ATOMIC:
    case ACTION_ATOMIC_STEP:
    case ACTION_LENGTH:
    case ACTION_DIM: return lower_memory_intrinsic(lower, term, args);
    default: break;
    }
    IrNode *first = args[0].items[0];
    if (term->parts.count == 3)
        return row_of(lower, ir_ternary(&lower->builder, row->detail, first, args[1].items[0], args[2].items[0]));
    return row_of(lower, term->parts.count == 1 ? lower_unary(lower, term, first)
                                                : lower_binary(lower, term, first, args[1].items[0]));
}
