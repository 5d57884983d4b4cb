/* The builtins of Array: those that make arrays or move many elements at once. */
#include "core/library/library.h"
#include "core/library/stdlib/sequences.h"

extern const char embedded_array_ml[], embedded_array_in_kernels_ml[];

static Value array_length(Vm *vm, const Value *args) {
    (void)vm;
    return value_int((int64_t)value_length(args[0]));
}

static Value array_make(Vm *vm, const Value *args) {
    if (!length_is_valid(args[0]))
        return vm_fail(vm, "Invalid_argument", "Array.make");
    return vm_array(vm, as_int(args[0]), args[1]);
}

static Value array_sub(Vm *vm, const Value *args) {
    if (!range_is_inside(args[0], args[1], args[2]))
        return vm_fail(vm, "Invalid_argument", "Array.sub");
    Value part = vm_array(vm, as_int(args[2]), VALUE_UNIT);
    if (part == VALUE_RAISED)
        return part;
    return move_bytes(vm, as_items(part), as_items(args[0]) + as_int(args[1]), value_length(part) * sizeof(Value),
                      part);
}

static Value array_blit(Vm *vm, const Value *args) {
    if (!range_is_inside(args[0], args[1], args[4]) || !range_is_inside(args[2], args[3], args[4]))
        return vm_fail(vm, "Invalid_argument", "Array.blit");
    return move_bytes(vm, as_items(args[2]) + as_int(args[3]), as_items(args[0]) + as_int(args[1]),
                      as_int(args[4]) * sizeof(Value), VALUE_UNIT);
}

static Value array_fill(Vm *vm, const Value *args) {
    if (!range_is_inside(args[0], args[1], args[2]))
        return vm_fail(vm, "Invalid_argument", "Array.fill");
    return fill_bytes(vm, as_items(args[0]) + as_int(args[1]), as_int(args[2]) * sizeof(Value), &args[3], sizeof(Value),
                      VALUE_UNIT);
}

static const Builtin builtins[] = {
    {"Array.length", "'a array -> int", "The number of elements.", .call = array_length},
    {"Array.make", "int -> 'a -> 'a array", "So many elements, all one same value.", .call = array_make},
    {"Array.sub", "'a array -> int -> int -> 'a array", "sub a start count copies a part.", .call = array_sub},
    {"Array.blit", "'a array -> int -> 'a array -> int -> int -> unit",
     "blit a start target at count copies a part; the two may overlap.", .call = array_blit},
    {"Array.fill", "'a array -> int -> int -> 'a -> unit", "fill a start count x sets a part.", .call = array_fill},
};

const LibraryModule array_module = {"Array", LIBRARY_BUILTINS(builtins), embedded_array_ml};
const LibraryModule array_in_kernels_module = {"Array", .source = embedded_array_in_kernels_ml};
