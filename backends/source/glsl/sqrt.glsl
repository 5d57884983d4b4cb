// sqrt a, correctly rounded. The driver only estimates the root of the significand. The remainder that this leaves is
// small, so wrapping integers give it exactly, and it says how far out the estimate was.
$t exact_sqrt($t a) {
    if (bits_of(a) - 1u >= $t_infinity - 1u) // not positive, or not finite
        return bits_of(a) > $t_sign ? from_bits($t_nan) : a;
    int exponent;
    $t_word significand = significand_of(bits_of(a), exponent);
    int doubling = exponent & 1; // which leaves an even power of 2
    precise $t square = value_of(significand) * $t(1 << doubling);

    // Vulkan promises a float64 only the precision of a float32. Each of Newton's steps doubles the digits.
    precise $t inverse = $t(inversesqrt(float(square)));
    if ($t_fraction_bits > 23) {
        inverse += 0.5 * inverse * (1.0 - square * inverse * inverse);
        inverse += 0.5 * inverse * (1.0 - square * inverse * inverse);
    }
    precise $t estimate = square * inverse * $t(2u * $t_hidden_bit);
    $t_word scaled = significand << ($t_fraction_bits + 2 + doubling), root = $t_word(estimate);

    // This correction errs low, by one at most.
    precise $t excess = $t($t_signed_word(scaled - root * root)) * inverse * (0.25 / $t($t_hidden_bit)) - 0.5;
    root += $t_word($t_signed_word(int(floor(excess))));
    if (scaled - root * root > 2u * root)
        root += 1u;
    return from_bits(round_to_nearest(2u * root + $t_word(scaled != root * root), exponent >> 1));
}
