/* Line and scatter plots. However many points there are, the SVG's size is bounded by its pixels. */
#pragma once

#include "core/base/sink.h"
#include "core/display/axes.h"

/* All its elements hold numbers and have one length. A point that is not finite, or that a logarithmic axis cannot
 * hold, leaves a gap. */
typedef struct Plot {
    ChartStyle style;
    const Elements *x; /* NULL for the indices */
    size_t series_count;
    Elements series[AXES_MAX_SERIES];
    const char *names[AXES_MAX_SERIES]; /* NULL for a plot without a legend */
    bool is_scatter;
} Plot;

/* Fills in the text and the SVG. */
void plot_draw(const Plot *plot, Bundle *bundle);
