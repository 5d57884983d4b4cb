/* Stdlib's operators on ints, its comparisons, and the primitives of control and of lists.
 *
 * The bytecode compiler turns most direct calls into instructions; these serve where an operator is a value. */
#include "core/library/library.h"
#include "core/vm/hash.h"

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

#define COMPARISON(function, holds)                                                                                    \
    static Value function(Vm *vm, const Value *args) {                                                                 \
        Order order = vm_partial_order(vm, args[0], args[1]);                                                          \
        return order == ORDER_RAISED ? VALUE_RAISED : value_bool(holds);                                               \
    }

COMPARISON(is_equal, order == ORDER_EQUAL)
COMPARISON(is_different, order != ORDER_EQUAL)
COMPARISON(is_less, order == ORDER_LESS)
COMPARISON(is_greater, order == ORDER_GREATER)
COMPARISON(is_at_most, order == ORDER_LESS || order == ORDER_EQUAL)
COMPARISON(is_at_least, order == ORDER_GREATER || order == ORDER_EQUAL)

static Value is_same(Vm *vm, const Value *args) {
    (void)vm;
    return value_bool(args[0] == args[1]);
}

static Value compare(Vm *vm, const Value *args) {
    return vm_compare(vm, args[0], args[1]);
}

static Value hash(Vm *vm, const Value *args) {
    return vm_hash(vm, args[0]);
}

static Value hash_with(Vm *vm, const Value *args) {
    return vm_hash_with(vm, args[3], as_int(args[0]), as_int(args[1]), (uint32_t)as_int(args[2]));
}

static Value raise_exception(Vm *vm, const Value *args) {
    return vm_raise(vm, args[0]);
}

Value library_do_at_exit(Vm *vm) {
    Value function = vm_library_value(vm, "do_at_exit");
    return function == VALUE_RAISED ? function : vm_call(vm, function, 1, &(Value){VALUE_UNIT});
}

static Value leave(Vm *vm, const Value *args) {
    return library_do_at_exit(vm) == VALUE_RAISED ? VALUE_RAISED : vm_exit(vm, (int)as_int(args[0]));
}

static Value cast(Vm *vm, const Value *args) {
    (void)vm;
    return args[0];
}

static Value list_extend(Vm *vm, const Value *args) {
    Value cell = vm_cons(vm, args[1], vm_nil(vm));
    return as_fields(args[0])[1] = cell;
}

static Value list_link(Vm *vm, const Value *args) {
    (void)vm;
    as_fields(args[0])[1] = args[1];
    return VALUE_UNIT;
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
    {"=", "'a -> 'a -> bool", "Whether two values have the same contents. NaN equals nothing.", .call = is_equal},
    {"<>", "'a -> 'a -> bool", "Whether two values have different contents.", .call = is_different},
    {"<", "'a -> 'a -> bool", "Whether two values are in ascending order.", .call = is_less},
    {">", "'a -> 'a -> bool", "Whether two values are in descending order.", .call = is_greater},
    {"<=", "'a -> 'a -> bool", "Whether two values are ascending or equal.", .call = is_at_most},
    {">=", "'a -> 'a -> bool", "Whether two values are descending or equal.", .call = is_at_least},
    {"==", "'a -> 'a -> bool", "Whether the two are one object in memory. = compares contents.", .call = is_same},
    {"compare", "'a -> 'a -> int", "-1, 0 or 1, as the first is below, equal to or above the second.", .call = compare},
    {"raise", "exn -> 'a", "Raises an exception.", .call = raise_exception},
    {"exit", "int -> 'a", "Calls what at_exit was given, and ends the program with this status.", .call = leave},
    {"hash_value", "'a -> int", "A hash of the first few parts.", .call = hash, .is_private = true},
    {"hash_with", "int -> int -> int -> 'a -> int", "As Hashtbl.seeded_hash_param.", .call = hash_with,
     .is_private = true},
    {"cast", "'a -> 'b", "The same value under another type.", .call = cast, .is_private = true},
    {"list_extend", "'a list -> 'a -> 'a list", "Puts a new cell behind the last one, and gives it.",
     .call = list_extend, .is_private = true},
    {"list_link", "'a list -> 'a list -> unit", "Replaces a cell's tail.", .call = list_link, .is_private = true},
};

const LibraryModule operator_primitives = {"Stdlib", LIBRARY_BUILTINS(builtins)};
