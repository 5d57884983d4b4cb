/* Bar charts of named numbers. */
#pragma once

#include "core/base/sink.h"
#include "core/display/axes.h"

enum { MAX_BARS = 256 };

/* A value that is not finite, or on a logarithmic axis not positive, has its text but no bar. */
typedef struct Bars {
    ChartStyle style;
    size_t count; /* at least 1 */
    const char *names[MAX_BARS];
    double values[MAX_BARS];
} Bars;

/* Fills in the text and the SVG. */
void bars_draw(const Bars *bars, Bundle *bundle);

/* A bar as text, for a share of the longest from 0 to 1. Any share above 0 shows. */
const char *bars_text(Arena *arena, double share);
