/* Floats on the host: arithmetic and the C library's maths, for Stdlib and for the three modules of floats. */
#include "core/base/bulk.h"
#include "core/library/library.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const char embedded_float_ml[];

#define UNARY(name, result)                                                                                            \
    static Value float_##name(Vm *vm, const Value *args) {                                                             \
        double x = as_float(args[0]);                                                                                  \
        return vm_float(vm, result);                                                                                   \
    }

#define BINARY(name, result)                                                                                           \
    static Value float_##name(Vm *vm, const Value *args) {                                                             \
        double x = as_float(args[0]), y = as_float(args[1]);                                                           \
        return vm_float(vm, result);                                                                                   \
    }

UNARY(negate, -x)
UNARY(narrow, (float)x)
UNARY(rsqrt, 1 / sqrt(x))
UNARY(sqrt, sqrt(x))
UNARY(cbrt, cbrt(x))
UNARY(exp, exp(x))
UNARY(exp2, exp2(x))
UNARY(expm1, expm1(x))
UNARY(log, log(x))
UNARY(log1p, log1p(x))
UNARY(log2, log2(x))
UNARY(log10, log10(x))
UNARY(sin, sin(x))
UNARY(cos, cos(x))
UNARY(tan, tan(x))
UNARY(asin, asin(x))
UNARY(acos, acos(x))
UNARY(atan, atan(x))
UNARY(sinh, sinh(x))
UNARY(cosh, cosh(x))
UNARY(tanh, tanh(x))
UNARY(asinh, asinh(x))
UNARY(acosh, acosh(x))
UNARY(atanh, atanh(x))
UNARY(erf, erf(x))
UNARY(erfc, erfc(x))
UNARY(floor, floor(x))
UNARY(ceil, ceil(x))
UNARY(round, round(x))
UNARY(trunc, trunc(x))
UNARY(fabs, fabs(x))
BINARY(add, x + y)
BINARY(subtract, x - y)
BINARY(multiply, (x * y))
BINARY(divide, x / y)
BINARY(fmod, fmod(x, y))
BINARY(pow, pow(x, y))
BINARY(atan2, atan2(x, y))
BINARY(hypot, hypot(x, y))
BINARY(copysign, copysign(x, y))
BINARY(nextafter, nextafter(x, y))

static Value float_fma(Vm *vm, const Value *args) {
    return vm_float(vm, fma(as_float(args[0]), as_float(args[1]), as_float(args[2])));
}

static Value float_ldexp(Vm *vm, const Value *args) {
    return vm_float(vm, ldexp(as_float(args[0]), (int)MAX(MIN(as_int(args[1]), INT_MAX), INT_MIN)));
}

static Value float_frexp(Vm *vm, const Value *args) {
    int exponent = 0;
    Value fraction = vm_float(vm, frexp(as_float(args[0]), &exponent));
    return vm_tuple(vm, 2, (Value[]){fraction, value_int(exponent)});
}

static Value float_modf(Vm *vm, const Value *args) {
    double whole = 0;
    Value fraction = vm_root(vm, vm_float(vm, modf(as_float(args[0]), &whole)));
    return vm_tuple(vm, 2, (Value[]){fraction, vm_float(vm, whole)});
}

static Value float_of_integer(Vm *vm, const Value *args) {
    return vm_float(vm, (double)as_integer(args[0]));
}

static Value float_nan(Vm *vm, const Value *args) {
    (void)args;
    return vm_float(vm, NAN);
}

static Value float_to_string(Vm *vm, const Value *args) {
    char text[32];
    int length = snprintf(text, sizeof text - 1, "%.12g", as_float(args[0]));
    if (strspn(text, "-0123456789") == (size_t)length)
        text[length++] = '.';
    return vm_string(vm, text, length);
}

static Value float_of_string(Vm *vm, const Value *args) {
    Value copy = vm_string(vm, NULL, value_length(args[0]));
    if (copy == VALUE_RAISED)
        return copy;
    char *digits = as_string(copy), *end = NULL;
    size_t length = 0;
    for (size_t i = 0; i < value_length(args[0]); i++) {
        if (bulk_is_stopped(vm_interrupt(vm), i))
            return vm_interrupted(vm);
        if (as_string(args[0])[i] != '_')
            digits[length++] = as_string(args[0])[i];
    }
    double number = strtod(digits, &end);
    bool is_number = length > 0 && end == digits + length;
    return is_number ? vm_float(vm, number) : vm_fail(vm, "Failure", "float_of_string");
}

static const Builtin stdlib_builtins[] = {
    {"+.", "float -> float -> float", "The sum of two floats.", .call = float_add},
    {"-.", "float -> float -> float", "The difference of two floats.", .call = float_subtract},
    {"*.", "float -> float -> float", "The product of two floats.", .call = float_multiply},
    {"/.", "float -> float -> float", "The quotient of two floats.", .call = float_divide},
    {"~-.", "float -> float", "The negation of a float, usually written -. x", .call = float_negate},
    {"**", "float -> float -> float", "x to the power y.", .call = float_pow},
    {"mod_float", "float -> float -> float", "The remainder, with the sign of the dividend.", .call = float_fmod},
    {"float", "int -> float", "The nearest float.", .call = float_of_integer},
    {"float_of_int", "int -> float", "The nearest float.", .call = float_of_integer},
    {"float32_of_int", "int -> float", "The same as float_of_int on the host.", .call = float_of_integer},
    {"float64_of_int", "int -> float", "The same as float_of_int on the host.", .call = float_of_integer},
    {"nan", "float", "Not a number.", .call = float_nan},
    {"string_of_float", "float -> string", "Twelve significant digits.", .call = float_to_string},
    {"float_of_string", "string -> float", "Reads a float, or raises Failure.", .call = float_of_string},
#define PREFIX ""
#include "core/library/stdlib/maths.def"
#undef PREFIX
};

static const Builtin float_builtins[] = {
#define PREFIX "Float."
#include "core/library/stdlib/floats.def"
#undef PREFIX
};

static const Builtin float32_builtins[] = {
    {"Float32.of_float64", "float -> float", "Rounds to the nearest float32.", .call = float_narrow},
#define PREFIX "Float32."
#include "core/library/stdlib/floats.def"
#undef PREFIX
};

static const Builtin float64_builtins[] = {
    {"Float64.to_float32", "float -> float", "Rounds to the nearest float32.", .call = float_narrow},
#define PREFIX "Float64."
#include "core/library/stdlib/floats.def"
#undef PREFIX
};

const LibraryModule maths_primitives = {"Stdlib", LIBRARY_BUILTINS(stdlib_builtins)};
const LibraryModule float_module = {"Float", LIBRARY_BUILTINS(float_builtins), .source = embedded_float_ml};
const LibraryModule float32_module = {"Float32", LIBRARY_BUILTINS(float32_builtins), .source = embedded_float_ml};
const LibraryModule float64_module = {"Float64", LIBRARY_BUILTINS(float64_builtins), .source = embedded_float_ml};
