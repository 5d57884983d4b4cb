/* The charts of the module Display: lines, dots, histograms and bars. */
#include "core/display/bars.h"
#include "core/display/histogram.h"
#include "core/display/plot.h"
#include "core/library/data/pairing.h"
#include "core/library/data/show.h"
#include "core/library/library.h"

/* The labels that all charts have, and then those that only some have. Each enum gives their places. */
#define CHART_LABELS "?title:string -> ?xlabel:string -> ?ylabel:string -> ?save:string -> ?log_y:bool -> "
#define HISTOGRAM_LABELS CHART_LABELS "?log_x:bool -> "
#define PLOT_LABELS HISTOGRAM_LABELS "?equal:bool -> "
enum { AT_TITLE, AT_X_LABEL, AT_Y_LABEL, AT_SAVE, AT_LOG_Y, CHART_LABEL_COUNT };
enum { AT_LOG_X = CHART_LABEL_COUNT, HISTOGRAM_LABEL_COUNT };
enum { AT_EQUAL = HISTOGRAM_LABEL_COUNT, PLOT_LABEL_COUNT };

static bool read_style(Vm *vm, const char *who, const Value *labels, size_t label_count, ChartStyle *style) {
    style->is_log_y = is_set(labels[AT_LOG_Y]);
    style->is_log_x = label_count > AT_LOG_X && is_set(labels[AT_LOG_X]);
    style->is_equal = label_count > AT_EQUAL && is_set(labels[AT_EQUAL]);
    if (value_is_some(labels[AT_SAVE]) && !is_saved_as(labels[AT_SAVE], ".svg"))
        return refuse_save(vm, who, labels[AT_SAVE], ".svg");
    return read_title(vm, who, labels[AT_TITLE], &style->title) &&
           read_title(vm, who, labels[AT_X_LABEL], &style->x_label) &&
           read_title(vm, who, labels[AT_Y_LABEL], &style->y_label);
}

static bool add_series(Vm *vm, const char *who, Plot *plot, Value vector) {
    return read_drawn_numbers(vm, who, vector, &plot->series[plot->series_count++]);
}

static bool add_named_line(Vm *vm, Plot *plot, Value name, Value vector) {
    size_t line = plot->series_count;
    if (line == AXES_MAX_SERIES)
        return refuse(vm, "Display.lines: there are more than the limit of %d lines", AXES_MAX_SERIES);
    if (!check_label(vm, "Display.lines", name) || !add_series(vm, "Display.lines", plot, vector))
        return false;
    plot->names[line] = as_string(name);
    return true;
}

static bool check_plot_pairs(Vm *vm, const char *who, const Plot *plot) {
    Arena arena = {0};
    Pairing pairing = {.who = who};
    bool ok = true;
    for (size_t i = 0; ok && i < plot->series_count; i++) {
        const char *name = plot->names[i] ? arena_printf(&arena, "\"%s\"", plot->names[i]) : "y";
        ok = pairing_add(vm, &pairing, name, plot->series[i].shape);
    }
    ok = ok && (!plot->x || pairing_add(vm, &pairing, "x", plot->x->shape));
    arena_release(&arena);
    return ok;
}

/* `x` is NULL for the indices. */
static Value show_plot(Vm *vm, const char *who, Plot plot, const Value *labels, const Value *x) {
    Elements xs;
    plot.x = x ? &xs : NULL;
    if (!read_style(vm, who, labels, PLOT_LABEL_COUNT, &plot.style) || (x && !read_drawn_numbers(vm, who, *x, &xs)) ||
        !check_plot_pairs(vm, who, &plot))
        return VALUE_RAISED;
    Bundle bundle = {0};
    plot_draw(&plot, &bundle);
    return save_and_show(vm, &bundle, &bundle.svg, labels[AT_SAVE]);
}

static const Value *optional_vector(Value option) {
    return value_is_some(option) ? as_fields(option) : NULL;
}

static Value display_plot(Vm *vm, const Value *args) {
    const Value *labels = args + 1;
    Plot plot = {0};
    if (!add_series(vm, "Display.plot", &plot, labels[PLOT_LABEL_COUNT]))
        return VALUE_RAISED;
    return show_plot(vm, "Display.plot", plot, labels, optional_vector(args[0]));
}

