/* The module Csv. */
#include "core/formats/csv.h"
#include "core/library/arguments.h"
#include "core/library/files.h"
#include "core/library/library.h"

#include <inttypes.h>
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
    Arena arena;
    CsvNames names;
    LIST(Elements) elements;
} Columns;

static bool read_columns(Vm *vm, const char *path, Value list, Columns *columns) {
    for (; value_is_cons(list); list = list_tail(list)) {
        const Value *pair = as_items(list_head(list));
        Elements elements;
        if (columns->names.count == MAX_SAVED_COLUMNS)
            return refuse(vm, "Csv.save: %s: there are more than the limit of %d columns", path, MAX_SAVED_COLUMNS);
        if (!check_label(vm, "Csv.save", pair[0]) || !read_numbers(vm, "Csv.save", pair[1], &elements))
            return false;
        LIST_PUSH(&columns->arena, &columns->names, as_string(pair[0]));
        LIST_PUSH(&columns->arena, &columns->elements, elements);
        int32_t rows = columns->elements.items[0].shape.length;
        if (elements.shape.length != rows)
            return refuse(vm, "Csv.save: %s: column \"%s\" has %" PRId32 " elements, but \"%s\" has %" PRId32, path,
                          as_string(pair[0]), elements.shape.length, columns->names.items[0], rows);
    }
    return columns->names.count > 0 || refuse(vm, "Csv.save: %s: there are no columns", path);
}

static Value csv_save(Vm *vm, const Value *args) {
    Columns columns = {0};
    Value result = VALUE_RAISED;
    if (read_columns(vm, as_string(args[0]), args[1], &columns)) {
        File file = file_at(vm, args[0]);
        if (file_create(&file) &&
            csv_write_columns(&file, columns.names.items, columns.elements.items, columns.names.count))
            file_commit(&file);
        result = file_finish(vm, &file, VALUE_UNIT);
    }
    arena_release(&columns.arena);
    return result;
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
     .doc = "Writes named columns of one length, in digits that read back exactly.",
     .call = csv_save},
};

const LibraryModule csv_module = {"Csv", LIBRARY_BUILTINS(builtins)};
