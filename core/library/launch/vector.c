/* The module Vector. Its functions that take functions, lists or arrays are in vector.ml. */
#include "core/base/bulk.h"
#include "core/library/arguments.h"
#include "core/library/element.h"
#include "core/library/library.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* False means an exception was raised. */
static bool make_shape(Vm *vm, const char *function, int rank, const int64_t axes[3], Shape *shape) {
    double length = 1;
    *shape = (Shape){.rank = rank, .axes = {1, 1, 1}};
    for (int axis = 0; axis < rank; axis++) {
        if (axes[axis] < 0)
            return refuse(vm, "%s: a length cannot be negative, but is %" PRId64, function, axes[axis]);
        length *= (double)axes[axis];
        shape->axes[axis] = (int32_t)axes[axis];
    }
    double largest = MAX(length, (double)MAX(axes[0], MAX(axes[1], axes[2])));
    if (largest > INT32_MAX)
        return refuse(vm, "%s: a vector has fewer than 2147483648 (2^31) elements, not %.0f", function, largest);
    shape->length = (int32_t)length;
    return true;
}

static Value create_sized(Vm *vm, const char *function, const Kind *kind, Value size) {
    int64_t axes[3];
    int rank = handle_size(size, axes);
    Shape shape;
    return make_shape(vm, function, rank, axes, &shape) ? handle_new_vector(vm, kind, shape) : VALUE_RAISED;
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
        return vm_fail(vm, "Invalid_argument", "Vector.dim: an axis is 0, 1 or 2, not %" PRId64, axis);
    return value_int(handle_vector(args[0])->shape.axes[axis]);
}

static Value reshape(Vm *vm, const Value *args) {
    const Vector *vector = handle_vector(args[0]);
    int64_t axes[3] = {1, 1, 1};
    int rank = 0;
    Value rest = args[1];
    for (; value_is_cons(rest) && rank < SHAPE_MAX_RANK; rest = list_tail(rest))
        axes[rank++] = as_int(list_head(rest));
    if (rank == 0 || value_is_cons(rest))
        return vm_fail(vm, "Invalid_argument", "Vector.reshape: a shape has 1 to %d axes", SHAPE_MAX_RANK);
    Shape wanted;
    if (!make_shape(vm, "Vector.reshape", rank, axes, &wanted))
        return VALUE_RAISED;
    if (wanted.length != vector->shape.length)
        return vm_fail(vm, "Invalid_argument", "Vector.reshape: the shape has %d elements, but the vector has %d",
                       wanted.length, vector->shape.length);
    return handle_of_vector(vm, vector_reshape(vector, wanted), 0);
}

static Value get(Vm *vm, const Value *args) {
    return value_vector_methods(args[0])->get(vm, handle_vector(args[0]), args[1]);
}

static Value set(Vm *vm, const Value *args) {
    return value_vector_methods(args[0])->set(vm, handle_vector(args[0]), args[1], args[2]);
}

static Value fill_with(Vm *vm, Value vector, const void *element) {
    const Vector *view = handle_vector(vector);
    char *data = handle_begin_replacing(vm, vector);
    if (!data)
        return VALUE_RAISED;
    if (!bulk_fill(vm_interrupt(vm), data, vector_size(view), element, view->kind->size))
        return vm_interrupted(vm);
    return handle_host_data(vm, vector, ACCESS_REPLACE) ? VALUE_UNIT : VALUE_RAISED;
}

static Value fill(Vm *vm, const Value *args) {
    Vector *vector = handle_vector(args[0]);
    char *element = memory_alloc(vector->kind->size);
    Value result = element_store(vm, vector->kind, element, args[1]);
    bool is_zero = element[0] == 0 && memcmp(element, element + 1, vector->kind->size - 1) == 0;
    if (result != VALUE_RAISED && is_zero)
        result = vector_clear(vector) ? VALUE_UNIT : vm_interrupted(vm);
    else if (result != VALUE_RAISED)
        result = fill_with(vm, args[0], element);
    free(element);
    return result;
}

