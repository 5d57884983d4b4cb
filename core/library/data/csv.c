/* The module Csv. */
#include "core/formats/csv.h"
#include "core/formats/csv_text.h"
#include "core/library/arguments.h"
#include "core/library/data/pairing.h"
#include "core/library/data/show.h"
#include "core/library/files.h"
#include "core/library/library.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool read_decimal_mark(Vm *vm, const char *who, Value option, char *mark) {
    if (!value_is_some(option))
        return true;
    *mark = (char)as_char(option_value(option));
    return *mark == '.' || *mark == ',' || refuse(vm, "%s: ~decimal must be '.' or ','", who);
}

/* The arguments start with ?encoding ?header. */
static bool read_file_options(Vm *vm, const char *who, const Value *args, CsvOptions *options) {
    if (value_is_some(args[1]))
        options->header = as_bool(option_value(args[1])) ? CSV_HAS_HEADER : CSV_HAS_NO_HEADER;
    if (!value_is_some(args[0]))
        return true;
    options->encoding = as_string(option_value(args[0]));
    return check_label(vm, who, option_value(args[0])) &&
           (csv_knows_encoding(options->encoding) ||
            refuse(vm, "%s: ~encoding:\"%s\" is unknown; `iconv --list` gives the names", who, options->encoding));
}

static bool read_missing(Vm *vm, const char *who, Value option, Arena *arena, CsvNames *missing) {
    enum { MAX_MISSING = 32 };
    if (!value_is_some(option))
        return true;
    for (Value list = option_value(option); value_is_cons(list); list = list_tail(list)) {
        if (missing->count == MAX_MISSING)
            return refuse(vm, "%s: ~missing has more than the limit of %d entries", who, MAX_MISSING);
        if (!check_label(vm, who, list_head(list)))
            return false;
        LIST_PUSH(arena, missing, as_string(list_head(list)));
    }
    return true;
}

static void warn_of_omissions(Vm *vm, const char *path, const CsvTable *table) {
    static const struct {
        const char *what, *hint;
    } texts[CSV_OMISSION_COUNT] = {
        [CSV_COMMENT] = {" starts with # and was skipped as a comment, though it has the table's count of cells",
                         "if it is data, put its first cell in quotes"},
        [CSV_BLANK] = {" has only separators and was skipped", "~keep_blank:true reads it as missing values"},
        [CSV_TOTALS] = {", the last, is labelled as totals and adds up, so it was left out", NULL},
        [CSV_NOTE] = {" has only text in its first cell and was skipped as a note",
                      "if it is data, write NA for its missing values"},
    };
    for (size_t reason = 0; reason < CSV_OMISSION_COUNT; reason++) {
        CsvOmitted omitted = table->omitted[reason];
        if (omitted.count == 0)
            continue;
        Diag warning = {0};
        diag_warning(&warning, vm_call_site(vm), "%s: row %zu%s", path, omitted.first_row, texts[reason].what);
        if (omitted.count > 1)
            diag_note(&warning, "%zu such rows were skipped in all", omitted.count);
        if (texts[reason].hint)
            diag_hint(&warning, "%s", texts[reason].hint);
        vm_sink(vm)->warn(vm_sink(vm), &warning);
        diag_clear(&warning);
    }
}

static void warn_of_doubts(Vm *vm, const char *path, const CsvTable *table) {
    Diag warning = {0};
    if (table->doubtful_row) {
        diag_warning(&warning, vm_call_site(vm),
                     "%s: row %zu, the last, begins like a note, but fills other cells too and was read as data", path,
                     table->doubtful_row);
        diag_hint(&warning, "if it is a note, put all of it in quotes, or begin it with #");
        vm_sink(vm)->warn(vm_sink(vm), &warning);
        diag_clear(&warning);
    }
    if (table->header_doubt) {
        diag_warning(&warning, vm_call_site(vm), "%s: the first row %s", path,
                     table->header_doubt == CSV_DATA_COUNTS
                         ? "counts from 0, as pandas names columns, but was read as data"
                         : "holds numbers beside its text, and was left out as the header");
        diag_hint(&warning, "say whether it is a header, with ~header:true or ~header:false");
        vm_sink(vm)->warn(vm_sink(vm), &warning);
        diag_clear(&warning);
    }
}

