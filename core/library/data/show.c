/* The module Display: its tables and markup, and what all its outputs share. */
#include "core/library/data/show.h"

#include "core/display/elements_table.h"
#include "core/display/escape.h"
#include "core/display/table.h"
#include "core/library/files.h"
#include "core/library/library.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { USUAL_TABLE_ROWS = 30, MAX_TABLE_ROWS = 10000, MAX_TABLE_CELLS = 200000, MAX_TABLE_BYTES = 1 << 25 };
enum { MAX_MARKUP_BYTES = 16 << 20 };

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

bool is_saved_as(Value save, const char *extension) {
    if (!value_is_some(save))
        return false;
    const char *dot = strrchr(as_string(option_value(save)), '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool refuse_save(Vm *vm, const char *who, Value save, const char *extensions) {
    return refuse(vm, "%s: ~save needs a name that ends in %s, but it is \"%.*s\"", who, extensions, PATH_MAX,
                  as_string(option_value(save)));
}

Value save_and_show(Vm *vm, Bundle *bundle, const Buffer *form, Value save) {
    if (value_is_some(save) && !atomic_load(vm_interrupt(vm))) {
        File file = file_at(vm, option_value(save));
        if (file_create(&file) && file_write(&file, form->data, form->length))
            file_commit(&file);
        bundle->saved_as = file.path;
        if (file_finish(vm, &file, VALUE_UNIT) == VALUE_RAISED) {
            bundle_release(bundle);
            return VALUE_RAISED;
        }
    }
    return show_bundle(vm, bundle, SHOW_NEW);
}

bool read_title(Vm *vm, const char *who, Value option, const char **title) {
    *title = value_is_some(option) ? as_string(option_value(option)) : NULL;
    return !*title || check_label(vm, who, option_value(option));
}

bool read_count(Vm *vm, const char *what, Value option, int limit, size_t *count) {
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

static Value show_markup(Vm *vm, const char *who, Value source, Bundle *bundle, Buffer *form, const char *delimiter) {
    size_t length = value_length(source);
    if (length > MAX_MARKUP_BYTES)
        return vm_fail(vm, "Invalid_argument", "%s: the text has %zu bytes; the limit is %d", who, length,
                       MAX_MARKUP_BYTES);
    buffer_puts(form, delimiter);
    buffer_append(form, as_string(source), length);
    buffer_puts(form, delimiter);
    escape_lines(as_string(source), length, &bundle->text);
    return show_bundle(vm, bundle, SHOW_NEW);
}

static Value display_html(Vm *vm, const Value *args) {
    Bundle bundle = {0};
    return show_markup(vm, "Display.html", args[0], &bundle, &bundle.html, "");
}

static Value display_markdown(Vm *vm, const Value *args) {
    Bundle bundle = {0};
    return show_markup(vm, "Display.markdown", args[0], &bundle, &bundle.markdown, "");
}

/* A notebook typesets only what stands between delimiters, so a bare formula is given some. */
static Value display_latex(Vm *vm, const Value *args) {
    const char *source = as_string(args[0]), *start = source + strspn(source, " \t\n");
    bool is_delimited = strchr(source, '$') || strstr(source, "\\(") || strncmp(start, "\\[", strlen("\\[")) == 0;
    Bundle bundle = {0};
    return show_markup(vm, "Display.latex", args[0], &bundle, &bundle.latex, is_delimited ? "" : "$$");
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
    {.name = "Display.html",
     .type = "string -> unit",
     .doc = "Has a notebook show the string as HTML. A terminal prints it.",
     .call = display_html},
    {.name = "Display.markdown",
     .type = "string -> unit",
     .doc = "Has a notebook show the string as Markdown. A terminal prints it.",
     .call = display_markdown},
    {.name = "Display.latex",
     .type = "string -> unit",
     .doc = "Has a notebook typeset a formula, or text with formulas between dollar signs. A terminal prints it.",
     .call = display_latex},
};

const LibraryModule display_module = {"Display", LIBRARY_BUILTINS(builtins)};
