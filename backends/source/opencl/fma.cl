// A finite float that is not zero, as significand * 2^exponent.
ulong significand_of(uint bits) { return (bits & 0x7fffff) | (bits & 0x7f800000 ? 0x800000 : 0); }
int exponent_of(uint bits) { return max((int)(bits >> 23 & 255), 1) - 150; }

// a * b + c with one rounding, in integers.
float exact_fma(float a, float b, float c) {
    const uint sign = 0x80000000, infinity = 0x7f800000;
    uint x = as_uint(a), y = as_uint(b), z = as_uint(c);
    if (min(x & ~sign, y & ~sign) == 0 || max(x & ~sign, y & ~sign) >= infinity)
        return a * b + c;
    if ((z & ~sign) >= infinity)
        return c;
    if ((z & ~sign) == 0)
        return a * b;

    // Both terms get their top bit at 61, which leaves room for a carry above and at least 14 zeros below.
    ulong product = significand_of(x) * significand_of(y), addend = significand_of(z);
    int product_shift = (int)clz(product) - 2, addend_shift = (int)clz(addend) - 2;
    int product_exponent = exponent_of(x) + exponent_of(y) - product_shift;
    int addend_exponent = exponent_of(z) - addend_shift;
    product <<= product_shift;
    addend <<= addend_shift;
    bool product_leads = product_exponent == addend_exponent ? product > addend : product_exponent > addend_exponent;
    ulong larger = product_leads ? product : addend, smaller = product_leads ? addend : product;
    int exponent = max(product_exponent, addend_exponent);

    // The lowest bit stands for all that are shifted out.
    int gap = min(exponent - min(product_exponent, addend_exponent), 63);
    ulong aligned = smaller >> gap;
    aligned |= (aligned << gap) != smaller;
    ulong sum = (x ^ y ^ z) & sign ? larger - aligned : larger + aligned;
    if (sum == 0)
        return 0.0f;

    // The sum keeps 24 bits, or fewer as a denormal. Rounding may carry into the exponent's field.
    int room = (int)clz(sum) - 1;
    sum <<= room;
    exponent -= room;
    int dropped = max(63 - 24, -149 - exponent);
    ulong kept = dropped > 63 ? 0 : (sum + (1UL << (dropped - 1)) - 1 + (sum >> dropped & 1)) >> dropped;
    ulong size = min(((ulong)(exponent + dropped + 149) << 23) + kept, (ulong)infinity);
    return as_float((uint)size | ((product_leads ? x ^ y : z) & sign));
}
