// sqrt a, correctly rounded, for a driver whose fma is fused. That gives the remainder of a refined root, and the root
// is right if this is under its last place times itself. Special and tiny operands fail the test.
$t quick_sqrt($t a) {
    precise $t inverse = inversesqrt(a), rough = a * inverse, root = fma(fma(-rough, rough, a), 0.5 * inverse, rough);
    precise $t remainder = fma(-root, root, a), limit = root * gap_below(root);
    if (abs(remainder) < limit && limit > $t_smallest_limit)
        return root;
    return exact_sqrt(a);
}
