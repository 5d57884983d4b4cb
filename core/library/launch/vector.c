/* The module Vector. Its views are in views.c, and its functions that take functions, lists or arrays in vector.ml. */
#include "core/library/arguments.h"
#include "core/library/element.h"
#include "core/library/library.h"
#include "core/runtime/assign.h"

#include <inttypes.h>
#include <stdlib.h>

static Value create_sized(Vm *vm, const char *function, const Kind *kind, Value size) {
    Shape shape;
    return read_shape_size(vm, function, size, &shape) ? handle_new_vector(vm, kind, shape) : VALUE_RAISED;
}

static Value create(Vm *vm, const Value *args) {
    return create_sized(vm, "Vector.create", handle_kind(args[0]), args[1]);
}

#define SCALAR(TAG, name, ...)                                                                                         \
    static Value name##_kind(Vm *vm, const Value *args) {                                                              \
        (void)args;                                                                                                    \
        return handle_of_kind(vm, kind_number(SCALAR_##TAG));                                                          \
    }                                                                                                                  \
    static Value create_##name(Vm *vm, const Value *args) {                                                            \
        return create_sized(vm, "Vector.create_" #name, kind_number(SCALAR_##TAG), args[0]);                           \
    }
#include "core/array/scalars.def"
#undef SCALAR

static Value complex32_kind(Vm *vm, const Value *args) {
    (void)args;
    return handle_of_kind(vm, kind_complex(SCALAR_FLOAT32));
}

static Value complex64_kind(Vm *vm, const Value *args) {
    (void)args;
    return handle_of_kind(vm, kind_complex(SCALAR_FLOAT64));
}

static Value kind_at(Vm *vm, const Value *args) {
    return handle_of_kind(vm, (const Kind *)(uintptr_t)as_int(args[0]));
}

/* The loop is in the language, where a call costs less than from C. */
static Value tabulate(Vm *vm, Value vector, Value function) {
    Value loop = vm_library_value(vm, "Vector.tabulate");
    return loop == VALUE_RAISED ? loop : vm_call(vm, loop, 2, (Value[]){vector, function});
}

static Value init(Vm *vm, const Value *args) {
    const Kind *kind = handle_kind(args[0]);
    Value extent = args[1], function = args[2];
    if (value_vector_methods(extent)) {
        if (handle_vector(extent)->kind == kind)
            return tabulate(vm, extent, function);
        return vm_fail(vm, "Invalid_argument", "Vector.init: the kind is %s, but the vector holds %s", kind->name,
                       handle_vector(extent)->kind->name);
    }
    Value vector = create_sized(vm, "Vector.init", kind, extent);
    if (vector == VALUE_RAISED || tabulate(vm, vm_root(vm, vector), function) == VALUE_RAISED)
        return VALUE_RAISED;
    return vector;
}

static Value length(Vm *vm, const Value *args) {
    (void)vm;
    return value_int(handle_vector(args[0])->shape.length);
}

static Value kind(Vm *vm, const Value *args) {
    return handle_of_kind(vm, handle_vector(args[0])->kind);
}

static Value shape(Vm *vm, const Value *args) {
    const Shape *own = &handle_vector(args[0])->shape;
    Value list = vm_nil(vm);
    for (int axis = own->rank; axis-- > 0;)
        list = vm_cons(vm, value_int(own->axes[axis]), list);
    return list;
}

static Value dim(Vm *vm, const Value *args) {
    int64_t axis = as_int(args[1]);
    if (axis < 0 || axis >= SHAPE_MAX_RANK)
        return vm_fail(vm, "Invalid_argument", "Vector.dim: an axis is 0 to %d, not %" PRId64, SHAPE_MAX_RANK - 1,
                       axis);
    return value_int(handle_vector(args[0])->shape.axes[axis]);
}

static Value get(Vm *vm, const Value *args) {
    return value_vector_methods(args[0])->get(vm, handle_vector(args[0]), args[1]);
}

static Value set(Vm *vm, const Value *args) {
    return value_vector_methods(args[0])->set(vm, handle_vector(args[0]), args[1], args[2]);
}

static Value fill(Vm *vm, const Value *args) {
    const Vector *vector = handle_vector(args[0]);
    if (!handle_check_writable(vm, "Vector.fill", vector))
        return VALUE_RAISED;
    char *element = memory_alloc(vector->kind->size);
    Value result = element_store(vm, vector->kind, element, args[1]);
    Diag diag = {.title = "Failure"};
    if (result != VALUE_RAISED && !vector_fill(vector, element, &diag))
        result = vm_fail_with(vm, "Failure", &diag);
    free(element);
    return result;
}

static Value copy_range(Vm *vm, Value source, int64_t start, Value target, int64_t target_start, int64_t count) {
    Diag diag = {.title = "Failure"};
    bool is_done = vector_blit(handle_vector(target), (int32_t)target_start, handle_vector(source), (int32_t)start,
                               (int32_t)count, &diag);
    return is_done ? target : vm_fail_with(vm, "Failure", &diag);
}

static bool check_range(Vm *vm, const char *function, Value vector, int64_t start, int64_t count) {
    int32_t available = handle_vector(vector)->shape.length;
    return (start >= 0 && count >= 0 && start + count <= available) ||
           refuse(vm, "%s: %" PRId64 " elements from index %" PRId64 " are out of bounds for a vector of length %d",
                  function, count, start, available);
}

static Value blit(Vm *vm, const Value *args) {
    int64_t start = as_int(args[1]), target_start = as_int(args[3]), count = as_int(args[4]);
    if (!check_range(vm, "Vector.blit", args[0], start, count) ||
        !check_range(vm, "Vector.blit", args[2], target_start, count) ||
        !handle_check_writable(vm, "Vector.blit", handle_vector(args[2])))
        return VALUE_RAISED;
    return copy_range(vm, args[0], start, args[2], target_start, count) == VALUE_RAISED ? VALUE_RAISED : VALUE_UNIT;
}

static Value copy(Vm *vm, const Value *args) {
    return handle_of_copy(vm, handle_vector(args[0]));
}

static Value sub(Vm *vm, const Value *args) {
    int64_t start = as_int(args[1]), count = as_int(args[2]);
    if (!check_range(vm, "Vector.sub", args[0], start, count))
        return VALUE_RAISED;
    Value target = handle_new_vector(vm, handle_vector(args[0])->kind, shape_flat((int32_t)count));
    if (target == VALUE_RAISED)
        return target;
    vector_forgo_zeros(handle_vector(target));
    return copy_range(vm, args[0], start, vm_root(vm, target), 0, count);
}

static const Builtin builtins[] = {
#define SCALAR(TAG, name, constructor, T, CLASS, WIDENED, host, doc)                                                   \
    {"Vector." #name, host " kind", doc, .call = name##_kind},
#include "core/array/scalars.def"
#undef SCALAR
    {"Vector.complex32", "Complex.t kind", "The kind of complex numbers of two float32s, also written Complex32.",
     .call = complex32_kind},
    {"Vector.complex64", "Complex.t kind", "The kind of complex numbers of two float64s, also written Complex64.",
     .call = complex64_kind},
    {"Vector.kind_at", "int -> 'a kind", "The kind at an address.", .call = kind_at, .is_private = true},
    {"Vector.create", "'a kind -> 'size -> 'a vector", "A vector of zeros, of a length or of a shape (rows, cols).",
     .call = create},
    {"Vector.create_custom", "'a kind -> 'size -> 'a vector",
     "The same as create, for the kind NAME_custom of a type declared [@@sarek.type].", .call = create},
#define SCALAR(TAG, name, constructor, T, CLASS, WIDENED, host, doc)                                                   \
    {"Vector.create_" #name, "'size -> " host " vector", "The same as create " constructor ".", .call = create_##name},
#include "core/array/scalars.def"
#undef SCALAR
    {"Vector.init", "'a kind -> 'extent -> (int -> 'a) -> 'filled",
     "A new vector whose element at the flat index i is f i. Given a vector in place of the size, fills that one.",
     .call = init},
    {"Vector.length", "'a vector -> int", "The number of elements.", .call = length},
    {"Vector.kind", "'a vector -> 'a kind", "The kind of the elements.", .call = kind},
    {"Vector.shape", "'a vector -> int list", "The length of each axis.", .call = shape},
    {"Vector.dim", "'a vector -> int -> int", "The length of one axis, counting from 0; 1 past the last one.",
     .call = dim},
    {"Vector.get", "'a vector -> 'size -> 'a", "The same as v.(i), or v.(r, c).", .call = get},
    {"Vector.set", "'a vector -> 'size -> 'a -> unit", "The same as v.(i) <- x, or v.(r, c) <- x.", .call = set},
    {"Vector.fill", "'a vector -> 'a -> unit", "Sets every element.", .call = fill},
    {"Vector.copy", "'a vector -> 'a vector", "A new, contiguous vector of the same kind, shape and elements.",
     .call = copy},
    {"Vector.sub", "'a vector -> int -> int -> 'a vector", "sub v start count copies a range into a new vector.",
     .call = sub},
    {"Vector.blit", "'a vector -> int -> 'a vector -> int -> int -> unit",
     "blit source start target target_start count copies a range. The two may overlap.", .call = blit},
};

extern const char embedded_vector_ml[];

const LibraryModule vector_module = {"Vector", LIBRARY_BUILTINS(builtins), .source = embedded_vector_ml};
