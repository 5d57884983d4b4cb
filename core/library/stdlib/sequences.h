/* What the builtins of strings, buffers, channels and arrays share. */
#pragma once

#include "core/vm/value.h"

/* Whether `count` items from `start`, both ints, lie inside a string or an array. */
static inline bool range_is_inside(Value sequence, Value start, Value count) {
    return as_int(start) >= 0 && as_int(count) >= 0 && as_int(start) + as_int(count) <= (int64_t)value_length(sequence);
}

/* As in OCaml, a length from 2^54 on is a wrong argument, and a smaller one that does not fit is Out_of_memory. */
static inline bool length_is_valid(Value length) {
    return (uint64_t)as_int(length) >> 54 == 0;
}
