/* The module Parallel, which is written in the language, and the few builtins that it needs. */
#include "core/formats/elements.h"
#include "core/library/handles.h"
#include "core/library/library.h"

extern const char embedded_parallel_map_ml[], embedded_parallel_reduce_ml[], embedded_parallel_histogram_ml[],
    embedded_parallel_tiles_ml[], embedded_parallel_stretches_ml[], embedded_parallel_sort_ml[];

static Value unfilled(Vm *vm, const Value *args) {
    (void)vm;
    vector_forgo_zeros(handle_vector(args[0]));
    return args[0];
}

static Value discard(Vm *vm, const Value *args) {
    (void)vm;
    vector_discard(handle_vector(args[0]));
    return VALUE_UNIT;
}

static Value holds_numbers(Vm *vm, const Value *args) {
    (void)vm;
    return value_bool(kind_holds_numbers(handle_vector(args[0])->kind));
}

static const Builtin builtins[] = {
    {"Parallel.unfilled", "'a vector -> 'a vector", "A new vector, of which the next launch writes every element.",
     .call = unfilled, .is_private = true},
    {"Parallel.discard", "'a vector -> unit", "Frees the devices' copies of a vector that will not be used again.",
     .call = discard, .is_private = true},
    {"Parallel.holds_numbers", "'a vector -> bool", "Whether the elements are no records or variants.",
     .call = holds_numbers, .is_private = true},
};

const LibraryModule parallel_map_module = {"Parallel", LIBRARY_BUILTINS(builtins), .source = embedded_parallel_map_ml};
const LibraryModule parallel_reduce_module = {"Parallel", .source = embedded_parallel_reduce_ml};
const LibraryModule parallel_histogram_module = {"Parallel", .source = embedded_parallel_histogram_ml};
const LibraryModule parallel_tiles_module = {"Parallel", .source = embedded_parallel_tiles_ml};
const LibraryModule parallel_stretches_module = {"Parallel", .source = embedded_parallel_stretches_ml};
const LibraryModule parallel_sort_module = {"Parallel", .source = embedded_parallel_sort_ml};
