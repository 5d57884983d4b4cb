/* The module Display, but for its pictures: tables and charts. */
#include "core/library/data/show.h"

#include "core/display/elements_table.h"
#include "core/display/histogram.h"
#include "core/display/plot.h"
#include "core/display/table.h"
#include "core/library/data/pairing.h"
#include "core/library/library.h"

#include <inttypes.h>
#include <math.h>

enum { USUAL_TABLE_ROWS = 30, MAX_TABLE_ROWS = 10000, MAX_TABLE_CELLS = 200000, MAX_TABLE_BYTES = 1 << 25 };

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
    bool is_whole = !atomic_load(vm_interrupt(vm));
    if (is_whole)
        sink->show(sink, bundle, mode);
    bundle_release(bundle);
    return is_whole ? VALUE_UNIT : vm_interrupted(vm);
}

static bool read_title(Vm *vm, const char *who, Value option, const char **title) {
    *title = value_is_some(option) ? as_string(option_value(option)) : NULL;
    return !*title || check_label(vm, who, option_value(option));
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

/* Any cell may be padded to the length of the longest. */
static bool add_cells(Vm *vm, Arena *arena, Table *table, Value row, size_t *longest) {
    for (; value_is_cons(row); row = list_tail(row)) {
        LIST_PUSH(arena, &table->cells, as_string(list_head(row)));
        *longest = MAX(*longest, value_length(list_head(row)));
        if (table->cells.count > MAX_TABLE_CELLS)
            return refuse(vm, "Display.rows: the table has more than the limit of %d cells", MAX_TABLE_CELLS);
        if (table->cells.count * *longest > MAX_TABLE_BYTES)
            return refuse(vm, "Display.rows: with a cell of %zu bytes, the table passes the limit of %d bytes",
                          *longest, MAX_TABLE_BYTES);
    }
    return true;
}

static bool read_table(Vm *vm, Arena *arena, Value header, Value rows, Table *table) {
    size_t longest = 0;
    if (!add_cells(vm, arena, table, header, &longest))
        return false;
    table->column_count = table->cells.count;
    if (table->column_count == 0)
        return refuse(vm, "Display.rows: the header is empty");
    for (size_t number = 1; value_is_cons(rows); rows = list_tail(rows), number++) {
        if (!add_cells(vm, arena, table, list_head(rows), &longest))
            return false;
        size_t count = table->cells.count - number * table->column_count;
        if (count != table->column_count)
            return refuse(vm, "Display.rows: row %zu has %zu cells, but the header has %zu", number, count,
                          table->column_count);
    }
    return true;
}

static Value display_rows(Vm *vm, const Value *args) {
    Arena arena = {0};
    Table table = {0};
    Value result = VALUE_RAISED;
    if (read_title(vm, "Display.rows", args[0], &table.caption) && read_table(vm, &arena, args[1], args[2], &table)) {
        Bundle bundle = {0};
        table_text(&table, &bundle.text);
        table_html(&table, &bundle.html);
        result = show_bundle(vm, &bundle, SHOW_NEW);
    }
    arena_release(&arena);
    return result;
}

static bool add_series(Vm *vm, const char *who, Plot *plot, Value vector) {
    return read_numbers(vm, who, vector, &plot->series[plot->series_count++]);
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
static Value show_plot(Vm *vm, const char *who, Plot plot, const Value *x) {
    Elements xs;
    plot.x = x ? &xs : NULL;
    if ((x && !read_numbers(vm, who, *x, &xs)) || !check_plot_pairs(vm, who, &plot))
        return VALUE_RAISED;
    Bundle bundle = {0};
    plot_draw(&plot, &bundle);
    return show_bundle(vm, &bundle, SHOW_NEW);
}

static const Value *optional_vector(Value option) {
    return value_is_some(option) ? as_fields(option) : NULL;
}

static Value display_plot(Vm *vm, const Value *args) {
    Plot plot = {0};
    if (!read_title(vm, "Display.plot", args[1], &plot.title) || !add_series(vm, "Display.plot", &plot, args[2]))
        return VALUE_RAISED;
    return show_plot(vm, "Display.plot", plot, optional_vector(args[0]));
}

static Value display_lines(Vm *vm, const Value *args) {
    Plot plot = {0};
    if (!read_title(vm, "Display.lines", args[1], &plot.title))
        return VALUE_RAISED;
    for (Value list = args[2]; value_is_cons(list); list = list_tail(list)) {
        const Value *pair = as_items(list_head(list));
        if (!add_named_line(vm, &plot, pair[0], pair[1]))
            return VALUE_RAISED;
    }
    if (plot.series_count == 0)
        return vm_fail(vm, "Invalid_argument", "Display.lines: the list is empty");
    return show_plot(vm, "Display.lines", plot, optional_vector(args[0]));
}

static Value display_scatter(Vm *vm, const Value *args) {
    Plot plot = {.is_scatter = true};
    if (!read_title(vm, "Display.scatter", args[0], &plot.title) || !add_series(vm, "Display.scatter", &plot, args[2]))
        return VALUE_RAISED;
    return show_plot(vm, "Display.scatter", plot, &args[1]);
}

static Value display_histogram(Vm *vm, const Value *args) {
    Histogram histogram = {0};
    if (!read_title(vm, "Display.histogram", args[2], &histogram.title) ||
        !read_count(vm, "Display.histogram: ~bins", args[0], HISTOGRAM_MAX_BINS, &histogram.bin_count) ||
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
