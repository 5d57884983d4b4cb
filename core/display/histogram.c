/* Chooses bins, counts, and draws the bars. */
#include "core/display/histogram.h"

#include "core/display/bars.h"
#include "core/display/bin_edges.h"
#include "core/display/escape.h"
#include "core/display/table.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_CHOSEN_BINS = 64, MAX_INTEGER_BINS = 256, MAX_TEXT_ROWS = 32 };

typedef struct Bins {
    Range range;
    bool are_whole; /* each holds the same number of integers, and its edges lie halfway between two */
    bool are_log;   /* they are equal on a logarithmic axis */
    size_t count;
    size_t *heights;
    long double *edges; /* one more than there are bins */
} Bins;

static Range widen_positive(Range range) {
    if (range_is_empty(range))
        return (Range){1, 10};
    if (log10(range.low) < log10(range.high))
        return range;
    return (Range){MAX(range.low / 2, DBL_TRUE_MIN), MIN(range.high * 2, DBL_MAX)};
}

static Bins choose_bins(const Histogram *histogram, Range found) {
    size_t by_length = (size_t)MIN(ceil(sqrt(histogram->elements.shape.length)), MAX_CHOSEN_BINS);
    size_t count = histogram->bin_count ? histogram->bin_count : MAX(by_length, 1);
    bool are_log = histogram->style.is_log_x;
    if (!range_is_empty(histogram->range))
        return (Bins){.range = histogram->range, .are_log = are_log, .count = count};
    if (are_log)
        return (Bins){.range = widen_positive(found), .are_log = true, .count = count};
    bool has_halves = !range_is_empty(found) && MAX(-found.low, found.high) < 0x1p50;
    if (kind_holds_floats(histogram->elements.kind) || !has_halves)
        return (Bins){.range = range_widen(found), .count = count};

    double integers = found.high - found.low + 1;
    double width = !histogram->bin_count && integers <= MAX_INTEGER_BINS ? 1 : ceil(integers / (double)count);
    if (!histogram->bin_count)
        count = (size_t)ceil(integers / width);
    return (Bins){
        .range = {found.low - 0.5, found.low - 0.5 + width * (double)count}, .are_whole = true, .count = count};
}

static Range exponents_of(Range range) {
    return (Range){log10(range.low), log10(range.high)};
}

static long double find_edge(const Bins *bins, size_t index) {
    if (!bins->are_log || index == 0 || index == bins->count)
        return bin_edge(bins->range, bins->count, index);
    return pow(10, (double)bin_edge(exponents_of(bins->range), bins->count, index));
}

/* The bin of a value in the range: an estimate, which the edges then correct. */
static size_t find_bin(const Bins *bins, long double value) {
    double fraction = bins->are_log ? range_fraction(exponents_of(bins->range), log10((double)value))
                                    : range_fraction(bins->range, (double)value);
    size_t bin = isnan(fraction) ? 0 : MIN((size_t)(fraction * (double)bins->count), bins->count - 1);
    while (bin > 0 && value < bins->edges[bin])
        bin--;
    while (bin + 1 < bins->count && value >= bins->edges[bin + 1])
        bin++;
    return bin;
}

/* Returns how many finite elements lie outside. A range that was found, not given, has its int64 ends rounded to
 * float64, so the elements are then rounded too. */
static size_t fill_bins(Bins *bins, const Elements *elements, bool range_is_given) {
    bool reads_int64 = range_is_given && elements->kind->scalar == SCALAR_INT64;
    size_t outside = 0;
    for (size_t i = 0; elements_go_on(elements, i); i++) {
        long double value = elements_number(elements, i);
        if (reads_int64)
            value = element_integer(elements->kind, elements_at(elements, i));
        if (value >= bins->range.low && value <= bins->range.high)
            bins->heights[find_bin(bins, value)]++;
        else
            outside += isfinite(value) != 0;
    }
    return outside;
}

static double edge(const Bins *bins, size_t index) {
    return (double)bins->edges[index];
}

