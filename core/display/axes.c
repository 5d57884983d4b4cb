/* Chooses round ticks, and draws a chart's frame. */
#include "core/display/axes.h"

#include "core/display/escape.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define INK "#7c818a"

enum { MAX_TICKS = 12, WANTED_TICKS = 8, CHARACTER_WIDTH = 8, LINE_HEIGHT = 20, MAX_LEGEND_CHARACTERS = 40 };

typedef struct Ticks {
    size_t count, widest; /* the longest label, in characters */
    double values[MAX_TICKS];
    char labels[MAX_TICKS][32];
} Ticks;

const char *axes_series_colour(size_t series) {
    static const char *const colours[AXES_MAX_SERIES] = {"#3b8ad9", "#e2762b", "#2fa36b", "#d9506f",
                                                         "#9671d6", "#b39316", "#1ba3b0", "#a87b62"};
    return colours[series];
}

Range axes_pad(Range range) {
    range = range_widen(range);
    double margin = range.high / 32 - range.low / 32;
    return (Range){MAX(range.low - margin, -DBL_MAX), MIN(range.high + margin, DBL_MAX)};
}

/* 1, 2 or 5 times a power of ten, and large enough that the ticks are distinct floats. */
static double tick_step(Axis axis, int wanted) {
    double magnitude = MAX(fabs(axis.range.low), fabs(axis.range.high));
    double least = MAX(axis.range.high / wanted - axis.range.low / wanted, 8 * DBL_EPSILON * magnitude);
    least = MAX(least, axis.is_whole ? 1 : DBL_MIN);
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

/* With the digits that tell neighbours apart, and no more. */
static void write_label(char label[32], double value, double step, double magnitude) {
    int last_place = (int)floor(log10(step) + 1e-9);
    if (value == 0)
        snprintf(label, 32, "0");
    else if (magnitude < 1e7 && magnitude >= 1e-4)
        snprintf(label, 32, "%.*f", MAX(0, -last_place), value);
    else
        snprintf(label, 32, "%.*g", (int)floor(log10(fabs(value)) + 1e-9) - last_place + 1, value);
}

static Ticks choose_ticks(Axis axis, int wanted) {
    Ticks ticks = {0};
    double step = tick_step(axis, wanted), first = ceil(axis.range.low / step - 1e-9);
    double magnitude = MAX(fabs(axis.range.low), fabs(axis.range.high));
    for (; ticks.count < MAX_TICKS && first + (double)ticks.count <= axis.range.high / step + 1e-9; ticks.count++) {
        ticks.values[ticks.count] = (first + (double)ticks.count) * step;
        write_label(ticks.labels[ticks.count], ticks.values[ticks.count], step, magnitude);
        ticks.widest = MAX(ticks.widest, strlen(ticks.labels[ticks.count]));
    }
    return ticks;
}

/* Long labels need more room between them. */
static Ticks choose_x_ticks(Axis axis) {
    Ticks ticks = choose_ticks(axis, WANTED_TICKS);
    int fitting = AXES_WIDTH / (CHARACTER_WIDTH * ((int)ticks.widest + 2));
    return fitting < WANTED_TICKS ? choose_ticks(axis, fitting) : ticks;
}

static void draw_ticks(const Axes *axes, const Ticks *x, const Ticks *y, Buffer *svg) {
    buffer_puts(svg, "<path stroke=\"" INK "\" stroke-opacity=\".22\" d=\"");
    for (size_t i = 0; i < x->count; i++)
        buffer_printf(svg, "M%.1f 0v%d", axes_x(axes, x->values[i]), AXES_HEIGHT + 5);
    for (size_t i = 0; i < y->count; i++)
        buffer_printf(svg, "M-5 %.1fh%d", axes_y(axes, y->values[i]), AXES_WIDTH + 5);
    buffer_printf(svg, "\"/><path stroke=\"" INK "\" fill=\"none\" d=\"M0 0V%dH%d\"/>", AXES_HEIGHT, AXES_WIDTH);
    for (size_t i = 0; i < x->count; i++)
        buffer_printf(svg, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>", axes_x(axes, x->values[i]),
                      AXES_HEIGHT + LINE_HEIGHT, x->labels[i]);
    for (size_t i = 0; i < y->count; i++)
        buffer_printf(svg, "<text x=\"-9\" y=\"%.1f\" text-anchor=\"end\">%s</text>", axes_y(axes, y->values[i]) + 4,
                      y->labels[i]);
}

static void draw_title(const char *title, Buffer *svg) {
    buffer_puts(svg, "<text y=\"-12\" font-size=\"15\" font-weight=\"bold\">");
    escape_markup(title, svg);
    buffer_puts(svg, "</text>");
}

static void draw_legend(const Axes *axes, Buffer *svg) {
    for (size_t i = 0; i < axes->legend_count; i++) {
        size_t y = LINE_HEIGHT * i + 8;
        buffer_printf(svg, "<path stroke=\"%s\" stroke-width=\"3\" d=\"M%d %zuh16\"/><text x=\"%d\" y=\"%zu\">",
                      axes_series_colour(i), AXES_WIDTH + 12, y, AXES_WIDTH + 34, y + 4);
        escape_markup(axes->legend[i], svg);
        buffer_puts(svg, "</text>");
    }
}

static size_t legend_width(const Axes *axes) {
    size_t widest = 0;
    for (size_t i = 0; i < axes->legend_count; i++)
        widest = MAX(widest, 5 + MIN(strlen(axes->legend[i]), MAX_LEGEND_CHARACTERS));
    return CHARACTER_WIDTH * widest;
}

void axes_begin(const Axes *axes, Buffer *svg) {
    Ticks x = choose_x_ticks(axes->x), y = choose_ticks(axes->y, WANTED_TICKS);
    size_t overhang = CHARACTER_WIDTH * (x.widest / 2 + 1);
    size_t left = MAX(CHARACTER_WIDTH * (y.widest + 2), overhang), top = axes->title ? 32 : 12;
    size_t width = left + AXES_WIDTH + MAX(legend_width(axes), overhang), height = top + AXES_HEIGHT + 28;
    buffer_printf(
        svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" viewBox=\"-%zu -%zu %zu %zu\" "
        "font-family=\"sans-serif\" font-size=\"12\" fill=\"" INK "\">",
        width, height, left, top, width, height);
    if (axes->title)
        draw_title(axes->title, svg);
    draw_ticks(axes, &x, &y, svg);
    draw_legend(axes, svg);
}

void axes_end(Buffer *svg) {
    buffer_puts(svg, "</svg>\n");
}
