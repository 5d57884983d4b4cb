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

/* False if the point is not finite. */
static bool locate(const Drawing *drawing, const Elements *series, size_t index, Point *point) {
    double x = drawing->plot->x ? elements_number(drawing->plot->x, index) : (double)index;
    double y = elements_number(series, index);
    *point = (Point){index, axes_x(&drawing->axes, x), axes_y(&drawing->axes, y)};
    return isfinite(x) && isfinite(y);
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
static void append_sparkline(const Elements *series, Range range, Buffer *out) {
    enum { HIGHEST_BAR = 7 };
    static const char *const bars[HIGHEST_BAR + 1] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    size_t length = (size_t)series->shape.length, width = MIN(length, SPARKLINE_WIDTH), finite = 0;
    Range stretches[SPARKLINE_WIDTH];
    double sum = 0;
    for (size_t at = 0; at < width; at++) {
        stretches[at] = EMPTY_RANGE;
        for (size_t i = at * length / width; i < (at + 1) * length / width && elements_go_on(series, i); i++) {
            double fraction = range_fraction(range, elements_number(series, i));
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

static void describe_series(const Plot *plot, size_t series, const Survey *survey, Buffer *out) {
    buffer_putc(out, '\n');
    escape_text(plot->names[series] ? plot->names[series] : "y", out);
    buffer_puts(out, ": ");
    survey_describe(survey, out);
    if (!plot->is_scatter && !range_is_empty(survey->range)) {
        buffer_putc(out, '\n');
        append_sparkline(&plot->series[series], range_widen(survey->range), out);
    }
}

/* Describes each series as it is surveyed. */
static Axes fit_axes(const Plot *plot, size_t length, Buffer *text) {
    Survey x = plot->x ? survey_elements(plot->x) : (Survey){.range = {0, (double)length - 1}};
    if (plot->x) {
        buffer_puts(text, "\nx: ");
        survey_describe(&x, text);
    }
    Axes axes = {.title = plot->title,
                 .x = {axes_pad(x.range), !plot->x || !kind_holds_floats(plot->x->kind)},
                 .y = {EMPTY_RANGE, true},
                 .legend = plot->names,
                 .legend_count = plot->names[0] ? plot->series_count : 0};
    for (size_t i = 0; i < plot->series_count; i++) {
        Survey y = survey_elements(&plot->series[i]);
        describe_series(plot, i, &y, text);
        axes.y.range = range_join(axes.y.range, y.range);
        axes.y.is_whole &= !kind_holds_floats(plot->series[i].kind);
    }
    axes.y.range = axes_pad(axes.y.range);
    return axes;
}

void plot_draw(const Plot *plot, Bundle *bundle) {
    Drawing drawing = {.plot = plot, .length = (size_t)plot->series[0].shape.length, .svg = &bundle->svg};
    escape_text(plot->title ? plot->title : "Plot", &bundle->text);
    buffer_printf(&bundle->text, " (%zu point%s)", drawing.length, drawing.length == 1 ? "" : "s");
    drawing.axes = fit_axes(plot, drawing.length, &bundle->text);
    axes_begin(&drawing.axes, drawing.svg);
    /* After an interrupt the axes may not hold the points. */
    for (size_t i = 0; i < plot->series_count && !elements_are_interrupted(&plot->series[i]); i++)
        draw_series(&drawing, i);
    axes_end(drawing.svg);
}
