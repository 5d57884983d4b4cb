/* The frame of an SVG chart: title, grid, ticks and legend.
 *
 * A notebook shows an SVG as an image, which cannot see the page's theme. So there is no background, and every colour
 * is of a middle lightness that reads on both white and black. */
#pragma once

#include "core/display/range.h"

/* In pixels: the area that the data fills. Its top left corner is the origin. */
enum { AXES_WIDTH = 560, AXES_HEIGHT = 270 };

typedef struct Axis {
    Range range;   /* whose ends differ */
    bool is_whole; /* ticks stand only at integers */
} Axis;

typedef struct Axes {
    const char *title; /* or NULL */
    Axis x, y;
    const char *const *legend; /* a name for each series */
    size_t legend_count;
} Axes;

enum { AXES_MAX_SERIES = 8 };
const char *axes_series_colour(size_t series);

static inline double axes_x(const Axes *axes, double x) {
    return AXES_WIDTH * range_fraction(axes->x.range, x);
}
static inline double axes_y(const Axes *axes, double y) {
    return AXES_HEIGHT * (1 - range_fraction(axes->y.range, y));
}

/* The range with a margin at both ends, so that no point lies on the frame. */
Range axes_pad(Range range);

/* The marks go between these two. */
void axes_begin(const Axes *axes, Buffer *svg);
void axes_end(Buffer *svg);