/* Between two kinds that are one type on the host: the two floats, or narrow integers. False if it was interrupted. */
static bool convert(const Interrupt *interrupt, char *to, const Kind *to_kind, const char *from, const Kind *from_kind,
                    size_t count) {
    enum { PIECE = BULK_PIECE_BYTES / sizeof(double) };
    for (size_t first = 0; first < count; first += PIECE) {
        if (first > 0 && *interrupt)
            return false;
        size_t end = MIN(count, first + PIECE);
        if (to_kind->scalar == SCALAR_FLOAT32)
            for (size_t i = first; i < end; i++)
                ((float *)to)[i] = (float)((const double *)from)[i];
        else if (to_kind->scalar == SCALAR_FLOAT64)
            for (size_t i = first; i < end; i++)
                ((double *)to)[i] = ((const float *)from)[i];
        else
            for (size_t i = first; i < end; i++)
                scalar_store_integer(to_kind->scalar, to + i * to_kind->size,
                                     scalar_load_integer(from_kind->scalar, from + i * from_kind->size));
    }
    return true;
}

static Value copy_range(Vm *vm, Value source, int64_t start, Value target, int64_t target_start, int64_t count) {
    const Kind *from_kind = handle_vector(source)->kind, *to_kind = handle_vector(target)->kind;
    bool replaces_all = count == handle_vector(target)->shape.length;
    const char *from = handle_host_data(vm, source, ACCESS_READ);
    if (!from)
        return VALUE_RAISED;
    char *to = replaces_all ? handle_begin_replacing(vm, target) : handle_host_data(vm, target, ACCESS_WRITE);
    if (!to)
        return VALUE_RAISED;
    from += start * from_kind->size;
    to += target_start * to_kind->size;
    bool is_whole = from_kind->scalar == to_kind->scalar
                        ? bulk_move(vm_interrupt(vm), to, from, count * to_kind->size)
                        : convert(vm_interrupt(vm), to, to_kind, from, from_kind, count);
    if (!is_whole)
        return vm_interrupted(vm);
    return handle_host_data(vm, target, ACCESS_REPLACE) ? target : VALUE_RAISED;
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
        !check_range(vm, "Vector.blit", args[2], target_start, count))
        return VALUE_RAISED;
    return copy_range(vm, args[0], start, args[2], target_start, count) == VALUE_RAISED ? VALUE_RAISED : VALUE_UNIT;
}

static Value extract(Vm *vm, Value source, int64_t start, Shape part) {
    Value target = handle_new_vector(vm, handle_vector(source)->kind, part);
    return target == VALUE_RAISED ? target : copy_range(vm, source, start, vm_root(vm, target), 0, part.length);
}

static Value copy(Vm *vm, const Value *args) {
    return extract(vm, args[0], 0, handle_vector(args[0])->shape);
}

static Value sub(Vm *vm, const Value *args) {
    int64_t start = as_int(args[1]), count = as_int(args[2]);
    if (!check_range(vm, "Vector.sub", args[0], start, count))
        return VALUE_RAISED;
    return extract(vm, args[0], start, shape_flat((int32_t)count));
}

static const Builtin builtins[] = {
#define SCALAR(TAG, name, constructor, T, CLASS, WIDENED, host, doc)                                                   \
    {"Vector." #name, host " kind", doc, .call = name##_kind},
#include "core/array/scalars.def"
#undef SCALAR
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
    {"Vector.reshape", "'a vector -> int list -> 'a vector",
     "The same elements, shared and not copied, in a row-major shape of one to three axes.", .call = reshape},
    {"Vector.get", "'a vector -> 'size -> 'a", "The same as v.(i), or v.(r, c).", .call = get},
    {"Vector.set", "'a vector -> 'size -> 'a -> unit", "The same as v.(i) <- x, or v.(r, c) <- x.", .call = set},
    {"Vector.fill", "'a vector -> 'a -> unit", "Sets every element.", .call = fill},
    {"Vector.copy", "'a vector -> 'a vector", "A new vector of the same kind, shape and elements.", .call = copy},
    {"Vector.sub", "'a vector -> int -> int -> 'a vector", "sub v start count copies a range into a new vector.",
     .call = sub},
    {"Vector.blit", "'a vector -> int -> 'a vector -> int -> int -> unit",
     "blit source start target target_start count copies a range. The two may overlap.", .call = blit},
};

extern const char embedded_vector_ml[];

const LibraryModule vector_module = {"Vector", LIBRARY_BUILTINS(builtins), .source = embedded_vector_ml};
