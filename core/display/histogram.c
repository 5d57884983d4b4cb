/* Chooses bins, counts, and draws the bars. */
#include "core/display/histogram.h"

#include "core/display/axes.h"
#include "core/display/bin_edges.h"
#include "core/display/escape.h"
#include "core/display/table.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_CHOSEN_BINS = 64, MAX_INTEGER_BINS = 256, MAX_TEXT_ROWS = 32, TEXT_BAR_WIDTH = 40 };

typedef struct Bins {
    Range range;
    bool are_whole; /* each holds the same number of integers, and its edges lie halfway between two */
    size_t count;
    size_t *heights;
    long double *edges; /* one more than there are bins */
} Bins;

static Bins choose_bins(const Histogram *histogram, Range found) {
    size_t by_length = (size_t)MIN(ceil(sqrt(histogram->elements.shape.length)), MAX_CHOSEN_BINS);
    size_t count = histogram->bin_count ? histogram->bin_count : MAX(by_length, 1);
    if (!range_is_empty(histogram->range))
        return (Bins){.range = histogram->range, .count = count};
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

/* The bin of a value in the range: an estimate, which the edges then correct. */
static size_t find_bin(const Bins *bins, long double value) {
    size_t bin = MIN((size_t)(range_fraction(bins->range, (double)value) * (double)bins->count), bins->count - 1);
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

static void draw_bars(const Bins *bins, const char *title, Buffer *svg) {
    size_t tallest = 1;
    for (size_t i = 0; i < bins->count; i++)
        tallest = MAX(tallest, bins->heights[i]);
    Axes axes = {
        .title = title, .x = {axes_pad(bins->range), bins->are_whole}, .y = {{0, 1.04 * (double)tallest}, true}};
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

static const char *text_bar(Arena *arena, size_t height, size_t tallest) {
    const char *bar = "";
    for (size_t drawn = 0; drawn * tallest < height * TEXT_BAR_WIDTH; drawn++)
        bar = arena_printf(arena, "%s█", bar);
    return bar;
}

/* Neighbouring bins share a row where there are too many. */
static void append_text_bars(const Bins *bins, Buffer *out) {
    size_t per_row = (bins->count + MAX_TEXT_ROWS - 1) / MAX_TEXT_ROWS, tallest = 1;
    for (size_t i = 0; i < bins->count; i += per_row)
        tallest = MAX(tallest, sum_heights(bins, i, i + per_row));
    Arena arena = {0};
    Table table = {.column_count = 3};
    LIST_PUSH(&arena, &table.cells, "from");
    LIST_PUSH(&arena, &table.cells, "count");
    LIST_PUSH(&arena, &table.cells, "");
    for (size_t i = 0; i < bins->count; i += per_row) {
        size_t height = sum_heights(bins, i, i + per_row);
        double from = bins->are_whole ? ceil(edge(bins, i)) + 0.0 : edge(bins, i);
        LIST_PUSH(&arena, &table.cells, arena_printf(&arena, bins->are_whole ? "%.0f" : "%g", from));
        LIST_PUSH(&arena, &table.cells, arena_printf(&arena, "%zu", height));
        LIST_PUSH(&arena, &table.cells, text_bar(&arena, height, tallest));
    }
    table_text(&table, out);
    arena_release(&arena);
}

void histogram_draw(const Histogram *histogram, Bundle *bundle) {
    Survey survey = survey_elements(&histogram->elements);
    Bins bins = choose_bins(histogram, survey.range);
    bins.heights = memory_alloc(bins.count * sizeof *bins.heights);
    bins.edges = memory_alloc((bins.count + 1) * sizeof *bins.edges);
    for (size_t i = 0; i <= bins.count; i++)
        bins.edges[i] = bin_edge(bins.range, bins.count, i);
    size_t outside = fill_bins(&bins, &histogram->elements, !range_is_empty(histogram->range));
    draw_bars(&bins, histogram->title, &bundle->svg);

    escape_text(histogram->title ? histogram->title : "Histogram", &bundle->text);
    buffer_puts(&bundle->text, " (");
    survey_describe(&survey, &bundle->text);
    if (outside > 0)
        buffer_printf(&bundle->text, ", %zu outside the range", outside);
    buffer_puts(&bundle->text, ")\n");
    append_text_bars(&bins, &bundle->text);
    free(bins.heights);
    free(bins.edges);
}
