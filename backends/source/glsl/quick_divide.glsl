// a / b, correctly rounded, for a driver whose fma is fused. That gives the remainder of a refined quotient, and the
// quotient is right if this is under half of its last place times b. Special and tiny operands fail the test.
$t quick_divide($t a, $t b) {
    precise $t inverse = 1.0 / b, rough = a * inverse, quotient = fma(fma(-b, rough, a), inverse, rough);
    precise $t remainder = fma(-b, quotient, a), limit = abs(b) * gap_below(abs(quotient)) * 0.5;
    if (abs(remainder) < limit && limit > $t_smallest_limit)
        return quotient;
    return exact_divide(a, b);
}
