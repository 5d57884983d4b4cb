/* Fits axes to data, and draws a chart's frame with margins that hold its texts. */
#include "core/display/axes.h"

#include "core/display/escape.h"
#include "core/display/ticks.h"

#include <float.h>

enum {
    WANTED_TICKS = 8,
    MAX_LEGEND_CHARACTERS = 40,
    MAX_NAME_CHARACTERS = 32,
    MAX_TITLE_CHARACTERS = 100,
    TITLE_CHARACTER_WIDTH = 9,
    TICK_LABELS_HEIGHT = 28,
};

/* Slanted by 45 degrees, a name takes this much of its length both across and down. */
static const double SLANT = 0.71;

const char *axes_series_colour(size_t series) {
    static const char *const colours[AXES_MAX_SERIES] = {"#3b8ad9", "#e2762b", "#2fa36b", "#d9506f",
                                                         "#9671d6", "#b39316", "#1ba3b0", "#a87b62"};
    return colours[series];
}

/* The range stays within the floats, or within their exponents. */
static void extend(Axis *axis, double margin) {
    double low = axis->is_log ? log10(DBL_TRUE_MIN) : -DBL_MAX, high = axis->is_log ? log10(DBL_MAX) : DBL_MAX;
    axis->range = (Range){MAX(axis->range.low - margin, low), MIN(axis->range.high + margin, high)};
}

Axis axis_fit(Range values, bool is_log) {
    if (is_log && !range_is_empty(values))
        values = (Range){log10(values.low), log10(values.high)};
    Axis axis = {.range = range_widen(values), .is_log = is_log};
    extend(&axis, axis.range.high / 32 - axis.range.low / 32);
    return axis;
}

static double units_per_pixel(const Axis *axis, int pixels) {
    return axis->range.high / pixels - axis->range.low / pixels;
}

void axes_apply_style(Axes *axes, const ChartStyle *style) {
    axes->title = style->title;
    axes->x.label = style->x_label;
    axes->y.label = style->y_label;
    if (!style->is_equal)
        return;
    double x = units_per_pixel(&axes->x, AXES_WIDTH), y = units_per_pixel(&axes->y, AXES_HEIGHT);
    if (x < y)
        extend(&axes->x, (y - x) * AXES_WIDTH / 2);
    else
        extend(&axes->y, (x - y) * AXES_HEIGHT / 2);
}

/* Long labels need more room between them. */
static Ticks choose_x_ticks(const Axis *axis) {
    if (axis->names)
        return (Ticks){0};
    Ticks ticks = ticks_choose(axis, WANTED_TICKS);
    int fitting = AXES_WIDTH / (AXES_CHARACTER_WIDTH * ((int)ticks.widest + 2));
    return fitting < WANTED_TICKS ? ticks_choose(axis, fitting) : ticks;
}

static void draw_ticks(const Axes *axes, const Ticks *x, const Ticks *y, Buffer *svg) {
    buffer_puts(svg, "<path stroke=\"" AXES_INK "\" stroke-opacity=\".22\" d=\"");
    for (size_t i = 0; i < x->count; i++)
        buffer_printf(svg, "M%.1f 0v%d", axes_x(axes, x->values[i]), AXES_HEIGHT + 5);
    for (size_t i = 0; i < y->count; i++)
        buffer_printf(svg, "M-5 %.1fh%d", axes_y(axes, y->values[i]), AXES_WIDTH + 5);
    buffer_printf(svg, "\"/><path stroke=\"" AXES_INK "\" fill=\"none\" d=\"M0 0V%dH%d\"/>", AXES_HEIGHT, AXES_WIDTH);
    for (size_t i = 0; i < x->count; i++)
        buffer_printf(svg, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>", axes_x(axes, x->values[i]),
                      AXES_HEIGHT + AXES_LINE_HEIGHT, x->labels[i]);
    for (size_t i = 0; i < y->count; i++)
        buffer_printf(svg, "<text x=\"-9\" y=\"%.1f\" text-anchor=\"end\">%s</text>", axes_y(axes, y->values[i]) + 4,
                      y->labels[i]);
}

static size_t widest_text(const char *const *texts, size_t count, size_t most_characters) {
    size_t widest = 0;
    for (size_t i = 0; i < count; i++)
        widest = MAX(widest, MIN(escape_width(texts[i]), most_characters));
    return AXES_CHARACTER_WIDTH * widest;
}

/* How far slanted names reach, down and to the left; 0 if they fit side by side. */
static size_t slanted_reach(const Axis *axis) {
    size_t widest = widest_text(axis->names, axis->name_count, MAX_NAME_CHARACTERS);
    return widest * axis->name_count <= AXES_WIDTH ? 0 : (size_t)(SLANT * (double)widest);
}

