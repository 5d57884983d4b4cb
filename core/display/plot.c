/* Draws plots. A line's consecutive points are gathered in runs, one for each column of pixels, and a run keeps only
 * its ends and its extremes. That draws the same pixels as all the points would (Jugel et al., "M4", 2014). */
#include "core/display/plot.h"

#include "core/display/escape.h"

#include <math.h>
#include <stdlib.h>

enum {
    UNORDERED_RUNS = 4096, /* of equal lengths, for a line whose x turns back */
    MAX_MARKED_POINTS = 40,
    DOT_SPACING = 2, /* in pixels: a scatter plot draws at most one dot in each square of this side */
    MAX_LARGE_DOTS = 2000,
    SPARKLINE_WIDTH = 64,
};

typedef struct Point {
    size_t index;
    double x, y; /* in pixels */
} Point;

typedef enum Role { FIRST, LEFTMOST, RIGHTMOST, HIGHEST, LOWEST, LAST, ROLE_COUNT } Role;

typedef struct Run {
    size_t id;
    bool follows_gap;
    Point kept[ROLE_COUNT];
} Run;

typedef struct Drawing {
    const Plot *plot;
    size_t length;
    Axes axes;
    Buffer *svg;
} Drawing;

/* False if the point has no place on the axes. */
static bool locate(const Drawing *drawing, const Elements *series, size_t index, Point *point) {
    double x = drawing->plot->x ? elements_number(drawing->plot->x, index) : (double)index;
    double y = elements_number(series, index);
    *point = (Point){index, axes_x(&drawing->axes, x), axes_y(&drawing->axes, y)};
    return isfinite(point->x) && isfinite(point->y);
}

static bool is_monotonic(const Elements *x) {
    bool rises = false, falls = false;
    double previous = NAN;
    for (size_t i = 0; x && elements_go_on(x, i); i++) {
        double value = elements_number(x, i);
        rises |= value > previous;
        falls |= value < previous;
        previous = isnan(value) ? previous : value;
    }
    return !(rises && falls);
}

static void run_start(Run *run, size_t id, bool follows_gap, Point point) {
    *run = (Run){.id = id, .follows_gap = follows_gap};
    for (int role = 0; role < ROLE_COUNT; role++)
        run->kept[role] = point;
}

static void run_add(Run *run, Point point) {
    Point *kept = run->kept;
    if (point.x < kept[LEFTMOST].x)
        kept[LEFTMOST] = point;
    if (point.x > kept[RIGHTMOST].x)
        kept[RIGHTMOST] = point;
    if (point.y < kept[HIGHEST].y)
        kept[HIGHEST] = point;
    if (point.y > kept[LOWEST].y)
        kept[LOWEST] = point;
    kept[LAST] = point;
}

static int compare_indices(const void *left, const void *right) {
    size_t a = ((const Point *)left)->index, b = ((const Point *)right)->index;
    return (a > b) - (a < b);
}

/* A segment of no length shows as a dot, so a point between two gaps is not lost. */
static void append_dot(Point point, Buffer *svg) {
    buffer_printf(svg, "M%.1f %.1fh0", point.x, point.y);
}

static void run_draw(Run *run, Buffer *svg) {
    qsort(run->kept, ROLE_COUNT, sizeof *run->kept, compare_indices);
    for (int i = 0; i < ROLE_COUNT; i++) {
        Point point = run->kept[i];
        if (i == 0 && run->follows_gap)
            append_dot(point, svg);
        else if (i == 0 || point.index != run->kept[i - 1].index)
            buffer_printf(svg, "L%.1f %.1f", point.x, point.y);
    }
}

static void draw_line(const Drawing *drawing, const Elements *series) {
    bool runs_are_columns = is_monotonic(drawing->plot->x), is_started = false, follows_gap = true;
    Run run = {0};
    for (size_t i = 0; elements_go_on(series, i); i++) {
        Point point;
        if (!locate(drawing, series, i, &point)) {
            follows_gap = true;
            continue;
        }
        size_t id = runs_are_columns ? (size_t)point.x : i * UNORDERED_RUNS / drawing->length;
        if (is_started && id == run.id) {
            run_add(&run, point);
        } else {
            if (is_started)
                run_draw(&run, drawing->svg);
            run_start(&run, id, follows_gap, point);
        }
        is_started = true;
        follows_gap = false;
    }
    if (is_started)
        run_draw(&run, drawing->svg);
}

static void draw_dots(const Drawing *drawing, const Elements *series) {
    enum { COLUMNS = AXES_WIDTH / DOT_SPACING + 1, ROWS = AXES_HEIGHT / DOT_SPACING + 1 };
    bool *is_taken = memory_alloc((size_t)COLUMNS * ROWS * sizeof *is_taken);
    for (size_t i = 0; elements_go_on(series, i); i++) {
        Point point;
        if (!locate(drawing, series, i, &point))
            continue;
        bool *square = &is_taken[(size_t)point.y / DOT_SPACING * COLUMNS + (size_t)point.x / DOT_SPACING];
        if (!*square)
            append_dot(point, drawing->svg);
        *square = true;
    }
    free(is_taken);
}

