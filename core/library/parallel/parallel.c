/* The module Parallel, which is written in the language, and the few builtins that it needs. */
#include "core/display/bin_edges.h"
#include "core/library/arguments.h"
#include "core/library/element.h"
#include "core/library/handles.h"
#include "core/library/library.h"
#include "core/library/parallel/vqsort.h"

extern const char embedded_parallel_common_ml[], embedded_parallel_numbers_ml[], embedded_parallel_map_ml[],
    embedded_parallel_sum_ml[], embedded_parallel_reduce_ml[], embedded_parallel_histogram_ml[],
    embedded_parallel_matmul_ml[], embedded_parallel_tiles_ml[], embedded_parallel_warps_ml[],
    embedded_parallel_stretches_ml[], embedded_parallel_merge_ml[], embedded_parallel_sort_ml[],
    embedded_parallel_keys_ml[];

/* A large vector's weight brings on a collection. The library's own have none, since it discards them itself, and a
 * result gets its weight from `keep`, after its launches. A GPU then works during the collection, instead of waiting
 * for it. */
static Value new_scratch(Vm *vm, const Kind *kind, Shape shape) {
    Diag diag = {.title = "Failure"};
    Vector *vector = vector_create(vm_runtime(vm), kind, shape, &diag);
    if (!vector)
        return vm_fail_with(vm, "Failure", &diag);
    vector_forgo_zeros(vector);
    return handle_of_vector(vm, vector, sizeof *vector);
}

static Value scratch(Vm *vm, const Value *args) {
    Shape shape;
    return read_shape_size(vm, "Parallel", args[1], &shape) ? new_scratch(vm, handle_kind(args[0]), shape)
                                                            : VALUE_RAISED;
}

static Value scratch_shaped(Vm *vm, const Value *args) {
    Shape shape;
    return read_shape_list(vm, "Parallel", args[1], &shape) ? new_scratch(vm, handle_kind(args[0]), shape)
                                                            : VALUE_RAISED;
}

static Value scratch_like(Vm *vm, const Value *args) {
    return new_scratch(vm, handle_kind(args[0]), handle_vector(args[1])->shape);
}

static Value keep(Vm *vm, const Value *args) {
    vm_add_weight(vm, args[0], vector_size(handle_vector(args[0])));
    return args[0];
}

static Value discard(Vm *vm, const Value *args) {
    (void)vm;
    vector_discard(handle_vector(args[0]));
    return VALUE_UNIT;
}

static Value holds(Vm *vm, const Value *args) {
    (void)vm;
    return value_bool(handle_kind(args[0]) == handle_vector(args[1])->kind);
}

static Value holds_scalars(Vm *vm, const Value *args) {
    (void)vm;
    return value_bool(kind_holds_numbers(handle_vector(args[0])->kind));
}

static Value holds_floats(Vm *vm, const Value *args) {
    (void)vm;
    return value_bool(kind_holds_floats(handle_vector(args[0])->kind));
}

static Value holds_complex(Vm *vm, const Value *args) {
    (void)vm;
    return value_bool(handle_vector(args[0])->kind->tag == KIND_COMPLEX);
}

static Value holds_ints(Vm *vm, const Value *args) {
    (void)vm;
    const Kind *kind = handle_vector(args[0])->kind;
    return value_bool(scalar_is_narrow(kind->scalar) && !kind_holds_floats(kind));
}

static Value widened_kind(Vm *vm, const Value *args) {
    const Kind *kind = handle_vector(args[0])->kind;
    return handle_of_kind(vm, scalar_is_narrow(kind->scalar) ? kind_number(scalar_info(kind->scalar)->widened) : kind);
}

static Value zero_in(Vm *vm, const Value *args) {
    static const double zeros[2]; /* as large as a Complex64 */
    return element_load(vm, handle_kind(args[0]), (const char *)zeros);
}

