// Taking a $t apart and putting one together, in integers, so that a driver which flushes denormals cannot interfere.
const $t_word $t_hidden_bit = $t_word(1) << $t_fraction_bits;

// The significand of a positive finite number, with its leading 1 at the hidden bit, and the power of 2 of that bit.
$t_word significand_of($t_word bits, out int exponent) {
    int biased = int(bits >> $t_fraction_bits);
    if (biased > 0) {
        exponent = biased - $t_bias;
        return (bits & ($t_hidden_bit - 1u)) | $t_hidden_bit;
    }
    int shift = $t_fraction_bits - top_bit(bits);
    exponent = 1 - $t_bias - shift;
    return bits << shift;
}

// Such a significand as a number from 1 up to 2.
$t value_of($t_word significand) {
    return from_bits(significand + ($t_word($t_bias - 1) << $t_fraction_bits));
}

// The bits of the nearest $t. The significand has two bits more than a $t's, of which the last is set if anything was
// cut off below it. A carry out of the rounding runs into the exponent, as it should.
$t_word round_to_nearest($t_word significand, int exponent) {
    int biased = exponent + $t_bias;
    if (biased > 2 * $t_bias)
        return $t_infinity;
    int shift = clamp(3 - biased, 2, $t_fraction_bits + 4);
    $t_word below_half = ($t_word(1) << (shift - 1)) - 1u, is_odd = (significand >> shift) & 1u;
    return ($t_word(max(biased - 1, 0)) << $t_fraction_bits) + ((significand + below_half + is_odd) >> shift);
}

// From a positive number to the next one down; NaN for 0.
$t gap_below($t x) {
    precise $t gap = x - from_bits(bits_of(x) - 1u);
    return gap;
}
// A remainder that has underflowed is truly below any limit that is above this.
#define $t_smallest_limit from_bits(4u * $t_hidden_bit)
