/* Printexc: an exception as OCaml's runtime words it, which differs from the toplevel's echo. */
#include "core/library/library.h"
#include "core/library/stdlib/strings.h"
#include "core/types/checker.h"

#include <inttypes.h>

extern const char embedded_printexc_ml[];

static const struct {
    const char *exception, *text;
    int marked_columns; /* not 0 if it carries a file, a line and a column */
} specially_worded[] = {
    {"Out_of_memory", "Out of memory", 0},
    {"Stack_overflow", "Stack overflow", 0},
    {"Match_failure", "Pattern matching failed", 5},
    {"Assert_failure", "Assertion failed", 6},
};

static void put_place(Buffer *out, Value exception, int marked_columns) {
    const Value *place = value_length(exception) == 1 ? as_items(as_fields(exception)[0]) : as_fields(exception);
    buffer_printf(out, "File \"%.*s\", line %" PRId64 ", characters %" PRId64 "-%" PRId64 ": ", MAX_MESSAGE_BYTES,
                  as_string(place[0]), as_int(place[1]), as_int(place[2]), as_int(place[2]) + marked_columns);
}

static bool put_special(Vm *vm, Buffer *out, Value exception) {
    for (size_t i = 0; i < COUNT_OF(specially_worded); i++) {
        if (value_constructor(exception) != checker_library_constructor(vm_checker(vm), specially_worded[i].exception))
            continue;
        if (specially_worded[i].marked_columns)
            put_place(out, exception, specially_worded[i].marked_columns);
        buffer_puts(out, specially_worded[i].text);
        return true;
    }
    return false;
}

static void put_argument(Vm *vm, Buffer *out, Value value) {
    if (value_is(value, OBJECT_STRING))
        string_quote(vm, out, as_string(value), MIN(value_length(value), MAX_MESSAGE_BYTES), '"');
    else if (value_is_int(value) || value_is(value, OBJECT_FLOAT))
        vm_show_value(vm, value, out);
    else if (value_has_tag(value, TAG_BOOL) || value_has_tag(value, TAG_CHAR) || value == VALUE_UNIT)
        buffer_printf(out, "%d", as_int32(value));
    else
        buffer_putc(out, '_');
}

static void put_name(Buffer *out, const Constructor *constructor) {
    buffer_printf(out, "%s%s%s", constructor->module, *constructor->module ? "." : "", constructor->name);
}

static void put_constructor(Vm *vm, Buffer *out, Value exception) {
    const Constructor *constructor = value_constructor(exception);
    put_name(out, constructor);
    for (size_t i = 0; i < constructor->args.count; i++) {
        buffer_puts(out, i == 0 ? "(" : ", ");
        put_argument(vm, out, as_fields(exception)[i]);
    }
    buffer_puts(out, constructor->args.count > 0 ? ")" : "");
}

static Value exception_to_string(Vm *vm, const Value *args) {
    Buffer text = {0};
    if (!put_special(vm, &text, args[0]))
        put_constructor(vm, &text, args[0]);
    Value result = vm_string(vm, text.data, text.length);
    buffer_release(&text);
    return result;
}

static Value constructor_name(Vm *vm, const Value *args) {
    Buffer text = {0};
    put_name(&text, value_constructor(args[0]));
    Value result = vm_string(vm, text.data, text.length);
    buffer_release(&text);
    return result;
}

static const Builtin builtins[] = {
    {"Printexc.exn_slot_name", "exn -> string", "The name of its constructor.", .call = constructor_name},
    {"Printexc.to_string_default", "exn -> string", "The exception's name and its simple arguments.",
     .call = exception_to_string},
};

const LibraryModule printexc_module = {"Printexc", LIBRARY_BUILTINS(builtins), embedded_printexc_ml};
