// The rounded sum, and its exact error (Knuth).
$t two_sum($t a, $t b, out $t error) {
    precise $t sum = a + b, from_b = sum - a, lost = (a - (sum - from_b)) + (b - from_b);
    error = lost;
    return sum;
}

// The number rounded to half of its digits, so that products of such halves are exact.
$t upper_half($t x) {
    const $t_word unit = $t_word(1) << ($t_fraction_bits / 2 + 1);
    return from_bits((bits_of(x) + unit / 2u) & ~(unit - 1u));
}

$t $t_power_of_two(int exponent) {
    return from_bits($t_word(exponent + $t_bias) << $t_fraction_bits);
}

// a * b + c with one rounding, from Dekker's exact product and a sum that is rounded to odd (Boldo and Melquiond,
// "Emulation of a FMA and correctly rounded sums", 2008). Only a denormal result is rounded twice.
$t exact_fma($t a, $t b, $t c) {
    precise $t plain_product = a * b, plain = plain_product + c;
    bool is_a_larger = abs(a) > abs(b);
    $t larger = is_a_larger ? a : b, smaller = is_a_larger ? b : a;

    // Scaling keeps the parts from overflowing, and their errors from underflowing.
    const int room = 2 * $t_fraction_bits + 4;
    $t size = max(abs(plain_product), abs(c));
    bool is_huge = max(size, abs(larger)) >= $t_power_of_two($t_bias - 1);
    int scale = is_huge ? -2 : size < $t_power_of_two(room + 2 - $t_bias) ? room : 0;
    // Nor may the lower half of the smaller factor be a denormal, which a driver could flush.
    int lift = abs(smaller) < $t_power_of_two($t_fraction_bits + 2 - $t_bias) ? $t_fraction_bits + 1 : 0;
    precise $t x = larger * $t_power_of_two(scale - lift), y = smaller * $t_power_of_two(lift);
    precise $t product = x * y, addend = c * $t_power_of_two(scale);

    precise $t x_high = upper_half(x), x_low = x - x_high, y_high = upper_half(y), y_low = y - y_high;
    precise $t product_error = (((x_high * y_high - product) + x_high * y_low) + x_low * y_high) + x_low * y_low;
    $t sum_error, rest_error;
    $t sum = two_sum(product, addend, sum_error), rest = two_sum(sum_error, product_error, rest_error);
    $t_word towards_zero = $t_word((bits_of(rest) ^ bits_of(rest_error)) >= $t_sign);
    $t odd = rest_error != 0.0 ? from_bits((bits_of(rest) - towards_zero) | 1u) : rest;
    precise $t result = (sum + odd) * $t_power_of_two(-scale);

    // A product that overflows only by its rounding must not cancel an infinite c, nor one that underflows lose its
    // sign to a zero c.
    bool is_finite = !isinf(larger) && !isnan(plain_product);
    if (is_finite && isinf(c))
        return c;
    if (smaller != 0.0 && c == 0.0)
        return plain_product;
    return smaller == 0.0 || isnan(result) ? plain : result;
}
