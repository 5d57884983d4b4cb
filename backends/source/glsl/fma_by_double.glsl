// a * b + c with one rounding. The product of two float32s is exact as a float64. If the sum is not, it is moved to
// whichever neighbour of the true sum is odd, after which the rounding to float32 cannot meet a false tie.
float exact_fma(float a, float b, float c) {
    precise double product = double(a) * double(b), sum = product + double(c), from_c = sum - product;
    precise double error = (product - (sum - from_c)) + (double(c) - from_c); // NaN unless the sum is finite
    uint64_t bits = doubleBitsToUint64(sum);
    uint64_t odd = (bits - ((bits ^ doubleBitsToUint64(error)) >> 63)) | 1UL;
    return float(uint64BitsToDouble(abs(error) > 0.0 ? odd : bits));
}
