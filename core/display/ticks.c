/* Chooses ticks: 1, 2 or 5 times a power of ten apart on a linear axis, and at such numbers on a logarithmic one. */
#include "core/display/ticks.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

/* Lets a tick stand at the very end of a range, whichever way that was rounded. */
static const double SLACK = 1e-9;

static const int multiples[] = {1, 2, 5};

/* Large enough that the ticks are distinct floats. */
static double linear_step(Range range, bool is_whole, int wanted) {
    double magnitude = MAX(fabs(range.low), fabs(range.high));
    double least = MAX(range.high / wanted - range.low / wanted, 8 * DBL_EPSILON * magnitude);
    least = MAX(least, is_whole ? 1 : DBL_MIN);
    double power = pow(10, floor(log10(least)));
    for (size_t i = 0; i < COUNT_OF(multiples); i++)
        if (least <= multiples[i] * power)
            return multiples[i] * power;
    return 10 * power;
}

/* The label has the digits that tell ticks `step` apart, and no more. The magnitude decides on an exponent. */
static void add_tick(Ticks *ticks, double value, double step, double magnitude) {
    char *label = ticks->labels[ticks->count];
    int last_place = (int)floor(log10(step) + SLACK);
    if (value == 0)
        snprintf(label, MAX_TICK_LABEL_BYTES, "0");
    else if (magnitude < 1e7 && magnitude >= 1e-4)
        snprintf(label, MAX_TICK_LABEL_BYTES, "%.*f", MAX(0, -last_place), value);
    else
        snprintf(label, MAX_TICK_LABEL_BYTES, "%.*g", (int)floor(log10(fabs(value)) + SLACK) - last_place + 1, value);
    ticks->values[ticks->count++] = value;
    ticks->widest = MAX(ticks->widest, strlen(label));
}

static Ticks linear_ticks(Range range, bool is_whole, int wanted) {
    Ticks ticks = {0};
    double step = linear_step(range, is_whole, wanted), first = ceil(range.low / step - SLACK);
    double magnitude = MAX(fabs(range.low), fabs(range.high));
    while (ticks.count < MAX_TICKS && first + (double)ticks.count <= range.high / step + SLACK)
        add_tick(&ticks, (first + (double)ticks.count) * step, step, magnitude);
    return ticks;
}

/* The range is of exponents. Less than a factor of ten holds too few powers of it, and is marked as if linear. */
static Ticks logarithmic_ticks(Range range, int wanted) {
    double decades = range.high - range.low;
    if (decades < 1 && range.low > DBL_MIN_10_EXP && range.high < DBL_MAX_10_EXP)
        return linear_ticks((Range){pow(10, range.low), pow(10, range.high)}, false, MIN(wanted, 6));
    size_t multiple_count = decades * 3 <= wanted ? COUNT_OF(multiples) : 1;
    int step = (int)linear_step(range, true, wanted);
    /* All the labels have an exponent if any needs one. */
    double magnitude = range.low < -5 || range.high > 7 ? INFINITY : 1;
    Ticks ticks = {0};
    for (int exponent = (int)floor(range.low / step) * step; exponent <= range.high; exponent += step)
        for (size_t i = 0; i < multiple_count && ticks.count < MAX_TICKS; i++) {
            double power = pow(10, exponent), value = multiples[i] * power;
            if (log10(value) >= range.low - SLACK && log10(value) <= range.high + SLACK)
                add_tick(&ticks, value, power, magnitude);
        }
    return ticks;
}

Ticks ticks_choose(const Axis *axis, int wanted) {
    return axis->is_log ? logarithmic_ticks(axis->range, wanted) : linear_ticks(axis->range, axis->is_whole, wanted);
}
