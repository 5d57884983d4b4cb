/* The builtins of Printf. At run time a format is its string, which the type checker has matched with the arguments. */
#include "core/library/arguments.h"
#include "core/library/library.h"
#include "core/library/stdlib/strings.h"
#include "core/syntax/format.h"

#include <stdlib.h>

extern const char embedded_printf_ml[];

enum { LONG_TEXT = 4096, LONGEST_TEXT = 256 * 1024 * 1024 };

typedef struct Printer {
    Vm *vm;
    Value target; /* what %a and %t are given: a channel, a buffer, or unit where they give back a string */
    Value write;  /* takes the target, the text so far, and whether to flush */
    Value args;   /* a list of those still to be printed */
    Buffer text;
} Printer;

static int arity_of(const FormatPiece *piece) {
    if (piece->kind == FORMAT_TEXT || piece->kind == FORMAT_FLUSH || piece->kind == FORMAT_SKIPPED)
        return 0;
    return 1 + (piece->kind == FORMAT_PRINTER) + (piece->width == FORMAT_STAR) + (piece->precision == FORMAT_STAR);
}

static Value count_arguments(Vm *vm, const Value *args) {
    (void)vm;
    const char *cursor = as_string(args[0]), *end = cursor + value_length(args[0]);
    int64_t count = 0;
    for (FormatPiece piece; format_next(&cursor, end, &piece);)
        count += arity_of(&piece);
    return value_int(count);
}

static Value list_pieces(Vm *vm, const Value *args) {
    const char *cursor = as_string(args[0]), *end = cursor + value_length(args[0]);
    Value anchor = vm_root(vm, vm_cons(vm, VALUE_UNIT, vm_nil(vm))), last = anchor;
    for (FormatPiece piece; format_next(&cursor, end, &piece);) {
        Value fields[] = {vm_string(vm, piece.text, piece.length), value_char((uint8_t)piece.conversion),
                          value_int(piece.kind == FORMAT_INVALID ? -1 : arity_of(&piece)), value_int(piece.width),
                          value_int(piece.precision)};
        if (fields[0] == VALUE_RAISED)
            return VALUE_RAISED;
        Value cell = vm_cons(vm, vm_tuple(vm, COUNT_OF(fields), fields), vm_nil(vm));
        last = as_fields(last)[1] = cell;
    }
    return list_tail(anchor);
}

static Value take_argument(Printer *printer) {
    Value argument = list_head(printer->args);
    printer->args = list_tail(printer->args);
    return argument;
}

static bool take_size(Printer *printer, int *size) {
    int64_t value = as_int(take_argument(printer));
    if (llabs(value) > FORMAT_MAX_WIDTH)
        return refuse(printer->vm, "Printf: a width or precision may be at most %d", FORMAT_MAX_WIDTH);
    *size = (int)value;
    return true;
}

static bool take_stars(Printer *printer, FormatPiece *piece) {
    int size = 0;
    if (piece->width == FORMAT_STAR) {
        if (!take_size(printer, &size))
            return false;
        format_set_width(piece, size);
    }
    if (piece->precision == FORMAT_STAR) {
        if (!take_size(printer, &size))
            return false;
        piece->precision = abs(size);
    }
    return true;
}

/* Checked before each value, whose own text is short unless it is a string. */
static bool has_room(Printer *printer, Value value, size_t bytes_per_character) {
    size_t added = value_is(value, OBJECT_STRING) ? value_length(value) * bytes_per_character : 0;
    size_t length = printer->text.length + added;
    if (length > LONGEST_TEXT)
        return refuse(printer->vm, "Printf: one call prints at most %d bytes", LONGEST_TEXT);
    return vm_borrow(printer->vm, 2 * length); /* as the text's room doubles */
}

/* Hands over the text so far, unless the result is to be a string. */
static bool drain(Printer *printer, bool flushes) {
    if (printer->target == VALUE_UNIT)
        return true;
    Value args[] = {printer->target, vm_string(printer->vm, buffer_text(&printer->text), printer->text.length),
                    value_bool(flushes)};
    buffer_truncate(&printer->text, 0);
    return args[1] != VALUE_RAISED && vm_call(printer->vm, printer->write, COUNT_OF(args), args) != VALUE_RAISED;
}

