/* The two floats of 16 bits, to and from doubles. Each is a sign, an exponent and a fraction as in IEEE 754, so the
 * bits of its fraction say which format is meant. */
#pragma once

#include <stdint.h>
#include <string.h>

enum { FLOAT16_FRACTION_BITS = 10, BFLOAT16_FRACTION_BITS = 7, DOUBLE_FRACTION_BITS = 52, DOUBLE_BIAS = 1023 };

static inline int short_float_bias(int fraction_bits) {
    return (1 << (14 - fraction_bits)) - 1;
}

static inline uint16_t short_float_infinity(int fraction_bits) {
    return (uint16_t)(0x7fff >> fraction_bits << fraction_bits);
}

static inline double double_of_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Exact. A NaN keeps its sign and its payload. */
static inline double short_float_value(int fraction_bits, uint16_t bits) {
    uint64_t sign = (uint64_t)(bits >> 15) << 63, magnitude = bits & 0x7fff;
    uint64_t rebias = DOUBLE_BIAS - short_float_bias(fraction_bits);
    if (magnitude >> fraction_bits == 0) /* a subnormal counts the least step */
        return (double)magnitude * double_of_bits(sign | (rebias + 1 - fraction_bits) << DOUBLE_FRACTION_BITS);
    uint64_t aligned = magnitude << (DOUBLE_FRACTION_BITS - fraction_bits);
    if (magnitude >= short_float_infinity(fraction_bits))
        return double_of_bits(sign | UINT64_C(0x7ff) << DOUBLE_FRACTION_BITS | aligned);
    return double_of_bits(sign | (aligned + (rebias << DOUBLE_FRACTION_BITS)));
}

/* Rounds once, to nearest even: by way of a float32, a double just above a tie would become the tie, and might then go
 * down. A NaN becomes quiet, and keeps its sign and the top of its payload. */
static inline uint16_t short_float_nearest(int fraction_bits, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t leading_one = UINT64_C(1) << DOUBLE_FRACTION_BITS, fraction = bits & (leading_one - 1);
    uint64_t sign = bits >> 63 << 15, infinity = short_float_infinity(fraction_bits);
    int dropped = DOUBLE_FRACTION_BITS - fraction_bits;
    if (value != value)
        return (uint16_t)(sign | infinity | 1U << (fraction_bits - 1) | fraction >> dropped);

    int exponent = (int)(bits >> DOUBLE_FRACTION_BITS & 0x7ff) - DOUBLE_BIAS + short_float_bias(fraction_bits);
    if (exponent < -fraction_bits)
        return (uint16_t)sign; /* below half of the least subnormal */
    if (exponent < 1) {
        dropped += 1 - exponent;
        exponent = 1;
    }
    uint64_t significand = leading_one | fraction, is_odd = significand >> dropped & 1;
    uint64_t rounded = (significand + (UINT64_C(1) << (dropped - 1)) - 1 + is_odd) >> dropped;
    /* The leading one adds 1 to the exponent, and so does a carry out of the fraction. */
    uint64_t magnitude = ((uint64_t)(exponent - 1) << fraction_bits) + rounded;
    return (uint16_t)(sign | (magnitude < infinity ? magnitude : infinity));
}
