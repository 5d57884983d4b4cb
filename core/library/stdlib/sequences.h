/* What the builtins of strings, buffers, channels and arrays share. */
#pragma once

#include "core/base/bulk.h"
#include "core/vm/vm.h"

/* Whether `count` items from `start`, both ints, lie inside a string or an array. */
static inline bool range_is_inside(Value sequence, Value start, Value count) {
    return as_int(start) >= 0 && as_int(count) >= 0 && as_int(start) + as_int(count) <= (int64_t)value_length(sequence);
}

/* As in OCaml, a length from 2^54 on is a wrong argument, and a smaller one that does not fit is Out_of_memory. */
static inline bool length_is_valid(Value length) {
    return (uint64_t)as_int(length) >> 54 == 0;
}

/* As memmove, and then gives `result`; or VALUE_RAISED if an interrupt stopped it midway. */
static inline Value move_bytes(Vm *vm, void *to, const void *from, size_t size, Value result) {
    return bulk_move(vm_interrupt(vm), to, from, size) ? result : vm_interrupted(vm);
}

/* Likewise, for filling `size` bytes with copies of an element. */
static inline Value fill_bytes(Vm *vm, void *to, size_t size, const void *element, size_t element_size, Value result) {
    return bulk_fill(vm_interrupt(vm), to, size, element, element_size) ? result : vm_interrupted(vm);
}
