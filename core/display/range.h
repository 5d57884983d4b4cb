/* The span of a vector's numbers. */
#pragma once

#include "core/base/buffer.h"
#include "core/formats/elements.h"

/* Empty when low > high. */
typedef struct Range {
    double low, high;
} Range;

#define EMPTY_RANGE ((Range){__builtin_inf(), -__builtin_inf()})

static inline bool range_is_empty(Range range) {
    return range.low > range.high;
}
static inline Range range_join(Range a, Range b) {
    return (Range){MIN(a.low, b.low), MAX(a.high, b.high)};
}
/* 0 at the low end and 1 at the high end, which differ. The halves keep a span such as ±1e308 finite. */
static inline double range_fraction(Range range, double value) {
    double span = range.high - range.low;
    return __builtin_isinf(span) ? (value / 2 - range.low / 2) / (range.high / 2 - range.low / 2)
                                 : (value - range.low) / span;
}
/* The range itself, or one around it if it is empty or a single point. */
Range range_widen(Range range);

typedef struct Survey {
    Range range; /* of the finite elements */
    size_t nan_count, infinite_count;
    size_t not_positive_count; /* only where those are left out */
} Survey;

/* For a kind that holds numbers. An interrupt leaves the range empty. */
Survey survey_elements(const Elements *elements);
/* For a logarithmic axis: the range is that of the positive elements, and the other finite ones are counted. */
Survey survey_positive_elements(const Elements *elements);
/* Appends such as "from 0 to 9.5, 2 NaN". */
void survey_describe(const Survey *survey, Buffer *out);