static void draw_path(const Drawing *drawing, size_t series, double width,
                      void (*draw)(const Drawing *, const Elements *)) {
    buffer_printf(drawing->svg,
                  "<path fill=\"none\" stroke=\"%s\" stroke-width=\"%g\" stroke-linecap=\"round\" "
                  "stroke-linejoin=\"round\" d=\"",
                  axes_series_colour(series), width);
    draw(drawing, &drawing->plot->series[series]);
    buffer_puts(drawing->svg, "\"/>");
}

static void draw_series(const Drawing *drawing, size_t series) {
    if (!drawing->plot->is_scatter)
        draw_path(drawing, series, 1.6, draw_line);
    if (drawing->plot->is_scatter || drawing->length <= MAX_MARKED_POINTS)
        draw_path(drawing, series, drawing->length <= MAX_LARGE_DOTS ? 5 : 2.5, draw_dots);
}

/* Each character stands for the point in its stretch that is farthest from the series' mean, so peaks show. */
static void append_sparkline(const Elements *series, const Axis *axis, Buffer *out) {
    enum { HIGHEST_BAR = 7 };
    static const char *const bars[HIGHEST_BAR + 1] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    size_t length = (size_t)series->shape.length, width = MIN(length, SPARKLINE_WIDTH), finite = 0;
    Range stretches[SPARKLINE_WIDTH];
    double sum = 0;
    for (size_t at = 0; at < width; at++) {
        stretches[at] = EMPTY_RANGE;
        for (size_t i = at * length / width; i < (at + 1) * length / width && elements_go_on(series, i); i++) {
            double fraction = axis_fraction(axis, elements_number(series, i));
            if (isfinite(fraction)) {
                stretches[at] = range_join(stretches[at], (Range){fraction, fraction});
                sum += fraction;
                finite++;
            }
        }
    }
    for (size_t at = 0; at < width; at++) {
        Range stretch = stretches[at];
        double peak = (stretch.low + stretch.high) * (double)finite > 2 * sum ? stretch.high : stretch.low;
        buffer_puts(out, range_is_empty(stretch) ? " " : bars[lround(peak * HIGHEST_BAR)]);
    }
}

/* Also describes the elements, on a line of their own. */
static Range survey_axis(const Elements *elements, const char *name, bool is_log, Buffer *out) {
    Survey survey = is_log ? survey_positive_elements(elements) : survey_elements(elements);
    buffer_putc(out, '\n');
    escape_text(name, out);
    buffer_puts(out, is_log ? " (logarithmic): " : ": ");
    survey_describe(&survey, out);
    return survey.range;
}

static Axis fit_x_axis(const Plot *plot, size_t length, Buffer *text) {
    const ChartStyle *style = &plot->style;
    Range values = {style->is_log_x ? 1 : 0, (double)length - 1};
    if (plot->x)
        values = survey_axis(plot->x, style->x_label ? style->x_label : "x", style->is_log_x, text);
    Axis axis = axis_fit(values, style->is_log_x);
    axis.is_whole = !plot->x || !kind_holds_floats(plot->x->kind);
    return axis;
}

static Axis fit_y_axis(const Plot *plot, Buffer *text) {
    const ChartStyle *style = &plot->style;
    const char *label = style->y_label ? style->y_label : "y";
    Range all = EMPTY_RANGE;
    bool is_whole = true;
    for (size_t i = 0; i < plot->series_count; i++) {
        const Elements *series = &plot->series[i];
        Range values = survey_axis(series, plot->names[i] ? plot->names[i] : label, style->is_log_y, text);
        if (!plot->is_scatter && !range_is_empty(values)) {
            Range drawn = style->is_log_y ? (Range){log10(values.low), log10(values.high)} : values;
            buffer_putc(text, '\n');
            append_sparkline(series, &(Axis){.range = range_widen(drawn), .is_log = style->is_log_y}, text);
        }
        all = range_join(all, values);
        is_whole &= !kind_holds_floats(series->kind);
    }
    Axis axis = axis_fit(all, style->is_log_y);
    axis.is_whole = is_whole;
    return axis;
}

/* Describes each series as it is surveyed. */
static Axes fit_axes(const Plot *plot, size_t length, Buffer *text) {
    Axes axes = {.legend = plot->names, .legend_count = plot->names[0] ? plot->series_count : 0};
    axes.x = fit_x_axis(plot, length, text);
    axes.y = fit_y_axis(plot, text);
    axes_apply_style(&axes, &plot->style);
    return axes;
}

void plot_draw(const Plot *plot, Bundle *bundle) {
    Drawing drawing = {.plot = plot, .length = (size_t)plot->series[0].shape.length, .svg = &bundle->svg};
    escape_text(plot->style.title ? plot->style.title : "Plot", &bundle->text);
    buffer_printf(&bundle->text, " (%zu point%s)", drawing.length, drawing.length == 1 ? "" : "s");
    drawing.axes = fit_axes(plot, drawing.length, &bundle->text);
    axes_begin(&drawing.axes, drawing.svg);
    /* After an interrupt the axes may not hold the points. */
    for (size_t i = 0; i < plot->series_count && !elements_are_interrupted(&plot->series[i]); i++)
        draw_series(&drawing, i);
    axes_end(drawing.svg);
}
