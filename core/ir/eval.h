/* What each pure operation computes. Constant folding and the Interpreter both use this, so it is the definition
 * that every back end must match. It is inline, so that a caller with a constant op and type gets that case alone. */
#pragma once

#include "core/ir/ir.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define IR_EVAL static inline __attribute__((always_inline))

IR_EVAL float ir_bits_float32(IrBits bits) {
    uint32_t word = (uint32_t)bits;
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

IR_EVAL double ir_bits_float64(IrBits bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

IR_EVAL IrBits ir_float32_bits(float value) {
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    return word;
}

IR_EVAL IrBits ir_float64_bits(double value) {
    IrBits bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The value of a float of either width, and the bits of the nearest one. */
IR_EVAL double ir_bits_float(IrType type, IrBits bits) {
    return type == IR_FLOAT32 ? ir_bits_float32(bits) : ir_bits_float64(bits);
}

IR_EVAL IrBits ir_float_bits(IrType type, double value) {
    return type == IR_FLOAT32 ? ir_float32_bits((float)value) : ir_float64_bits(value);
}

/* The value of an integer or bool, and the bits that a value wraps to. */
IR_EVAL int64_t ir_bits_int(IrType type, IrBits bits) {
    return type == IR_INT32 ? (int32_t)bits : (int64_t)bits;
}

IR_EVAL IrBits ir_int_bits(IrType type, uint64_t value) {
    switch (type) {
    case IR_BOOL: return value & 1;
    case IR_INT32: return (uint32_t)value;
    default: return value;
    }
}

IR_EVAL IrBits ir_eval_integer(IrOp op, IrType type, IrBits a, IrBits b) {
    int64_t x = ir_bits_int(type, a), y = ir_bits_int(type, b);
    unsigned width = 8 * ir_type_size(type), count = b & (width - 1);
    switch (op) {
    case IR_ADD: return ir_int_bits(type, a + b);
    case IR_SUB: return ir_int_bits(type, a - b);
    case IR_MUL: return ir_int_bits(type, a * b);
    case IR_MUL_HIGH: return (IrBits)((__uint128_t)a * b >> width);
    case IR_DIV: return ir_int_bits(type, y == 0 ? 0 : y == -1 ? -a : (uint64_t)(x / y));
    case IR_REM: return ir_int_bits(type, y == 0 || y == -1 ? 0 : x % y);
    case IR_NEG: return ir_int_bits(type, -a);
    case IR_ABS: return ir_int_bits(type, x < 0 ? -a : a);
    case IR_MIN: return x < y ? a : b;
    case IR_MAX: return x > y ? a : b;
    case IR_SHL: return ir_int_bits(type, a << count);
    case IR_LSR: return a >> count;
    case IR_ASR: return ir_int_bits(type, x >> count);
    case IR_ROTL: return ir_int_bits(type, a << count | a >> (-count & (width - 1)));
    case IR_POPCOUNT: return __builtin_popcountll(a);
    case IR_CLZ: return a ? __builtin_clzll(a) - (64 - width) : width;
    case IR_AND: return a & b;
    case IR_OR: return a | b;
    case IR_XOR: return a ^ b;
    case IR_NOT: return ir_int_bits(type, ~a);
    case IR_EQ: return a == b;
    case IR_NE: return a != b;
    case IR_LT: return x < y;
    case IR_LE: return x <= y;
    case IR_BELOW: return a < b;
    default: return 0;
    }
}

/* float32 is computed in float64 and rounded again, which for + - * / and sqrt gives the correctly rounded result,
 * since 53 bits are more than twice 24 plus 2 (Figueroa, "When is double rounding innocuous?", 1995). */
IR_EVAL IrBits ir_eval_float(IrOp op, IrType type, IrBits a, IrBits b, IrBits c) {
    double x = ir_bits_float(type, a), y = ir_bits_float(type, b);
    IrBits sign = (IrBits)1 << (8 * ir_type_size(type) - 1);
    switch (op) {
    case IR_ADD: return ir_float_bits(type, x + y);
    case IR_SUB: return ir_float_bits(type, x - y);
    case IR_MUL: return ir_float_bits(type, x * y);
    case IR_DIV: return ir_float_bits(type, x / y);
    case IR_NEG: return a ^ sign;
    case IR_ABS: return a & ~sign;
    case IR_MIN: return x < y || isnan(y) ? a : b;
    case IR_MAX: return x > y || isnan(y) ? a : b;
    case IR_FMA:
        return type == IR_FLOAT32 ? ir_float32_bits(fmaf((float)x, (float)y, ir_bits_float32(c)))
                                  : ir_float64_bits(fma(x, y, ir_bits_float64(c)));
    case IR_SQRT: return ir_float_bits(type, sqrt(x));
    case IR_FLOOR: return ir_float_bits(type, floor(x));
    case IR_CEIL: return ir_float_bits(type, ceil(x));
    case IR_EQ: return x == y;
    case IR_NE: return x != y;
    case IR_LT: return x < y;
    case IR_LE: return x <= y;
    default: return 0;
    }
}

IR_EVAL IrBits ir_eval_convert(IrType to, IrType from, IrBits a) {
    if (!ir_type_is_float(from)) {
        int64_t n = ir_bits_int(from, a);
        switch (to) {
        case IR_FLOAT32: return ir_float32_bits((float)n);
        case IR_FLOAT64: return ir_float64_bits((double)n);
        default: return ir_int_bits(to, n);
        }
    }
    double x = ir_bits_float(from, a);
    if (ir_type_is_float(to))
        return ir_float_bits(to, x);
    int64_t largest = ir_type_greatest(to);
    double limit = -(double)ir_type_least(to);
    return ir_int_bits(to, isnan(x) ? 0 : x >= limit ? largest : x <= -limit ? -largest - 1 : (int64_t)x);
}

/* `type` is the result's, and `operand` the first operand's. Operands that the op lacks are ignored. An IR_CALL needs
 * ir_eval_node. */
IR_EVAL IrBits ir_eval(IrOp op, IrType type, IrType operand, IrBits a, IrBits b, IrBits c) {
    switch (op) {
    case IR_SELECT: return a ? b : c;
    case IR_CONVERT: return ir_eval_convert(type, operand, a);
    case IR_BITCAST: return a;
    case IR_FROM_HALF: return ir_float_bits(IR_FLOAT32, short_float_value(FLOAT16_FRACTION_BITS, (uint16_t)a));
    case IR_TO_HALF: return short_float_nearest(FLOAT16_FRACTION_BITS, ir_bits_float32(a));
    case IR_CALL: abort();
    default:
        return ir_type_is_float(operand) ? ir_eval_float(op, operand, a, b, c) : ir_eval_integer(op, operand, a, b);
    }
}

/* An integer that orders floats, with -0.0 below 0.0. */
IR_EVAL int64_t ir_eval_float_rank(IrType type, IrBits bits) {
    IrType integer = ir_bits_type(type);
    int64_t value = ir_bits_int(integer, bits);
    return value < 0 ? value ^ ir_type_greatest(integer) : value;
}

/* It passes over NaN, and tells the two zeros apart, so that the order of the threads does not show in the result. */
IR_EVAL IrBits ir_eval_atomic_extreme(IrAtomic atomic, IrType type, IrBits old, IrBits b) {
    if (isnan(ir_bits_float(type, b)))
        return old;
    int64_t rank = ir_eval_float_rank(type, b), old_rank = ir_eval_float_rank(type, old);
    bool is_beyond = atomic == IR_ATOMIC_MIN ? rank < old_rank : rank > old_rank;
    return is_beyond || isnan(ir_bits_float(type, old)) ? b : old;
}

/* What an atomic leaves in an element that held `old`. */
IR_EVAL IrBits ir_eval_atomic(IrAtomic atomic, IrType type, IrBits old, IrBits b, IrBits c) {
    if (atomic == IR_ATOMIC_EXCHANGE)
        return b;
    if (atomic == IR_ATOMIC_CAS)
        return old == b ? c : old;
    if (ir_type_is_float(type) && atomic != IR_ATOMIC_ADD)
        return ir_eval_atomic_extreme(atomic, type, old, b);
    return ir_eval(ir_atomic_op(atomic), type, type, old, b, 0);
}
