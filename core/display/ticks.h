/* The round numbers at which an axis is marked, and their labels. */
#pragma once

#include "core/display/axes.h"

enum { MAX_TICKS = 12, MAX_TICK_LABEL_BYTES = 32 };

typedef struct Ticks {
    size_t count, widest; /* the longest label, in characters */
    double values[MAX_TICKS];
    char labels[MAX_TICKS][MAX_TICK_LABEL_BYTES];
} Ticks;

/* About as many as are wanted, or fewer. */
Ticks ticks_choose(const Axis *axis, int wanted);
