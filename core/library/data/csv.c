/* The module Csv. */
#include "core/formats/csv.h"
#include "core/library/arguments.h"
#include "core/library/data/pairing.h"
#include "core/library/files.h"
#include "core/library/library.h"

#include <limits.h>
#include <stdlib.h>

static bool read_decimal_mark(Vm *vm, Value option, char *mark) {
    if (!value_is_some(option))
        return true;
    *mark = (char)as_char(option_value(option));
    return *mark == '.' || *mark == ',' || refuse(vm, "Csv.column: ~decimal must be '.' or ','");
}

static void warn_of_totals(Vm *vm, const char *path, size_t row) {
    Diag warning = {0};
    diag_warning(&warning, vm_call_site(vm), "%s: row %zu, the last, is labelled as totals and was left out", path,
                 row);
    vm_sink(vm)->warn(vm_sink(vm), &warning);
    diag_clear(&warning);
}

static Value csv_column(Vm *vm, const Value *args) {
    CsvColumn column = {.kind = handle_kind(args[1]), .name = as_string(args[3])};
    if (!check_label(vm, "Csv.column", args[3]) || !check_numbers(vm, "Csv.column", column.kind) ||
        !read_decimal_mark(vm, args[0], &column.decimal_mark))
        return VALUE_RAISED;
    File file = file_at(vm, args[2]);
    Value result = VALUE_RAISED;
    if (file_open(&file) && csv_read_column(&file, &column)) {
        if (column.totals_row)
            warn_of_totals(vm, file.path, column.totals_row);
        result = handle_copy_to_vector(vm, column.kind, shape_flat((int32_t)column.length), column.data);
    }
    free(column.data);
    return file_finish(vm, &file, result);
}

static Value list_of_names(Vm *vm, const CsvNames *names) {
    Value list = vm_nil(vm);
    for (size_t i = names->count; i > 0; i--) {
        vm_root(vm, list);
        Value name = vm_text(vm, names->items[i - 1]);
        if (name == VALUE_RAISED)
            return name;
        list = vm_cons(vm, name, list);
    }
    return list;
}

static Value csv_names(Vm *vm, const Value *args) {
    File file = file_at(vm, args[0]);
    Arena arena = {0};
    CsvNames names = {0};
    Value result = file_open(&file) && csv_read_names(&file, &arena, &names) ? list_of_names(vm, &names) : VALUE_RAISED;
    arena_release(&arena);
    return file_finish(vm, &file, result);
}

enum { MAX_SAVED_COLUMNS = 16384 }; /* as in spreadsheets */

typedef struct Columns {
    const char *who, *path; /* for messages */
    Arena arena;
    CsvNames names;
    LIST(Elements) elements;
    Pairing pairing;
} Columns;

static bool add_column(Vm *vm, Columns *columns, Value name, Value vector) {
    const char *who = columns->who, *path = columns->path;
    if (columns->names.count == MAX_SAVED_COLUMNS)
        return refuse(vm, "%s: %s: there are more than the limit of %d columns", who, path, MAX_SAVED_COLUMNS);
    if (!check_label(vm, who, name))
        return false;
    if (!value_vector_methods(vector))
        return refuse(vm, "%s: %s: column \"%s\" must be a Vec, not one number", who, path, as_string(name));
    Elements elements;
    if (!read_numbers(vm, who, vector, &elements))
        return false;
    LIST_PUSH(&columns->arena, &columns->names, as_string(name));
    LIST_PUSH(&columns->arena, &columns->elements, elements);
    const char *shown = arena_printf(&columns->arena, "column \"%s\"", as_string(name));
    return pairing_add(vm, &columns->pairing, shown, elements.shape);
}

/* Each pair holds a vector, or a launch argument. */
static bool read_columns(Vm *vm, Value list, Columns *columns) {
    for (; value_is_cons(list); list = list_tail(list)) {
        const Value *pair = as_items(list_head(list));
        if (!add_column(vm, columns, pair[0], value_is(pair[1], OBJECT_DATA) ? as_fields(pair[1])[0] : pair[1]))
            return false;
    }
    return columns->names.count > 0 || refuse(vm, "%s: %s: there are no columns", columns->who, columns->path);
}

static Value save(Vm *vm, const char *who, Value path, Value list) {
    Columns columns = {.who = who, .path = as_string(path)};
    columns.pairing.who = arena_printf(&columns.arena, "%s: %.*s", who, PATH_MAX, columns.path);
    Value result = VALUE_RAISED;
    if (read_columns(vm, list, &columns)) {
        File file = file_at(vm, path);
        if (file_create(&file) &&
            csv_write_columns(&file, columns.names.items, columns.elements.items, columns.names.count))
            file_commit(&file);
        result = file_finish(vm, &file, VALUE_UNIT);
    }
    arena_release(&columns.arena);
    return result;
}

static Value csv_save(Vm *vm, const Value *args) {
    return save(vm, "Csv.save", args[0], args[1]);
}

static Value csv_save_mixed(Vm *vm, const Value *args) {
    return save(vm, "Csv.save_mixed", args[0], args[1]);
}

static const Builtin builtins[] = {
    {.name = "Csv.column",
     .type = "?decimal:char -> 'a kind -> string -> string -> 'a vector",
     .doc = "Csv.column kind path name reads the column of that name. An empty cell is nan. The separator and the "
            "decimal mark are found from the file.",
     .call = csv_column},
    {.name = "Csv.names",
     .type = "string -> string list",
     .doc = "The names of a CSV file's columns.",
     .call = csv_names},
    {.name = "Csv.save",
     .type = "string -> (string * 'a vector) list -> unit",
     .doc = "Writes named columns of one length, in digits that read back exactly. A list holds one type, so integers "
            "beside floats need Csv.save_mixed.",
     .call = csv_save},
    {.name = "Csv.save_mixed",
     .type = "string -> (string * argument) list -> unit",
     .doc = "As Csv.save, for columns of any kinds, each inside Vec: [(\"id\", Vec ids); (\"price\", Vec prices)].",
     .call = csv_save_mixed},
};

const LibraryModule csv_module = {"Csv", LIBRARY_BUILTINS(builtins)};
