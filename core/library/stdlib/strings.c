/* The builtins of String, Bytes, Char and Buffer. Strings and bytes are one kind of value under two types. */
#include "core/library/stdlib/strings.h"

#include "core/library/library.h"
#include "core/library/stdlib/sequences.h"
#include "core/syntax/format.h"

#include <string.h>

extern const char embedded_string_ml[], embedded_bytes_ml[], embedded_char_ml[], embedded_buffer_ml[];

static Value char_code(Vm *vm, const Value *args) {
    (void)vm;
    return value_int(as_char(args[0]));
}

static Value char_of_low_byte(Vm *vm, const Value *args) {
    (void)vm;
    return value_char((uint8_t)as_int(args[0]));
}

static Value string_length(Vm *vm, const Value *args) {
    (void)vm;
    return value_int((int64_t)value_length(args[0]));
}

static Value string_get(Vm *vm, const Value *args) {
    if (!range_is_inside(args[0], args[1], value_int(1)))
        return vm_fail(vm, "Invalid_argument", "index out of bounds");
    return value_char(as_string(args[0])[as_int(args[1])]);
}

static Value bytes_set(Vm *vm, const Value *args) {
    if (string_get(vm, args) == VALUE_RAISED)
        return VALUE_RAISED;
    as_string(args[0])[as_int(args[1])] = (char)as_char(args[2]);
    return VALUE_UNIT;
}

static Value string_make(Vm *vm, const Value *args) {
    if (!length_is_valid(args[0]))
        return vm_fail(vm, "Invalid_argument", "Bytes.create");
    Value string = vm_string(vm, NULL, as_int(args[0]));
    if (string == VALUE_RAISED)
        return string;
    return fill_bytes(vm, as_string(string), value_length(string), &(uint8_t){as_char(args[1])}, 1, string);
}

static Value string_sub(Vm *vm, const Value *args) {
    if (!range_is_inside(args[0], args[1], args[2]))
        return vm_fail(vm, "Invalid_argument", "String.sub / Bytes.sub");
    return vm_string(vm, as_string(args[0]) + as_int(args[1]), as_int(args[2]));
}

static Value string_append(Vm *vm, const Value *args) {
    size_t first = value_length(args[0]), second = value_length(args[1]);
    Value both = vm_string(vm, NULL, first + second);
    if (both == VALUE_RAISED || move_bytes(vm, as_string(both), as_string(args[0]), first, both) == VALUE_RAISED)
        return VALUE_RAISED;
    return move_bytes(vm, as_string(both) + first, as_string(args[1]), second, both);
}

static Value blit(Vm *vm, const Value *args, const char *failure) {
    if (!range_is_inside(args[0], args[1], args[4]) || !range_is_inside(args[2], args[3], args[4]))
        return vm_fail(vm, "Invalid_argument", "%s", failure);
    return move_bytes(vm, as_string(args[2]) + as_int(args[3]), as_string(args[0]) + as_int(args[1]), as_int(args[4]),
                      VALUE_UNIT);
}

static Value string_blit(Vm *vm, const Value *args) {
    return blit(vm, args, "String.blit / Bytes.blit_string");
}

static Value bytes_blit(Vm *vm, const Value *args) {
    return blit(vm, args, "Bytes.blit");
}

static Value bytes_fill(Vm *vm, const Value *args) {
    if (!range_is_inside(args[0], args[1], args[2]))
        return vm_fail(vm, "Invalid_argument", "String.fill / Bytes.fill");
    return fill_bytes(vm, as_string(args[0]) + as_int(args[1]), as_int(args[2]), &(uint8_t){as_char(args[3])}, 1,
                      VALUE_UNIT);
}

