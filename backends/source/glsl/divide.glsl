// a / b, correctly rounded. The driver's own division only estimates the quotient of the significands. The remainder
// that this leaves is small, so wrapping integers give it exactly, and it says how far out the estimate was.
$t exact_divide($t a, $t b) {
    $t_word sign = (bits_of(a) ^ bits_of(b)) & $t_sign;
    $t_word top = bits_of(a) & ~$t_sign, bottom = bits_of(b) & ~$t_sign;
    if (top - 1u >= $t_infinity - 1u || bottom - 1u >= $t_infinity - 1u) { // a zero, an infinity or a NaN
        if (max(top, bottom) > $t_infinity || top == bottom)
            return from_bits($t_nan);
        return from_bits(top > bottom ? sign | $t_infinity : sign);
    }
    int top_exponent, bottom_exponent;
    top = significand_of(top, top_exponent);
    bottom = significand_of(bottom, bottom_exponent);
    int doubling = top < bottom ? 1 : 0; // which puts the quotient between 1 and 2

    // Vulkan promises a float64 only the precision of a float32. Each of Newton's steps doubles the digits.
    precise $t inverse = 1.0 / value_of(bottom);
    if ($t_fraction_bits > 23) {
        inverse += inverse * (1.0 - value_of(bottom) * inverse);
        inverse += inverse * (1.0 - value_of(bottom) * inverse);
    }
    int shift = $t_fraction_bits + 1 + doubling;
    precise $t estimate = value_of(top) * inverse * $t(1 << doubling) * $t(2u * $t_hidden_bit);
    $t_word quotient = $t_word(estimate), remainder = (top << shift) - quotient * bottom;

    // This correction errs low, by one at most.
    precise $t excess = $t($t_signed_word(remainder)) * inverse * (1.0 / $t($t_hidden_bit)) - 0.5;
    $t_word correction = $t_word($t_signed_word(int(floor(excess))));
    quotient += correction;
    remainder -= correction * bottom;
    if (remainder >= bottom) {
        quotient += 1u;
        remainder -= bottom;
    }
    $t_word significand = 2u * quotient + $t_word(remainder != 0u);
    return from_bits(sign | round_to_nearest(significand, top_exponent - bottom_exponent - doubling));
}
