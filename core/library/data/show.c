/* The module Display, but for its pictures: tables and charts. */
#include "core/library/data/show.h"

#include "core/display/elements_table.h"
#include "core/display/histogram.h"
#include "core/display/plot.h"
#include "core/display/table.h"
#include "core/library/library.h"

#include <inttypes.h>
#include <math.h>

enum { USUAL_TABLE_ROWS = 30, MAX_TABLE_ROWS = 10000, MAX_TABLE_CELLS = 200000 };

bool read_range(Vm *vm, const char *who, Value option, Range *range) {
    *range = EMPTY_RANGE;
    if (!value_is_some(option))
        return true;
    const Value *ends = as_items(option_value(option));
    *range = (Range){as_float(ends[0]), as_float(ends[1])};
    return (isfinite(range->low) && isfinite(range->high) && range->low < range->high) ||
           refuse(vm, "%s: ~range must be finite and ascending, but it is (%g, %g)", who, range->low, range->high);
}

Value show_bundle(Vm *vm, Bundle *bundle, ShowMode mode) {
    Sink *sink = vm_sink(vm);
    sink->show(sink, bundle, mode);
    buffer_release(&bundle->text);
    buffer_release(&bundle->html);
    buffer_release(&bundle->svg);
    buffer_release(&bundle->png);
    return VALUE_UNIT;
}

static const char *optional_text(Value option) {
    return value_is_some(option) ? as_string(option_value(option)) : NULL;
}

/* Leaves the count as it is if the option is None. */
static bool read_count(Vm *vm, const char *what, Value option, int limit, size_t *count) {
    if (!value_is_some(option))
        return true;
    int64_t given = as_int(option_value(option));
    *count = (size_t)given;
    return (given >= 1 && given <= limit) ||
           refuse(vm, "%s must be from 1 to the limit of %d, but it is %" PRId64, what, limit, given);
}

static Value display_table(Vm *vm, const Value *args) {
    size_t rows = USUAL_TABLE_ROWS;
    Elements elements;
    if (!read_count(vm, "Display.table: ~rows", args[0], MAX_TABLE_ROWS, &rows) ||
        !read_elements(vm, args[1], &elements))
        return VALUE_RAISED;
    Bundle bundle = {0};
    elements_table(&elements, rows, &bundle);
    return show_bundle(vm, &bundle, SHOW_NEW);
}

/* Returns how many cells the row has. */
static size_t add_cells(Arena *arena, Table *table, Value row) {
    size_t count = 0;
    for (; value_is_cons(row); row = list_tail(row), count++)
        LIST_PUSH(arena, &table->cells, as_string(list_head(row)));
    return count;
}

static bool read_table(Vm *vm, Arena *arena, Value header, Value rows, Table *table) {
    table->column_count = add_cells(arena, table, header);
    if (table->column_count == 0)
        return refuse(vm, "Display.rows: the header is empty");
    for (size_t number = 1; value_is_cons(rows); rows = list_tail(rows), number++) {
        size_t count = add_cells(arena, table, list_head(rows));
        if (count != table->column_count)
            return refuse(vm, "Display.rows: row %zu has %zu cells, but the header has %zu", number, count,
                          table->column_count);
        if (table->cells.count > MAX_TABLE_CELLS)
            return refuse(vm, "Display.rows: the table has more than the limit of %d cells", MAX_TABLE_CELLS);
    }
    return true;
}

static Value display_rows(Vm *vm, const Value *args) {
    Arena arena = {0};
    Table table = {.caption = optional_text(args[0])};
    Value result = VALUE_RAISED;
    if (read_table(vm, &arena, args[1], args[2], &table)) {
        Bundle bundle = {0};
        table_text(&table, &bundle.text);
        table_html(&table, &bundle.html);
        result = show_bundle(vm, &bundle, SHOW_NEW);
    }
    arena_release(&arena);
    return result;
}

static bool add_series(Vm *vm, const char *who, Plot *plot, const char *name, Value vector) {
    if (plot->series_count == AXES_MAX_SERIES)
        return refuse(vm, "%s: there are more than the limit of %d lines", who, AXES_MAX_SERIES);
    plot->names[plot->series_count] = name;
    Elements *series = &plot->series[plot->series_count++];
    if (!read_numbers(vm, who, vector, series))
        return false;
    return series->shape.length == plot->series[0].shape.length ||
           refuse(vm, "%s: \"%s\" has %" PRId32 " elements, but \"%s\" has %" PRId32, who, name, series->shape.length,
                  plot->names[0], plot->series[0].shape.length);
}

