/* Draws bars that rise or fall from zero, or on a logarithmic axis rise from its foot. */
#include "core/display/bars.h"

#include "core/display/table.h"

#include <float.h>

enum { TEXT_BAR_WIDTH = 40, WIDEST_BAR = 90, VALUE_CHARACTERS = 6 };

const char *bars_text(Arena *arena, double share) {
    const char *bar = "";
    for (int drawn = 0; drawn < share * TEXT_BAR_WIDTH; drawn++)
        bar = arena_printf(arena, "%s█", bar);
    return bar;
}

static bool has_bar(const Bars *bars, double value) {
    return isfinite(value) && (!bars->style.is_log_y || value > 0);
}

/* There is room beyond the longest bar for its value. */
static Axis fit_values(const Bars *bars) {
    Range values = bars->style.is_log_y ? EMPTY_RANGE : (Range){0, 0};
    for (size_t i = 0; i < bars->count; i++)
        if (has_bar(bars, bars->values[i]))
            values = range_join(values, (Range){bars->values[i], bars->values[i]});
    if (bars->style.is_log_y && !range_is_empty(values))
        values.low = MAX(values.low / 2, DBL_TRUE_MIN);
    Axis axis = axis_fit(values, bars->style.is_log_y);
    if (!axis.is_log) {
        axis = axis_fit(axis.range, false);
        axis.range.low = values.low < 0 ? axis.range.low : 0;
    }
    return axis;
}

static void draw_svg(const Bars *bars, const Axes *axes, Buffer *svg) {
    double slot = (double)AXES_WIDTH / (double)bars->count, width = MIN(0.72 * slot, WIDEST_BAR);
    double base = axes->y.is_log ? AXES_HEIGHT : axes_y(axes, 0);
    axes_begin(axes, svg);
    for (size_t i = 0; i < bars->count && slot >= VALUE_CHARACTERS * (AXES_CHARACTER_WIDTH - 1); i++) {
        double value = bars->values[i], end = has_bar(bars, value) ? axes_y(axes, value) : base;
        buffer_printf(svg, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"middle\">%.*g</text>", axes_x(axes, (double)i),
                      end > base ? end + 13 : end - 4, fabs(value) >= 1e4 && fabs(value) < 1e6 ? 6 : 4, value);
    }
    buffer_printf(svg, "<path fill=\"%s\" d=\"", axes_series_colour(0));
    for (size_t i = 0; i < bars->count; i++)
        if (has_bar(bars, bars->values[i]))
            buffer_printf(svg, "M%.2f %.1fV%.1fh%.2fV%.1fz", axes_x(axes, (double)i) - width / 2, base,
                          axes_y(axes, bars->values[i]), width, base);
    buffer_puts(svg, "\"/>");
    axes_end(svg);
}

/* In any unit. A text bar shows a value's size, whatever its sign. */
static double length_of(const Bars *bars, const Axis *axis, double value) {
    if (!has_bar(bars, value))
        return 0;
    return axis->is_log ? axis_fraction(axis, value) : fabs(value);
}

static void draw_text(const Bars *bars, const Axis *axis, Buffer *text) {
    double longest = DBL_TRUE_MIN;
    for (size_t i = 0; i < bars->count; i++)
        longest = MAX(longest, length_of(bars, axis, bars->values[i]));
    Arena arena = {0};
    Table table = {.caption = bars->style.title, .column_count = 3};
    LIST_PUSH(&arena, &table.cells, bars->style.x_label ? bars->style.x_label : "name");
    LIST_PUSH(&arena, &table.cells, bars->style.y_label ? bars->style.y_label : "value");
    LIST_PUSH(&arena, &table.cells, axis->is_log ? "(logarithmic)" : "");
    for (size_t i = 0; i < bars->count; i++) {
        LIST_PUSH(&arena, &table.cells, bars->names[i]);
        LIST_PUSH(&arena, &table.cells, arena_printf(&arena, "%g", bars->values[i]));
        LIST_PUSH(&arena, &table.cells, bars_text(&arena, length_of(bars, axis, bars->values[i]) / longest));
    }
    table_text(&table, text);
    arena_release(&arena);
}

void bars_draw(const Bars *bars, Bundle *bundle) {
    Axes axes = {
        .x = {.range = {-0.5, (double)bars->count - 0.5}, .names = bars->names, .name_count = bars->count},
        .y = fit_values(bars),
    };
    axes_apply_style(&axes, &bars->style);
    draw_svg(bars, &axes, &bundle->svg);
    draw_text(bars, &axes.y, &bundle->text);
}
