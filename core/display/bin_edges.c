/* An edge is worked out in long double, which also holds every int64, and then rounded as a literal would be. So with
 * ten bins from 0 to 1, the float64 that is written 0.3 starts the fourth bin, though it is a little under 3/10. */
#include "core/display/bin_edges.h"

#include <math.h>

/* The share of a bin by which rounding may move its edge. It matters only where a bin holds few float64s. */
static const long double MAX_SHIFT = 1e-6L;

static long double exact_edge(long double low, long double high, size_t count, size_t index) {
    /* A weighted mean keeps the digits of an edge that is near zero. */
    if (low < 0 && high > 0)
        return (low * (count - index) + high * index) / count;
    /* A step from the low end keeps those of a narrow range. The sum is rounded up, lest it fall onto an int64. */
    long double step = (high - low) * index / count, edge = low + step;
    return edge - low < step ? nextafterl(edge, INFINITY) : edge;
}

long double bin_edge(Range range, size_t count, size_t index) {
    if (index == 0 || index == count)
        return index == 0 ? range.low : range.high;
    long double edge = exact_edge(range.low, range.high, count, index);
    long double width = ((long double)range.high - range.low) / count;
    double rounded = (double)edge;
    bool is_among_wide_int64s = fabs(rounded) >= 0x1p53 && fabs(rounded) <= 0x1p63;
    return !is_among_wide_int64s && fabsl(rounded - edge) <= MAX_SHIFT * width ? rounded : edge;
}