/* `x` is NULL for the indices. */
static Value show_plot(Vm *vm, const char *who, Plot plot, const Value *x) {
    Elements xs;
    if (x) {
        if (!read_numbers(vm, who, *x, &xs))
            return VALUE_RAISED;
        if (xs.shape.length != plot.series[0].shape.length)
            return vm_fail(vm, "Invalid_argument", "%s: x has %" PRId32 " elements, but y has %" PRId32, who,
                           xs.shape.length, plot.series[0].shape.length);
        plot.x = &xs;
    }
    Bundle bundle = {0};
    plot_draw(&plot, &bundle);
    return show_bundle(vm, &bundle, SHOW_NEW);
}

static const Value *optional_vector(Value option) {
    return value_is_some(option) ? as_fields(option) : NULL;
}

static Value display_plot(Vm *vm, const Value *args) {
    Plot plot = {.title = optional_text(args[1])};
    if (!add_series(vm, "Display.plot", &plot, NULL, args[2]))
        return VALUE_RAISED;
    return show_plot(vm, "Display.plot", plot, optional_vector(args[0]));
}

static Value display_lines(Vm *vm, const Value *args) {
    Plot plot = {.title = optional_text(args[1])};
    for (Value list = args[2]; value_is_cons(list); list = list_tail(list)) {
        const Value *pair = as_items(list_head(list));
        if (!add_series(vm, "Display.lines", &plot, as_string(pair[0]), pair[1]))
            return VALUE_RAISED;
    }
    if (plot.series_count == 0)
        return vm_fail(vm, "Invalid_argument", "Display.lines: the list is empty");
    return show_plot(vm, "Display.lines", plot, optional_vector(args[0]));
}

static Value display_scatter(Vm *vm, const Value *args) {
    Plot plot = {.title = optional_text(args[0]), .is_scatter = true};
    if (!add_series(vm, "Display.scatter", &plot, NULL, args[2]))
        return VALUE_RAISED;
    return show_plot(vm, "Display.scatter", plot, &args[1]);
}

static Value display_histogram(Vm *vm, const Value *args) {
    Histogram histogram = {.title = optional_text(args[2])};
    if (!read_count(vm, "Display.histogram: ~bins", args[0], HISTOGRAM_MAX_BINS, &histogram.bin_count) ||
        !read_range(vm, "Display.histogram", args[1], &histogram.range) ||
        !read_numbers(vm, "Display.histogram", args[3], &histogram.elements))
        return VALUE_RAISED;
    Bundle bundle = {0};
    histogram_draw(&histogram, &bundle);
    return show_bundle(vm, &bundle, SHOW_NEW);
}

static const Builtin builtins[] = {
    {.name = "Display.table",
     .type = "?rows:int -> 'a vector -> unit",
     .doc = "Shows elements by the vector's shape, or records by their fields. Past 30 rows, or ~rows, it leaves out "
            "the middle.",
     .call = display_table},
    {.name = "Display.rows",
     .type = "?title:string -> string list -> string list list -> unit",
     .doc = "Display.rows header rows shows a table of text.",
     .call = display_rows},
    {.name = "Display.plot",
     .type = "?x:'a vector -> ?title:string -> 'b vector -> unit",
     .doc = "Draws a line through the elements, against ~x or their indices. NaN leaves a gap.",
     .call = display_plot},
    {.name = "Display.lines",
     .type = "?x:'a vector -> ?title:string -> (string * 'b vector) list -> unit",
     .doc = "Draws up to 8 named lines in one plot.",
     .call = display_lines},
    {.name = "Display.scatter",
     .type = "?title:string -> 'a vector -> 'b vector -> unit",
     .doc = "Display.scatter x y draws a dot at each (x.(i), y.(i)).",
     .call = display_scatter},
    {.name = "Display.histogram",
     .type = "?bins:int -> ?range:float * float -> ?title:string -> 'a vector -> unit",
     .doc = "Draws how many elements fall in each of some equal bins.",
     .call = display_histogram},
};

const LibraryModule display_module = {"Display", LIBRARY_BUILTINS(builtins)};
