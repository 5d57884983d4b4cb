/* Versions of a computation side by side: their counts in a table, and their places under the roof of a model GPU. */
#pragma once

#include "core/base/sink.h"
#include "core/display/axes.h"
#include "core/runtime/profile.h"

typedef struct Roofline {
    size_t count;
    const char *names[AXES_MAX_SERIES];
    Costs costs[AXES_MAX_SERIES];
} Roofline;

/* Fills in the text and the HTML. */
void roofline_table(const Roofline *roofline, Bundle *bundle);
/* Fills in the text and the SVG. */
void roofline_plot(const Roofline *roofline, Bundle *bundle);
