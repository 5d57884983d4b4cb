/* The module Parallel, which is written in the language, and the few builtins that it needs. */
#include "core/display/bin_edges.h"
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

static Value is_narrow(Vm *vm, const Value *args) {
    (void)vm;
    return value_bool(scalar_is_narrow(handle_vector(args[0])->kind->scalar));
}

/* Each edge becomes the least element at or above it. An edge that is past the greatest element in the range becomes
 * that element, which is why the caller also needs to know its bin. */
static Value bin_edges(Vm *vm, const Value *args) {
    const Kind *kind = handle_kind(args[0]);
    Range range = {as_float(args[1]), as_float(args[2])};
    int64_t bins = as_int(args[3]), last_bin = -1;
    Value edges = handle_new_vector(vm, kind, shape_flat((int32_t)bins + 1));
    char *data = edges == VALUE_RAISED ? NULL : handle_host_data(vm, vm_root(vm, edges), ACCESS_REPLACE);
    if (!data)
        return VALUE_RAISED;
    long double greatest = element_floor(kind, range.high);
    for (int64_t i = 0; i <= bins; i++) {
        if (bulk_is_stopped(vm_interrupt(vm), (size_t)i))
            return vm_interrupted(vm);
        long double least = element_ceiling(kind, bin_edge(range, (size_t)bins, (size_t)i));
        if (least <= greatest && i < bins)
            last_bin = i;
        element_store_exact(kind, data + i * kind->size, last_bin < 0 ? 0 : MIN(least, greatest));
    }
    return vm_tuple(vm, 2, (Value[]){edges, value_int(last_bin)});
}

static const Builtin builtins[] = {
    {"Parallel.bin_edges", "'a kind -> float -> float -> int -> 'a vector * int",
     "The least element of each bin over a range and then the greatest of all; and the bin of that one, or -1 if the "
     "range holds no element of the kind.",
     .call = bin_edges, .is_private = true},
    {"Parallel.unfilled", "'a vector -> 'a vector", "A new vector, of which the next launch writes every element.",
     .call = unfilled, .is_private = true},
    {"Parallel.discard", "'a vector -> unit", "Frees the devices' copies of a vector that will not be used again.",
     .call = discard, .is_private = true},
    {"Parallel.holds_numbers", "'a vector -> bool", "Whether the elements are no records or variants.",
     .call = holds_numbers, .is_private = true},
    {"Parallel.is_narrow", "'a vector -> bool", "Whether the elements are bytes, or other integers that kernels widen.",
     .call = is_narrow, .is_private = true},
};

const LibraryModule parallel_map_module = {"Parallel", LIBRARY_BUILTINS(builtins), .source = embedded_parallel_map_ml};
const LibraryModule parallel_reduce_module = {"Parallel", .source = embedded_parallel_reduce_ml};
const LibraryModule parallel_histogram_module = {"Parallel", .source = embedded_parallel_histogram_ml};
const LibraryModule parallel_tiles_module = {"Parallel", .source = embedded_parallel_tiles_ml};
const LibraryModule parallel_stretches_module = {"Parallel", .source = embedded_parallel_stretches_ml};
const LibraryModule parallel_sort_module = {"Parallel", .source = embedded_parallel_sort_ml};
