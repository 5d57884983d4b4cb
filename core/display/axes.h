/* The frame of an SVG chart: title, grid, ticks, labels and legend.
 *
 * A notebook shows an SVG as an image, which cannot see the page's theme. So there is no background, and every colour
 * is of a middle lightness that reads on both white and black. */
#pragma once

#include "core/display/range.h"

#include <math.h>

#define AXES_INK "#7c818a"

/* In pixels: the area that the data fills. Its top left corner is the origin. */
enum { AXES_WIDTH = 560, AXES_HEIGHT = 270 };
/* In pixels, of ordinary text. The width is a little more than most characters have. */
enum { AXES_CHARACTER_WIDTH = 8, AXES_LINE_HEIGHT = 20 };

typedef struct Axis {
    Range range;   /* whose ends differ; of the common logarithms if is_log */
    bool is_whole; /* ticks stand only at integers */
    bool is_log;
    const char *label; /* or NULL */
    /* For the x axis of a bar chart: in place of numbers, name i stands at i. */
    const char *const *names;
    size_t name_count;
} Axis;

typedef struct Axes {
    const char *title; /* or NULL */
    Axis x, y;
    const char *const *legend; /* a name for each series */
    size_t legend_count;
} Axes;

/* What a user may ask of any chart. Each text may be NULL. */
typedef struct ChartStyle {
    const char *title, *x_label, *y_label;
    bool is_log_x, is_log_y;
    bool is_equal; /* a unit is as long along x as along y */
} ChartStyle;

enum { AXES_MAX_SERIES = 8 };
const char *axes_series_colour(size_t series);

/* 0 at the low end and 1 at the high end. It is not finite for a value that a logarithmic axis cannot hold. */
static inline double axis_fraction(const Axis *axis, double value) {
    return range_fraction(axis->range, axis->is_log ? log10(value) : value);
}
static inline double axes_x(const Axes *axes, double x) {
    return AXES_WIDTH * axis_fraction(&axes->x, x);
}
static inline double axes_y(const Axes *axes, double y) {
    return AXES_HEIGHT * (1 - axis_fraction(&axes->y, y));
}

/* An axis that holds the values with a margin at both ends, so that no point lies on the frame. The range may be
 * empty, and for a logarithmic axis is otherwise positive. */
Axis axis_fit(Range values, bool is_log);
/* Takes the style's texts, and widens an axis if the scales are to be equal. */
void axes_apply_style(Axes *axes, const ChartStyle *style);

/* The marks go between these two. */
void axes_begin(const Axes *axes, Buffer *svg);
void axes_end(Buffer *svg);

/* In place of axes_begin, for a figure with no axes: room for content of that size at the origin, with these margins
 * and the title, which may be NULL. */
typedef struct Margins {
    size_t left, right, bottom;
} Margins;
void figure_begin(const char *title, size_t width, size_t height, Margins margins, Buffer *svg);
