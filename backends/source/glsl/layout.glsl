// The layout of a $t, for the helpers that serve both widths.
#if $w == 32
#define float_word uint
#define float_signed_word int
const int float_fraction_bits = 23, float_bias = 127;
const uint float_sign = 0x80000000u, float_infinity = 0x7f800000u, float_nan = 0x7fc00000u;
uint bits_of(float x) { return floatBitsToUint(x); }
float from_bits(uint bits) { return uintBitsToFloat(bits); }
int top_bit(uint bits) { return findMSB(bits); }
#else
#define double_word uint64_t
#define double_signed_word int64_t
const int double_fraction_bits = 52, double_bias = 1023;
const uint64_t double_sign = 1UL << 63, double_infinity = 0x7ffUL << 52, double_nan = 0xfffUL << 51;
uint64_t bits_of(double x) { return doubleBitsToUint64(x); }
double from_bits(uint64_t bits) { return uint64BitsToDouble(bits); }
int top_bit(uint64_t bits) { return uint(bits >> 32) != 0u ? 32 + findMSB(uint(bits >> 32)) : findMSB(uint(bits)); }
#endif