static Value display_lines(Vm *vm, const Value *args) {
    const Value *labels = args + 1;
    Plot plot = {0};
    for (Value list = labels[PLOT_LABEL_COUNT]; value_is_cons(list); list = list_tail(list)) {
        const Value *pair = as_items(list_head(list));
        if (!add_named_line(vm, &plot, pair[0], pair[1]))
            return VALUE_RAISED;
    }
    if (plot.series_count == 0)
        return vm_fail(vm, "Invalid_argument", "Display.lines: the list is empty");
    return show_plot(vm, "Display.lines", plot, labels, optional_vector(args[0]));
}

static Value display_scatter(Vm *vm, const Value *args) {
    const Value *vectors = args + PLOT_LABEL_COUNT;
    Plot plot = {.is_scatter = true};
    if (!add_series(vm, "Display.scatter", &plot, vectors[1]))
        return VALUE_RAISED;
    return show_plot(vm, "Display.scatter", plot, args, &vectors[0]);
}

static Value display_histogram(Vm *vm, const Value *args) {
    const char *who = "Display.histogram";
    const Value *labels = args + 2;
    Histogram histogram = {0};
    if (!read_style(vm, who, labels, HISTOGRAM_LABEL_COUNT, &histogram.style) ||
        !read_count(vm, "Display.histogram: ~bins", args[0], HISTOGRAM_MAX_BINS, &histogram.bin_count) ||
        !read_range(vm, who, args[1], &histogram.range) ||
        !read_drawn_numbers(vm, who, labels[HISTOGRAM_LABEL_COUNT], &histogram.elements))
        return VALUE_RAISED;
    if (histogram.style.is_log_x && histogram.range.low <= 0)
        return vm_fail(vm, "Invalid_argument", "%s: with ~log_x, ~range must be positive, but it starts at %g", who,
                       histogram.range.low);
    Bundle bundle = {0};
    histogram_draw(&histogram, &bundle);
    return save_and_show(vm, &bundle, &bundle.svg, labels[AT_SAVE]);
}

static bool read_bars(Vm *vm, const char *who, Value list, Bars *bars) {
    for (; value_is_cons(list); list = list_tail(list)) {
        const Value *pair = as_items(list_head(list));
        if (bars->count == MAX_BARS)
            return refuse(vm, "%s: there are more than the limit of %d bars", who, MAX_BARS);
        if (!check_label(vm, who, pair[0]))
            return false;
        bars->names[bars->count] = as_string(pair[0]);
        bars->values[bars->count++] = as_float(pair[1]);
    }
    return bars->count > 0 || refuse(vm, "%s: the list is empty", who);
}

static Value display_bars(Vm *vm, const Value *args) {
    const char *who = "Display.bars";
    Bars bars = {0};
    if (!read_style(vm, who, args, CHART_LABEL_COUNT, &bars.style) ||
        !read_bars(vm, who, args[CHART_LABEL_COUNT], &bars))
        return VALUE_RAISED;
    Bundle bundle = {0};
    bars_draw(&bars, &bundle);
    return save_and_show(vm, &bundle, &bundle.svg, args[AT_SAVE]);
}

static const Builtin builtins[] = {
    {.name = "Display.plot",
     .type = "?x:'a vector -> " PLOT_LABELS "'b vector -> unit",
     .doc = "Draws a line through the elements, against ~x or their indices. NaN leaves a gap. ~equal gives both axes "
            "one scale, and ~save:\"name.svg\" also writes the plot.",
     .call = display_plot},
    {.name = "Display.lines",
     .type = "?x:'a vector -> " PLOT_LABELS "(string * 'b vector) list -> unit",
     .doc = "Draws up to 8 named lines in one plot.",
     .call = display_lines},
    {.name = "Display.scatter",
     .type = PLOT_LABELS "'a vector -> 'b vector -> unit",
     .doc = "Display.scatter x y draws a dot at each (x.(i), y.(i)).",
     .call = display_scatter},
    {.name = "Display.histogram",
     .type = "?bins:int -> ?range:float * float -> " HISTOGRAM_LABELS "'a vector -> unit",
     .doc = "Draws how many elements fall in each of some equal bins.",
     .call = display_histogram},
    {.name = "Display.bars",
     .type = CHART_LABELS "(string * float) list -> unit",
     .doc = "Draws a bar for each named number.",
     .call = display_bars},
};

const LibraryModule charts_module = {"Display", LIBRARY_BUILTINS(builtins)};
