/* Int, Int32 and Int64, and Stdlib's conversions of ints. A value says how wide it is, so the three share code. */
#include "core/base/bulk.h"
#include "core/library/library.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

extern const char embedded_integer_ml[];

static int width_of(Value integer) {
    return value_is_int(integer) ? 63 : value_is_object(integer) ? 64 : 32;
}

static uint64_t all_ones(int width) {
    return UINT64_MAX >> (64 - width);
}

static uint64_t as_unsigned(Value integer) {
    return (uint64_t)as_integer(integer) & all_ones(width_of(integer));
}

static Value make_integer(Vm *vm, int width, uint64_t bits) {
    return width == 32   ? value_int32((int32_t)bits)
           : width == 63 ? value_int((int64_t)bits)
                         : vm_int64(vm, (int64_t)bits);
}

#define BINARY(function, is_division, result)                                                                          \
    static Value function(Vm *vm, const Value *args) {                                                                 \
        int width = width_of(args[0]);                                                                                 \
        uint64_t a = (uint64_t)as_integer(args[0]), b = (uint64_t)as_integer(args[1]);                                 \
        return (is_division) && b == 0 ? vm_raise_constant(vm, "Division_by_zero") : make_integer(vm, width, result);  \
    }

static uint64_t shift_count(int width, uint64_t count) {
    return count % (width == 32 ? 32 : 64);
}

static uint64_t rotated(int width, uint64_t bits, uint64_t count) {
    return bits << shift_count(width, count) | bits >> shift_count(width, 0 - count);
}

BINARY(integer_add, false, a + b)
BINARY(integer_subtract, false, a - b)
BINARY(integer_multiply, false, (a * b))
BINARY(integer_divide, true, b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b))
BINARY(integer_remainder, true, b == UINT64_MAX ? 0 : (uint64_t)((int64_t)a % (int64_t)b))
BINARY(unsigned_divide, true, (a & all_ones(width)) / (b & all_ones(width)))
BINARY(integer_and, false, (a & b))
BINARY(integer_or, false, a | b)
BINARY(integer_xor, false, a ^ b)
BINARY(shift_left, false, a << shift_count(width, b))
BINARY(shift_right, false, (uint64_t)((int64_t)a >> shift_count(width, b)))
BINARY(shift_right_logical, false, (a & all_ones(width)) >> shift_count(width, b))
BINARY(rotate_left, false, rotated(width, a &all_ones(width), b))
BINARY(rotate_right, false, rotated(width, a &all_ones(width), 0 - b))
BINARY(multiply_high, false, (uint64_t)((__uint128_t)(a &all_ones(width)) * (b & all_ones(width)) >> width))

static Value count_ones(Vm *vm, const Value *args) {
    (void)vm;
    return value_int(__builtin_popcountll(as_unsigned(args[0])));
}

static Value byte_of_integer(Vm *vm, const Value *args) {
    (void)vm;
    return value_char((uint8_t)(as_unsigned(args[0]) >> 8 * as_int(args[1])));
}

static Value count_leading_zeros(Vm *vm, const Value *args) {
    (void)vm;
    uint64_t bits = as_unsigned(args[0]);
    return value_int(width_of(args[0]) - (bits ? 64 - __builtin_clzll(bits) : 0));
}

static Value integer_to_float(Vm *vm, const Value *args) {
    return vm_float(vm, (double)as_integer(args[0]));
}

static Value integer_to_string(Vm *vm, const Value *args) {
    char text[24];
    return vm_string(vm, text, snprintf(text, sizeof text, "%" PRId64, as_integer(args[0])));
}

/* OCaml leaves open what a float out of range gives; this is its answer on x86. */
static uint64_t truncate_float(double number, int width) {
    uint64_t least = UINT64_C(1) << (width == 32 ? 31 : 63);
    return fabs(number) < (double)least ? (uint64_t)(int64_t)number : least;
}

static bool read_magnitude(Vm *vm, const char *text, const char *end, unsigned base, uint64_t *magnitude) {
    if (text == end || *text == '_')
        return false;
    for (size_t i = 0; text < end; text++, i++) {
        if (bulk_is_stopped(vm_interrupt(vm), i))
            return false;
        int byte = tolower((unsigned char)*text);
        if (byte == '_')
            continue;
        unsigned digit = isdigit(byte) ? byte - '0' : isxdigit(byte) ? byte - 'a' + 10 : 16;
        if (digit >= base || __builtin_mul_overflow(*magnitude, base, magnitude) ||
            __builtin_add_overflow(*magnitude, digit, magnitude))
            return false;
    }
    return true;
}