static Value element_size(Vm *vm, const Value *args) {
    (void)vm;
    return value_int((int64_t)handle_kind(args[0])->size);
}

static Value has_vqsort(Vm *vm, const Value *args) {
    (void)vm;
    (void)args;
    return value_bool(vqsort_is_available());
}

static Value sort_runs(Vm *vm, const Value *args) {
    const Vector *keys = handle_vector(args[0]);
    Runs runs = {.keys = handle_host_data(vm, args[0], ACCESS_WRITE),
                 .key_size = keys->kind->size,
                 .count = (size_t)keys->shape.length,
                 .length = (size_t)as_int(args[1])};
    if (!runs.keys)
        return VALUE_RAISED;
    return vqsort_runs(runs, (int)as_int(args[2]), vm_interrupt(vm)) ? VALUE_UNIT : vm_interrupted(vm);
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
    {"Parallel.scratch", "'a kind -> 'size -> 'a vector",
     "A new vector, of which the next launch writes every element. It ends in keep or in discard.", .call = scratch,
     .is_private = true},
    {"Parallel.scratch_shaped", "'a kind -> int list -> 'a vector", "The same, of that shape.", .call = scratch_shaped,
     .is_private = true},
    {"Parallel.scratch_like", "'a kind -> 'b vector -> 'a vector", "The same, of that vector's shape.",
     .call = scratch_like, .is_private = true},
    {"Parallel.keep", "'a vector -> 'a vector", "Leaves a scratch vector to the collector, as a result.", .call = keep,
     .is_private = true},
    {"Parallel.discard", "'a vector -> unit", "Frees the elements of a vector that will not be used again.",
     .call = discard, .is_private = true},
    {"Parallel.holds", "'a kind -> 'b vector -> bool", "Whether the vector is of that kind.", .call = holds,
     .is_private = true},
    {"Parallel.holds_scalars", "'a vector -> bool", "Whether the elements are real numbers or bools.",
     .call = holds_scalars, .is_private = true},
    {"Parallel.holds_floats", "'a vector -> bool", "Whether they are floats, of any width.", .call = holds_floats,
     .is_private = true},
    {"Parallel.holds_complex", "'a vector -> bool", "Whether they are complex numbers.", .call = holds_complex,
     .is_private = true},
    {"Parallel.holds_ints", "'a vector -> bool", "Whether they are narrow integers, which are ints on the host.",
     .call = holds_ints, .is_private = true},
    {"Parallel.widened_kind", "'a vector -> 'b kind", "The kind that kernels read the elements as.",
     .call = widened_kind, .is_private = true},
    {"Parallel.has_vqsort", "unit -> bool", "Whether sort_runs may be called.", .call = has_vqsort, .is_private = true},
    {"Parallel.sort_runs", "'a vector -> int -> int -> unit",
     "sort_runs keys length threads sorts each run of that length in a new vector of int32s or int64s, on the host.",
     .call = sort_runs, .is_private = true},
    {"Parallel.zero_in", "'a kind -> 'a", "Zero, for a kind of numbers.", .call = zero_in, .is_private = true},
    {"Parallel.element_size", "'a kind -> int", "In bytes.", .call = element_size, .is_private = true},
};

/* Each file may use those before it. */
static const char *const sources[] = {embedded_parallel_common_ml, embedded_parallel_numbers_ml,
                                      embedded_parallel_map_ml,    embedded_parallel_sum_ml,
                                      embedded_parallel_reduce_ml, embedded_parallel_histogram_ml,
                                      embedded_parallel_matmul_ml, embedded_parallel_tiles_ml,
                                      embedded_parallel_warps_ml,  embedded_parallel_stretches_ml,
                                      embedded_parallel_merge_ml,  embedded_parallel_sort_ml,
                                      embedded_parallel_keys_ml,   NULL};

const LibraryModule parallel_module = {"Parallel", LIBRARY_BUILTINS(builtins), .sources = sources};
