/* Stdlib's operators on ints, and its comparisons.
 *
 * The bytecode compiler turns most direct calls into instructions; these serve where an operator is a value. */
#include "core/library/library.h"

/* Works on the bits, so that overflow wraps. */
#define INT_OPERATOR(function, result)                                                                                 \
    static Value function(Vm *vm, const Value *args) {                                                                 \
        (void)vm;                                                                                                      \
        uint64_t a = (uint64_t)as_int(args[0]), b = (uint64_t)as_int(args[1]);                                         \
        return value_int((int64_t)(result));                                                                           \
    }

INT_OPERATOR(add, a + b)
INT_OPERATOR(subtract, a - b)
INT_OPERATOR(multiply, (a * b))
INT_OPERATOR(bits_and, (a & b))
INT_OPERATOR(bits_or, a | b)
INT_OPERATOR(bits_xor, a ^ b)
INT_OPERATOR(shift_left, a << b % 64)
INT_OPERATOR(shift_right, (a & INT64_MAX) >> b % 64)
INT_OPERATOR(shift_right_arithmetic, (int64_t)a >> b % 64)

static Value divide(Vm *vm, const Value *args) {
    int64_t divisor = as_int(args[1]);
    return divisor ? value_int(as_int(args[0]) / divisor) : vm_raise_constant(vm, "Division_by_zero");
}

static Value modulo(Vm *vm, const Value *args) {
    int64_t divisor = as_int(args[1]);
    return divisor ? value_int(as_int(args[0]) % divisor) : vm_raise_constant(vm, "Division_by_zero");
}

static const Builtin builtins[] = {
    {"+", "int -> int -> int", "The sum, wrapping at 63 bits. Floats use +.", .call = add},
    {"-", "int -> int -> int", "The difference. Floats use -.", .call = subtract},
    {"*", "int -> int -> int", "The product. Floats use *.", .call = multiply},
    {"/", "int -> int -> int", "The quotient, rounded towards zero. Raises Division_by_zero.", .call = divide},
    {"mod", "int -> int -> int", "The remainder, with the sign of the dividend.", .call = modulo},
    {"land", "int -> int -> int", "Bitwise and.", .call = bits_and},
    {"lor", "int -> int -> int", "Bitwise or.", .call = bits_or},
    {"lxor", "int -> int -> int", "Bitwise exclusive or.", .call = bits_xor},
    {"lsl", "int -> int -> int", "Shifts left.", .call = shift_left},
    {"lsr", "int -> int -> int", "Shifts right, bringing in zeros.", .call = shift_right},
    {"asr", "int -> int -> int", "Shifts right, keeping the sign.", .call = shift_right_arithmetic},
};

const LibraryModule operators_module = {"Stdlib", LIBRARY_BUILTINS(builtins)};