static Value string_search(Vm *vm, const Value *args) {
    const char *text = as_string(args[0]);
    size_t length = value_length(args[0]);
    for (size_t at = as_int(args[1]); at < length; at += BULK_PIECE_BYTES) {
        const char *found = memchr(text + at, as_char(args[2]), MIN(length - at, BULK_PIECE_BYTES));
        if (found)
            return value_int(found - text);
        if (*vm_interrupt(vm) && at + BULK_PIECE_BYTES < length)
            return vm_interrupted(vm);
    }
    return value_int(-1);
}

void string_quote(Vm *vm, Buffer *out, const char *bytes, size_t length, char quote) {
    buffer_putc(out, quote);
    for (size_t i = 0; i < length && !bulk_is_stopped(vm_interrupt(vm), i); i++) {
        char piece[LONGEST_ESCAPE];
        buffer_append(out, piece, format_escape(bytes[i], quote, piece));
    }
    buffer_putc(out, quote);
}

static Value string_escaped(Vm *vm, const Value *args) {
    const char *text = as_string(args[0]);
    char piece[LONGEST_ESCAPE];
    size_t length = 0;
    for (size_t i = 0; i < value_length(args[0]); i++) {
        if (bulk_is_stopped(vm_interrupt(vm), i))
            return vm_interrupted(vm);
        length += format_escape(text[i], '"', piece);
    }
    Value escaped = vm_string(vm, NULL, length);
    for (size_t i = 0, written = 0; escaped != VALUE_RAISED && written < length; i++) {
        if (bulk_is_stopped(vm_interrupt(vm), i))
            return vm_interrupted(vm);
        written += format_escape(text[i], '"', as_string(escaped) + written);
    }
    return escaped;
}

static Value char_escaped(Vm *vm, const Value *args) {
    char piece[LONGEST_ESCAPE];
    return vm_string(vm, piece, format_escape(as_char(args[0]), '\'', piece));
}

/* The fields of Buffer.t, which buffer_module declares. */
enum { BUFFER_STORE, BUFFER_LENGTH };

static Value add_to_buffer(Vm *vm, Value buffer, const char *bytes, size_t count) {
    Value *fields = as_fields(buffer);
    size_t length = as_int(fields[BUFFER_LENGTH]);
    if (length + count > value_length(fields[BUFFER_STORE])) {
        Value larger = vm_string(vm, NULL, MAX(length + count, 2 * length + 64));
        if (larger == VALUE_RAISED ||
            move_bytes(vm, as_string(larger), as_string(fields[BUFFER_STORE]), length, larger) == VALUE_RAISED)
            return VALUE_RAISED;
        fields[BUFFER_STORE] = larger;
    }
    if (!bulk_move(vm_interrupt(vm), as_string(fields[BUFFER_STORE]) + length, bytes, count))
        return vm_interrupted(vm);
    fields[BUFFER_LENGTH] = value_int((int64_t)(length + count));
    return VALUE_UNIT;
}

static Value add_string(Vm *vm, const Value *args) {
    return add_to_buffer(vm, args[0], as_string(args[1]), value_length(args[1]));
}

static Value add_char(Vm *vm, const Value *args) {
    return add_to_buffer(vm, args[0], &(char){(char)as_char(args[1])}, 1);
}

static const Builtin stdlib_builtins[] = {
    {"^", "string -> string -> string", "Joins two strings.", .call = string_append},
    {"int_of_char", "char -> int", "The character's code, from 0 to 255.", .call = char_code},
    {"char_of_low_byte", "int -> char", "Ignores the other bits.", .call = char_of_low_byte, .is_private = true},
    {"substring", "string -> int -> int -> string", "As String.sub.", .call = string_sub, .is_private = true},
    {"make_bytes", "int -> char -> bytes", "As Bytes.make.", .call = string_make, .is_private = true},
};

static const Builtin char_builtins[] = {
    {"Char.code", "char -> int", "The character's code, from 0 to 255.", .call = char_code},
    {"Char.unsafe_chr", "int -> char", "The character whose code is the low byte.", .call = char_of_low_byte},
    {"Char.escaped", "char -> string", "As it is written between single quotes.", .call = char_escaped},
};