static Value array_of_strings(Vm *vm, const CsvTable *table) {
    Value array = vm_array(vm, table->rows, VALUE_UNIT);
    if (array == VALUE_RAISED)
        return array;
    vm_root(vm, array);
    const char *text = table->data;
    for (size_t i = 0; i < table->rows; i++, text += strlen(text) + 1) {
        Value string = bulk_is_stopped(vm_interrupt(vm), i) ? vm_interrupted(vm) : vm_text(vm, text);
        if (string == VALUE_RAISED)
            return string;
        as_items(array)[i] = string;
    }
    return array;
}

static Value read_table(Vm *vm, const CsvOptions *options, CsvRequest request, Value path) {
    CsvTable table = {0};
    File file = file_at(vm, path);
    Value result = VALUE_RAISED;
    if (file_open(&file) && csv_read_table(&file, options, request, &table)) {
        warn_of_omissions(vm, file.path, &table);
        warn_of_doubts(vm, file.path, &table);
        Shape shape = shape_make(request.name ? 1 : 2, (int32_t[]){(int32_t)table.rows, (int32_t)table.columns});
        result =
            request.kind ? handle_copy_to_vector(vm, request.kind, shape, table.data) : array_of_strings(vm, &table);
    }
    free(table.data);
    return file_finish(vm, &file, result);
}

/* The arguments are ?encoding ?header ?decimal ?missing ?keep_blank kind path. */
static Value read_numbers_of(Vm *vm, const char *who, const Value *args, const char *name) {
    Arena arena = {0};
    CsvOptions options = {.keeps_blank = is_set(args[4])};
    CsvRequest request = {name, handle_kind(args[5])};
    Value result = VALUE_RAISED;
    if (read_file_options(vm, who, args, &options) && read_decimal_mark(vm, who, args[2], &options.decimal_mark) &&
        read_missing(vm, who, args[3], &arena, &options.missing) && check_numbers(vm, who, request.kind))
        result = read_table(vm, &options, request, args[6]);
    arena_release(&arena);
    return result;
}

static Value csv_column(Vm *vm, const Value *args) {
    return check_label(vm, "Csv.column", args[7]) ? read_numbers_of(vm, "Csv.column", args, as_string(args[7]))
                                                  : VALUE_RAISED;
}

static Value csv_matrix(Vm *vm, const Value *args) {
    return read_numbers_of(vm, "Csv.matrix", args, NULL);
}

static Value csv_strings(Vm *vm, const Value *args) {
    CsvOptions options = {.keeps_blank = is_set(args[2])};
    if (!read_file_options(vm, "Csv.strings", args, &options) || !check_label(vm, "Csv.strings", args[4]))
        return VALUE_RAISED;
    return read_table(vm, &options, (CsvRequest){.name = as_string(args[4])}, args[3]);
}

static Value csv_names(Vm *vm, const Value *args) {
    CsvOptions options = {0};
    if (!read_file_options(vm, "Csv.names", args, &options))
        return VALUE_RAISED;
    File file = file_at(vm, args[2]);
    Arena arena = {0};
    CsvNames names = {0};
    bool ok = file_open(&file) && csv_read_names(&file, &options, &arena, &names);
    Value result = ok ? list_of_texts(vm, names.items, names.count) : VALUE_RAISED;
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

#define NUMBER_LABELS                                                                                                  \
    "?encoding:string -> ?header:bool -> ?decimal:char -> ?missing:string list -> ?keep_blank:bool -> "

static const Builtin builtins[] = {
    {.name = "Csv.column",
     .type = NUMBER_LABELS "'a kind -> string -> string -> 'a vector",
     .doc = "Csv.column kind path name reads the column of that name; without a header, the names are column1, column2 "
            "and so on. A missing value, such as an empty cell or NA, is nan. The separator, the header and the "
            "decimal mark are found from the file.",
     .call = csv_column},
    {.name = "Csv.matrix",
     .type = NUMBER_LABELS "'a kind -> string -> 'a vector",
     .doc = "Reads a table of numbers, with or without a header, as a vector of shape (rows, columns). The cells are "
            "read as by Csv.column.",
     .call = csv_matrix},
    {.name = "Csv.strings",
     .type = "?encoding:string -> ?header:bool -> ?keep_blank:bool -> string -> string -> string array",
     .doc = "Csv.strings path name reads the column of that name as text, with a string for each row that Csv.column "
            "has.",
     .call = csv_strings},
    {.name = "Csv.names",
     .type = "?encoding:string -> ?header:bool -> string -> string list",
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