/* %a and %t */
static bool call_printer(Printer *printer, bool has_value) {
    Value function = take_argument(printer);
    Value args[] = {printer->target, has_value ? take_argument(printer) : VALUE_UNIT};
    Value result = drain(printer, false) ? vm_call(printer->vm, function, 1 + has_value, args) : VALUE_RAISED;
    if (result == VALUE_RAISED || !has_room(printer, result, 1))
        return false;
    if (printer->target == VALUE_UNIT)
        buffer_append(&printer->text, as_string(result), value_length(result));
    return true;
}

static void print_text(Printer *printer, const FormatPiece *piece, const char *text, size_t length) {
    if (piece->conversion != 'S' && piece->conversion != 'C') {
        format_padded(&printer->text, piece, text, length);
        return;
    }
    Buffer quoted = {0};
    string_quote(printer->vm, &quoted, text, length, piece->conversion == 'S' ? '"' : '\'');
    format_padded(&printer->text, piece, quoted.data, quoted.length);
    buffer_release(&quoted);
}

static void print_value(Printer *printer, const FormatPiece *piece, Value value) {
    switch (piece->kind) {
    case FORMAT_INT: format_integer(&printer->text, piece, as_integer(value), 63); break;
    case FORMAT_INT32: format_integer(&printer->text, piece, as_integer(value), 32); break;
    case FORMAT_INT64: format_integer(&printer->text, piece, as_integer(value), 64); break;
    case FORMAT_FLOAT: format_float(&printer->text, piece, as_float(value)); break;
    case FORMAT_BOOL: print_text(printer, piece, as_bool(value) ? "true" : "false", as_bool(value) ? 4 : 5); break;
    case FORMAT_CHAR: print_text(printer, piece, &(char){(char)as_char(value)}, 1); break;
    default: print_text(printer, piece, as_string(value), value_length(value)); break;
    }
}

static bool print_piece(Printer *printer, FormatPiece *piece) {
    if (piece->kind == FORMAT_TEXT) {
        buffer_append(&printer->text, piece->text, piece->length);
        return true;
    }
    if (piece->kind == FORMAT_FLUSH)
        return drain(printer, true);
    if (piece->kind == FORMAT_READER || piece->kind == FORMAT_SKIPPED || piece->conversion == '[')
        return refuse(printer->vm, "Printf: %.*s is a conversion for Scanf", (int)piece->length, piece->text);
    if (!take_stars(printer, piece))
        return false;
    if (piece->kind == FORMAT_PRINTER || piece->kind == FORMAT_ACTION)
        return call_printer(printer, piece->kind == FORMAT_PRINTER);
    Value value = take_argument(printer);
    if (!has_room(printer, value, piece->conversion == 'S' ? LONGEST_ESCAPE : 1))
        return false;
    print_value(printer, piece, value);
    /* Only a long text can have been cut short, and a library module that is being loaded makes none. */
    if (printer->text.length < LONG_TEXT || !*vm_interrupt(printer->vm))
        return true;
    vm_interrupted(printer->vm);
    return false;
}

static Value render(Vm *vm, const Value *args) {
    Printer printer = {.vm = vm, .args = args[1], .target = args[2], .write = args[3]};
    const char *cursor = as_string(args[0]), *end = cursor + value_length(args[0]);
    bool is_fine = true;
    for (FormatPiece piece; is_fine && format_next(&cursor, end, &piece);)
        is_fine = print_piece(&printer, &piece);
    Value rest = is_fine ? vm_string(vm, buffer_text(&printer.text), printer.text.length) : VALUE_RAISED;
    buffer_release(&printer.text);
    return rest;
}

static const Builtin builtins[] = {
    {"Printf.count_arguments", "('a, 'b, 'c, 'd, 'e, 'f) format6 -> int", "How many a format takes.",
     .call = count_arguments, .is_private = true},
    {"Printf.pieces", "('a, 'b, 'c, 'd, 'e, 'f) format6 -> (string * char * int * int * int) list",
     "Each piece's text; its conversion, or NUL for literal text; its count of arguments, or -1 if it is invalid; and "
     "its "
     "width and precision, each -1 if absent and -2 if a star.",
     .call = list_pieces, .is_private = true},
    {"Printf.render", "('a, 'b, 'c, 'd) format4 -> 'e list -> 'b -> ('b -> string -> bool -> unit) -> string",
     "Prints the arguments, and gives the text that has not been written yet.", .call = render, .is_private = true},
};

const LibraryModule printf_module = {"Printf", LIBRARY_BUILTINS(builtins), embedded_printf_ml};