/* Of names too many to be read, evenly spaced ones are drawn. */
static void draw_names(const Axes *axes, Buffer *svg) {
    const Axis *axis = &axes->x;
    bool is_slanted = slanted_reach(axis) > 0;
    size_t stride = is_slanted ? 1 + axis->name_count * 16 / AXES_WIDTH : 1;
    for (size_t i = 0; i < axis->name_count; i += stride) {
        double x = axes_x(axes, (double)i);
        if (is_slanted)
            buffer_printf(svg, "<text transform=\"translate(%.1f %d) rotate(-45)\" text-anchor=\"end\">", x + 4,
                          AXES_HEIGHT + 12);
        else
            buffer_printf(svg, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">", x, AXES_HEIGHT + AXES_LINE_HEIGHT);
        escape_shortened_markup(axis->names[i], MAX_NAME_CHARACTERS, svg);
        buffer_puts(svg, "</text>");
    }
}

static void draw_legend(const Axes *axes, Buffer *svg) {
    for (size_t i = 0; i < axes->legend_count; i++) {
        size_t y = AXES_LINE_HEIGHT * i + 8;
        buffer_printf(svg, "<path stroke=\"%s\" stroke-width=\"3\" d=\"M%d %zuh16\"/><text x=\"%d\" y=\"%zu\">",
                      axes_series_colour(i), AXES_WIDTH + 12, y, AXES_WIDTH + 34, y + 4);
        escape_markup(axes->legend[i], svg);
        buffer_puts(svg, "</text>");
    }
}

static void draw_label(const char *label, long x, long y, int degrees, Buffer *svg) {
    if (!label)
        return;
    buffer_printf(svg, "<text transform=\"translate(%ld %ld) rotate(%d)\" text-anchor=\"middle\" font-size=\"13\">", x,
                  y, degrees);
    escape_markup(label, svg);
    buffer_puts(svg, "</text>");
}

static Margins measure_margins(const Axes *axes, const Ticks *x, const Ticks *y) {
    size_t overhang = AXES_CHARACTER_WIDTH * (x->widest / 2 + 1), reach = slanted_reach(&axes->x);
    size_t legend = widest_text(axes->legend, axes->legend_count, MAX_LEGEND_CHARACTERS);
    Margins margins = {
        .left = AXES_CHARACTER_WIDTH * (y->widest + 2) + (axes->y.label ? AXES_LINE_HEIGHT : 0),
        .right = MAX(overhang, axes->legend_count > 0 ? legend + 40 : 0),
        .bottom = MAX(TICK_LABELS_HEIGHT, reach + 16) + (axes->x.label ? AXES_LINE_HEIGHT : 0),
    };
    margins.left = MAX(margins.left, MAX(overhang, reach));
    return margins;
}

void figure_begin(const char *title, size_t width, size_t height, Margins margins, Buffer *svg) {
    size_t top = title ? 32 : 12;
    size_t title_width = title ? TITLE_CHARACTER_WIDTH * MIN(escape_width(title), MAX_TITLE_CHARACTERS) : 0;
    size_t whole_width = margins.left + MAX(width + margins.right, title_width);
    size_t whole_height = top + height + margins.bottom;
    buffer_printf(
        svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" viewBox=\"-%zu -%zu %zu %zu\" "
        "font-family=\"sans-serif\" font-size=\"12\" fill=\"" AXES_INK "\">",
        whole_width, whole_height, margins.left, top, whole_width, whole_height);
    if (title) {
        buffer_puts(svg, "<text y=\"-12\" font-size=\"15\" font-weight=\"bold\">");
        escape_markup(title, svg);
        buffer_puts(svg, "</text>");
    }
}

void axes_begin(const Axes *axes, Buffer *svg) {
    Ticks x = choose_x_ticks(&axes->x), y = ticks_choose(&axes->y, WANTED_TICKS);
    Margins margins = measure_margins(axes, &x, &y);
    figure_begin(axes->title, AXES_WIDTH, AXES_HEIGHT, margins, svg);
    draw_ticks(axes, &x, &y, svg);
    draw_names(axes, svg);
    draw_label(axes->x.label, AXES_WIDTH / 2, AXES_HEIGHT + (long)margins.bottom - 7, 0, svg);
    draw_label(axes->y.label, -AXES_CHARACTER_WIDTH * ((long)y.widest + 2) - 5, AXES_HEIGHT / 2, -90, svg);
    draw_legend(axes, svg);
}

void axes_end(Buffer *svg) {
    buffer_puts(svg, "</svg>\n");
}