static const Builtin string_builtins[] = {
    {"String.length", "string -> int", "Counts the bytes, which may be more than the characters.",
     .call = string_length},
    {"String.get", "string -> int -> char", "The byte at an index, also written s.[i].", .call = string_get},
    {"String.unsafe_get", "string -> int -> char", "The same as String.get, and as safe.", .call = string_get},
    {"String.make", "int -> char -> string", "So many copies of a character.", .call = string_make},
    {"String.sub", "string -> int -> int -> string", "sub s start count copies a part.", .call = string_sub},
    {"String.cat", "string -> string -> string", "The same as ^.", .call = string_append},
    {"String.blit", "string -> int -> bytes -> int -> int -> unit", "blit s start target at count copies into bytes.",
     .call = string_blit},
    {"String.escaped", "string -> string", "As it is written between double quotes.", .call = string_escaped},
    {"String.set", "string -> int -> char -> unit", "Fills in a new string.", .call = bytes_set, .is_private = true},
    {"String.search", "string -> int -> char -> int", "The first index from a valid one on, or -1.",
     .call = string_search, .is_private = true},
};

static const Builtin bytes_builtins[] = {
    {"Bytes.length", "bytes -> int", "The number of bytes.", .call = string_length},
    {"Bytes.get", "bytes -> int -> char", "The byte at an index.", .call = string_get},
    {"Bytes.unsafe_get", "bytes -> int -> char", "The same as Bytes.get, and as safe.", .call = string_get},
    {"Bytes.set", "bytes -> int -> char -> unit", "Replaces the byte at an index.", .call = bytes_set},
    {"Bytes.unsafe_set", "bytes -> int -> char -> unit", "The same as Bytes.set, and as safe.", .call = bytes_set},
    {"Bytes.make", "int -> char -> bytes", "So many copies of a character.", .call = string_make},
    {"Bytes.sub", "bytes -> int -> int -> bytes", "sub b start count copies a part.", .call = string_sub},
    {"Bytes.sub_string", "bytes -> int -> int -> string", "Copies a part into a string.", .call = string_sub},
    {"Bytes.cat", "bytes -> bytes -> bytes", "Joins two into a new one.", .call = string_append},
    {"Bytes.fill", "bytes -> int -> int -> char -> unit", "fill b start count c sets a part.", .call = bytes_fill},
    {"Bytes.blit", "bytes -> int -> bytes -> int -> int -> unit", "blit b start target at count copies a part.",
     .call = bytes_blit},
    {"Bytes.blit_string", "string -> int -> bytes -> int -> int -> unit", "As Bytes.blit, from a string.",
     .call = string_blit},
};

static const Builtin buffer_builtins[] = {
    {"Buffer.add_string", "t -> string -> unit", "Appends a string.", .call = add_string},
    {"Buffer.add_bytes", "t -> bytes -> unit", "Appends bytes.", .call = add_string},
    {"Buffer.add_char", "t -> char -> unit", "Appends a character.", .call = add_char},
    {"Buffer.char_at", "string -> int -> char", "As String.get.", .call = string_get, .is_private = true},
};

const LibraryModule string_primitives = {"Stdlib", "type bytes", LIBRARY_BUILTINS(stdlib_builtins)};
const LibraryModule char_module = {"Char", LIBRARY_BUILTINS(char_builtins), embedded_char_ml};
const LibraryModule string_module = {"String", LIBRARY_BUILTINS(string_builtins), embedded_string_ml};
const LibraryModule bytes_module = {"Bytes", LIBRARY_BUILTINS(bytes_builtins), embedded_bytes_ml};
const LibraryModule buffer_module = {"Buffer", "type t = { mutable store : string; mutable used : int } [@@abstract]",
                                     LIBRARY_BUILTINS(buffer_builtins), embedded_buffer_ml};
