/* The roofline model (Williams, Waterman and Patterson, 2009): a version can go no faster than the arithmetic allows,
 * nor than the memory can feed it. Its flops for each byte moved decide which of the two binds. */
#include "core/display/roofline.h"

#include "core/display/escape.h"
#include "core/display/table.h"

#include <inttypes.h>
#include <math.h>

/* Round figures for a desktop GPU, in GFLOP/s and GB/s. */
#define PEAK_FLOPS 10000.0
#define PEAK_BYTES 500.0
#define RIDGE (PEAK_FLOPS / PEAK_BYTES)

static double bytes_of(const Costs *costs) {
    return PROFILE_SECTOR_BYTES * (double)(costs->of[COST_LOAD_TRANSACTIONS] + costs->of[COST_STORE_TRANSACTIONS]);
}

/* Flops for each byte. It is infinite where no byte moves. */
static double intensity_of(const Costs *costs) {
    return costs->of[COST_FLOPS] ? (double)costs->of[COST_FLOPS] / bytes_of(costs) : 0;
}

static double least_nanoseconds(const Costs *costs) {
    return fmax((double)costs->of[COST_FLOPS] / PEAK_FLOPS, bytes_of(costs) / PEAK_BYTES);
}

static double roof(double intensity) {
    return fmin(PEAK_FLOPS, PEAK_BYTES * intensity);
}

void roofline_table(const Roofline *roofline, Bundle *bundle) {
    static const char *const headings[] = {"version",          "loads",     "stores",     "flops",    "bank conflicts",
                                           "atomic conflicts", "divergent", "flops/byte", "bound by", "speed-up"};
    static const Cost counts[] = {COST_LOAD_TRANSACTIONS, COST_STORE_TRANSACTIONS, COST_FLOPS,
                                  COST_BANK_CONFLICTS,    COST_ATOMIC_CONFLICTS,   COST_DIVERGENT_BRANCHES};
    Arena arena = {0};
    Table table = {.column_count = COUNT_OF(headings), .has_row_labels = true};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        LIST_PUSH(&arena, &table.cells, headings[i]);
    for (size_t version = 0; version < roofline->count; version++) {
        const Costs *costs = &roofline->costs[version];
        LIST_PUSH(&arena, &table.cells, roofline->names[version]);
        for (size_t i = 0; i < COUNT_OF(counts); i++)
            LIST_PUSH(&arena, &table.cells, arena_printf(&arena, "%" PRIu64, costs->of[counts[i]]));
        double speed_up = least_nanoseconds(&roofline->costs[0]) / least_nanoseconds(costs);
        LIST_PUSH(&arena, &table.cells, arena_printf(&arena, "%.3g", intensity_of(costs)));
        LIST_PUSH(&arena, &table.cells, intensity_of(costs) < RIDGE ? "memory" : "arithmetic");
        LIST_PUSH(&arena, &table.cells, isfinite(speed_up) ? arena_printf(&arena, "%.3g", speed_up) : "");
    }
    table_text(&table, &bundle->text);
    buffer_putc(&bundle->text, '\n');
    table_html(&table, &bundle->html);
    const char *legend[] = {
        "loads, stores: 32-byte transactions. conflicts: extra passes. divergent: tests that split a warp.",
        arena_printf(&arena, "speed-up: over the first, if each reached the roof of a GPU with %g TFLOP/s and %g GB/s.",
                     PEAK_FLOPS / 1000, PEAK_BYTES),
        "The roof leaves out caches, conflicts and divergence.",
    };
    table_footnotes(legend, COUNT_OF(legend), &bundle->text, &bundle->html);
    arena_release(&arena);
}

static bool has_a_place(double intensity) {
    return intensity > 0 && isfinite(intensity);
}

/* From a little below the least intensity to a little above the greatest, with the ridge in view. */
static Range intensity_range(const Roofline *roofline) {
    Range range = {RIDGE / 100, RIDGE * 4};
    for (size_t i = 0; i < roofline->count; i++) {
        double intensity = intensity_of(&roofline->costs[i]);
        if (has_a_place(intensity))
            range = (Range){fmin(range.low, intensity / 2), fmax(range.high, intensity * 2)};
    }
    return range;
}

static void draw_roof(const Axes *axes, Range intensities, Buffer *svg) {
    double top = axes_y(axes, PEAK_FLOPS), right = axes_x(axes, intensities.high);
    buffer_printf(svg,
                  "<path fill=\"none\" stroke=\"" AXES_INK "\" stroke-width=\"2\" d=\"M%.1f %.1fL%.1f %.1fH%.1f\"/>",
                  axes_x(axes, intensities.low), axes_y(axes, roof(intensities.low)), axes_x(axes, RIDGE), top, right);
    buffer_printf(svg, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"end\">%g TFLOP/s</text>", right, top - 9,
                  PEAK_FLOPS / 1000);
    buffer_printf(svg, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"end\">%g GB/s</text>", axes_x(axes, RIDGE / 4) - 12,
                  axes_y(axes, roof(RIDGE / 4)) - 6, PEAK_BYTES);
}

/* Versions with one intensity have one place, so each dot is smaller than those before it. */
static void draw_version(const Axes *axes, size_t version, double intensity, Buffer *svg) {
    double x = axes_x(axes, intensity), y = axes_y(axes, roof(intensity));
    const char *colour = axes_series_colour(version);
    buffer_printf(svg, "<path stroke=\"%s\" stroke-dasharray=\"4\" d=\"M%.1f %.1fV%d\"/>", colour, x, y, AXES_HEIGHT);
    buffer_printf(svg, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=\"%s\"/>", x, y,
                  3 + 1.7 * (double)(axes->legend_count - version), colour);
}

void roofline_plot(const Roofline *roofline, Bundle *bundle) {
    Range intensities = intensity_range(roofline);
    Arena arena = {0};
    const char *names[AXES_MAX_SERIES];
    buffer_puts(&bundle->text, "The roof allows at most:");
    for (size_t i = 0; i < roofline->count; i++) {
        double intensity = intensity_of(&roofline->costs[i]);
        const char *reason = intensity > 0 ? "no bytes" : "no flops";
        names[i] =
            has_a_place(intensity) ? roofline->names[i] : arena_printf(&arena, "%s (%s)", roofline->names[i], reason);
        buffer_printf(&bundle->text, "\n%7.0f GFLOP/s  ", roof(intensity));
        escape_text(names[i], &bundle->text);
    }
    Axes axes = {.title = "Roofline",
                 .x = axis_fit(intensities, true),
                 .y = axis_fit((Range){roof(intensities.low), PEAK_FLOPS * 1.5}, true),
                 .legend = names,
                 .legend_count = roofline->count};
    axes.x.label = "flops for each byte moved";
    axes.y.label = "GFLOP/s, at most";
    axes_begin(&axes, &bundle->svg);
    draw_roof(&axes, intensities, &bundle->svg);
    for (size_t i = 0; i < roofline->count; i++)
        if (has_a_place(intensity_of(&roofline->costs[i])))
            draw_version(&axes, i, intensity_of(&roofline->costs[i]), &bundle->svg);
    axes_end(&bundle->svg);
    arena_release(&arena);
}