/* A plain decimal must be in the signed range. After 0x, 0o, 0b or 0u, the digits may fill every bit. */
static Value read_integer(Vm *vm, Value string, int width, const char *failure) {
    const char *text = as_string(string), *end = text + value_length(string);
    bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    int letter = *text == '0' ? tolower((unsigned char)text[1]) : 0;
    bool has_prefix = letter && strchr("xobu", letter);
    unsigned base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
    uint64_t magnitude = 0, limit = has_prefix ? all_ones(width) : all_ones(width - 1) + is_negative;
    if (!read_magnitude(vm, has_prefix ? text + 2 : text, end, base, &magnitude) || magnitude > limit)
        return vm_fail(vm, "Failure", "%s", failure);
    return make_integer(vm, width, is_negative ? 0 - magnitude : magnitude);
}

#define CONVERSIONS(type, width, failure)                                                                              \
    static Value type##_of_integer(Vm *vm, const Value *args) {                                                        \
        return make_integer(vm, width, (uint64_t)as_integer(args[0]));                                                 \
    }                                                                                                                  \
    static Value type##_of_float(Vm *vm, const Value *args) {                                                          \
        return make_integer(vm, width, truncate_float(as_float(args[0]), width));                                      \
    }                                                                                                                  \
    static Value type##_of_string(Vm *vm, const Value *args) {                                                         \
        return read_integer(vm, args[0], width, failure);                                                              \
    }

CONVERSIONS(int, 63, "int_of_string")
CONVERSIONS(int32, 32, "Int32.of_string")
CONVERSIONS(int64, 64, "Int64.of_string")

typedef union Bits {
    float float32;
    double float64;
    int32_t int32;
    int64_t int64;
} Bits;

static Value bits_of_float32(Vm *vm, const Value *args) {
    (void)vm;
    return value_int32((Bits){.float32 = (float)as_float(args[0])}.int32);
}

static Value float32_of_bits(Vm *vm, const Value *args) {
    return vm_float(vm, (Bits){.int32 = as_int32(args[0])}.float32);
}

static Value bits_of_float64(Vm *vm, const Value *args) {
    return vm_int64(vm, (Bits){.float64 = as_float(args[0])}.int64);
}

static Value float64_of_bits(Vm *vm, const Value *args) {
    return vm_float(vm, (Bits){.int64 = as_int64(args[0])}.float64);
}

static const Builtin stdlib_builtins[] = {
    {"int_of_float", "float -> int", "Rounds towards zero.", .call = int_of_float},
    {"truncate", "float -> int", "Rounds towards zero.", .call = int_of_float},
    {"int_of_float64", "float -> int", "The same as int_of_float on the host.", .call = int_of_float},
    {"int32_of_float", "float -> int32", "Rounds towards zero.", .call = int32_of_float, .is_private = true},
    {"string_of_int", "int -> string", "In decimal.", .call = integer_to_string},
    {"int_of_string", "string -> int", "Reads an int such as -12 or 0x1F, or raises Failure.", .call = int_of_string},
    {"byte_of_integer", "'integer -> int -> char", "One of its bytes, counting from the lowest, 0, up to 7.",
     .call = byte_of_integer, .is_private = true},
    {"popcount", "'integer -> int", "The number of bits that are set.", .call = count_ones},
    {"clz", "'integer -> int", "The leading zeros among an int's 63 bits, or an int32's or int64's.",
     .call = count_leading_zeros},
};

static const Builtin int_builtins[] = {
#define PREFIX "Int."
#define T "int"
#define OWN(name) int_##name
#include "core/library/stdlib/integers.def"
};

static const Builtin int32_builtins[] = {
    {"Int32.bits_of_float", "float -> int32", "The bits of the nearest float32.", .call = bits_of_float32},
    {"Int32.float_of_bits", "int32 -> float", "The float32 that has these bits.", .call = float32_of_bits},
#define PREFIX "Int32."
#define T "int32"
#define OWN(name) int32_##name
#define IS_SIZED
#include "core/library/stdlib/integers.def"
};

static const Builtin int64_builtins[] = {
    {"Int64.bits_of_float", "float -> int64", "The float's bits.", .call = bits_of_float64},
    {"Int64.float_of_bits", "int64 -> float", "The float that has these bits.", .call = float64_of_bits},
#define PREFIX "Int64."
#define T "int64"
#define OWN(name) int64_##name
#define IS_SIZED
#include "core/library/stdlib/integers.def"
};

const LibraryModule integer_primitives = {"Stdlib", LIBRARY_BUILTINS(stdlib_builtins)};
const LibraryModule int_module = {"Int", "type t = int", LIBRARY_BUILTINS(int_builtins), embedded_integer_ml};
const LibraryModule int32_module = {"Int32", "type t = int32", LIBRARY_BUILTINS(int32_builtins), embedded_integer_ml};
const LibraryModule int64_module = {"Int64", "type t = int64", LIBRARY_BUILTINS(int64_builtins), embedded_integer_ml};
