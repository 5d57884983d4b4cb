/* Finds ranges at the speed of memory, since every vector that is a cell's result is surveyed. */
#include "core/display/range.h"

#include <float.h>
#include <math.h>

enum { LANES = 16, CHUNK_LENGTH = 64 * LANES };

Range range_widen(Range range) {
    if (range_is_empty(range))
        return (Range){0, 1};
    if (range.low < range.high)
        return range;
    double margin = MAX(0.5, fabs(range.low) / 16);
    return (Range){MAX(range.low - margin, -DBL_MAX), MIN(range.high + margin, DBL_MAX)};
}

/* Lanes that are independent let the compiler use SIMD without reordering. x - x is 0 only for a finite x, so the
 * range comes out empty unless the whole chunk is finite. */
#define DEFINE_CHUNK_RANGE(name, T)                                                                                    \
    static Range name(const T *chunk) {                                                                                \
        T low[LANES], high[LANES], probe[LANES] = {0};                                                                 \
        for (int lane = 0; lane < LANES; lane++)                                                                       \
            low[lane] = high[lane] = chunk[0];                                                                         \
        for (int first = 0; first < CHUNK_LENGTH; first += LANES)                                                      \
            for (int lane = 0; lane < LANES; lane++) {                                                                 \
                T x = chunk[first + lane];                                                                             \
                low[lane] = MIN(low[lane], x);                                                                         \
                high[lane] = MAX(high[lane], x);                                                                       \
                probe[lane] += x - chunk[first + lane];                                                                \
            }                                                                                                          \
        Range range = EMPTY_RANGE;                                                                                     \
        for (int lane = 0; lane < LANES; lane++) {                                                                     \
            if (probe[lane] != 0)                                                                                      \
                return EMPTY_RANGE;                                                                                    \
            range = range_join(range, (Range){(double)low[lane], (double)high[lane]});                                 \
        }                                                                                                              \
        return range;                                                                                                  \
    }

#define SCALAR(TAG, name, constructor, T, ...) DEFINE_CHUNK_RANGE(name##_range, T)
#include "core/array/scalars.def"
#undef SCALAR

static Range chunk_range(const Kind *kind, const void *chunk) {
    if (scalar_is_short_float(kind->scalar)) /* its C type holds only the bits */
        return EMPTY_RANGE;
    switch (kind->scalar) {
#define SCALAR(TAG, name, ...)                                                                                         \
    case SCALAR_##TAG:                                                                                                 \
        return name##_range(chunk);
#include "core/array/scalars.def"
#undef SCALAR
    default: return EMPTY_RANGE;
    }
}

static void survey_each(const Elements *elements, size_t from, size_t to, Survey *survey) {
    for (size_t i = from; i < to; i++) {
        double value = elements_number(elements, i);
        if (isfinite(value))
            survey->range = range_join(survey->range, (Range){value, value});
        else if (isnan(value))
            survey->nan_count++;
        else
            survey->infinite_count++;
    }
}

Survey survey_elements(const Elements *elements) {
    Survey survey = {.range = EMPTY_RANGE};
    size_t length = (size_t)elements->shape.length, done = 0;
    for (; done + CHUNK_LENGTH <= length; done += CHUNK_LENGTH) {
        if (elements_are_interrupted(elements))
            return (Survey){.range = EMPTY_RANGE};
        Range range = chunk_range(elements->kind, elements_at(elements, done));
        if (range_is_empty(range))
            survey_each(elements, done, done + CHUNK_LENGTH, &survey);
        survey.range = range_join(survey.range, range);
    }
    survey_each(elements, done, length, &survey);
    return survey;
}

Survey survey_positive_elements(const Elements *elements) {
    Survey survey = {.range = EMPTY_RANGE};
    for (size_t i = 0; elements_go_on(elements, i); i++) {
        double value = elements_number(elements, i);
        if (value <= 0 && isfinite(value))
            survey.not_positive_count++;
        else
            survey_each(elements, i, i + 1, &survey);
    }
    return survey;
}

static void append_bound(double bound, Buffer *out) {
    buffer_printf(out, bound == trunc(bound) && fabs(bound) < 1e15 ? "%.0f" : "%g", bound);
}

void survey_describe(const Survey *survey, Buffer *out) {
    if (range_is_empty(survey->range)) {
        buffer_puts(out, survey->not_positive_count > 0 ? "no positive value" : "no finite value");
    } else {
        buffer_puts(out, "from ");
        append_bound(survey->range.low, out);
        buffer_puts(out, " to ");
        append_bound(survey->range.high, out);
    }
    if (survey->nan_count > 0)
        buffer_printf(out, ", %zu NaN", survey->nan_count);
    if (survey->infinite_count > 0)
        buffer_printf(out, ", %zu infinite", survey->infinite_count);
    if (survey->not_positive_count > 0)
        buffer_printf(out, ", %zu not positive", survey->not_positive_count);
}