static void draw_bars(const Bins *bins, const ChartStyle *style, Buffer *svg) {
    size_t tallest = 1;
    for (size_t i = 0; i < bins->count; i++)
        tallest = MAX(tallest, bins->heights[i]);
    Axes axes = {.x = axis_fit(bins->range, bins->are_log), .y = {.range = {0, 1.04 * (double)tallest}}};
    if (style->is_log_y)
        axes.y = axis_fit((Range){0.6, MAX((double)tallest, 10)}, true);
    axes.x.is_whole = bins->are_whole;
    axes.y.is_whole = true;
    axes_apply_style(&axes, style);
    axes_begin(&axes, svg);
    buffer_printf(svg, "<path fill=\"%s\" d=\"", axes_series_colour(0));
    for (size_t i = 0; i < bins->count; i++) {
        if (bins->heights[i] == 0)
            continue;
        double left = axes_x(&axes, edge(bins, i)), width = axes_x(&axes, edge(bins, i + 1)) - left;
        double gap = width > 4 ? 1 : 0;
        /* A bin that holds anything stays visible beside a tall one. */
        double top = MIN(axes_y(&axes, (double)bins->heights[i]), AXES_HEIGHT - 1.5);
        buffer_printf(svg, "M%.2f %dV%.1fh%.2fV%dz", left + gap / 2, AXES_HEIGHT, top, width - gap, AXES_HEIGHT);
    }
    buffer_puts(svg, "\"/>");
    axes_end(svg);
}

static size_t sum_heights(const Bins *bins, size_t from, size_t to) {
    size_t sum = 0;
    for (size_t i = from; i < MIN(to, bins->count); i++)
        sum += bins->heights[i];
    return sum;
}

/* Neighbouring bins share a row where there are too many. */
static void append_text_bars(const Bins *bins, const ChartStyle *style, Buffer *out) {
    size_t per_row = (bins->count + MAX_TEXT_ROWS - 1) / MAX_TEXT_ROWS, tallest = 1;
    for (size_t i = 0; i < bins->count; i += per_row)
        tallest = MAX(tallest, sum_heights(bins, i, i + per_row));
    Arena arena = {0};
    Table table = {.column_count = 3};
    LIST_PUSH(&arena, &table.cells, style->x_label ? arena_printf(&arena, "%s from", style->x_label) : "from");
    LIST_PUSH(&arena, &table.cells, style->y_label ? style->y_label : "count");
    LIST_PUSH(&arena, &table.cells, "");
    for (size_t i = 0; i < bins->count; i += per_row) {
        size_t height = sum_heights(bins, i, i + per_row);
        double from = bins->are_whole ? ceil(edge(bins, i)) + 0.0 : edge(bins, i);
        LIST_PUSH(&arena, &table.cells, arena_printf(&arena, bins->are_whole ? "%.0f" : "%g", from));
        LIST_PUSH(&arena, &table.cells, arena_printf(&arena, "%zu", height));
        LIST_PUSH(&arena, &table.cells, bars_text(&arena, (double)height / (double)tallest));
    }
    table_text(&table, out);
    arena_release(&arena);
}

void histogram_draw(const Histogram *histogram, Bundle *bundle) {
    const ChartStyle *style = &histogram->style;
    Survey survey = (style->is_log_x ? survey_positive_elements : survey_elements)(&histogram->elements);
    Bins bins = choose_bins(histogram, survey.range);
    bins.heights = memory_alloc(bins.count * sizeof *bins.heights);
    bins.edges = memory_alloc((bins.count + 1) * sizeof *bins.edges);
    for (size_t i = 0; i <= bins.count; i++)
        bins.edges[i] = find_edge(&bins, i);
    size_t outside = fill_bins(&bins, &histogram->elements, !range_is_empty(histogram->range));
    draw_bars(&bins, style, &bundle->svg);

    escape_text(style->title ? style->title : "Histogram", &bundle->text);
    buffer_puts(&bundle->text, " (");
    survey_describe(&survey, &bundle->text);
    if (outside > survey.not_positive_count)
        buffer_printf(&bundle->text, ", %zu outside the range", outside - survey.not_positive_count);
    buffer_puts(&bundle->text, ")\n");
    append_text_bars(&bins, style, &bundle->text);
    free(bins.heights);
    free(bins.edges);
}
