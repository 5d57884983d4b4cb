/* The checks that builtins of several modules make. */
#include "core/library/arguments.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_LABEL_BYTES = 4096 };

bool read_elements(Vm *vm, Value vector, Elements *elements) {
    const Vector *view = handle_vector(vector);
    *elements = (Elements){view->kind, view->shape, handle_host_data(vm, vector, ACCESS_READ), vm_interrupt(vm)};
    return elements->data != NULL;
}

bool check_numbers(Vm *vm, const char *who, const Kind *kind) {
    if (kind->tag == KIND_COMPLEX)
        return refuse(vm, "%s: it needs a vector of real numbers, not of %s; keep the two parts in a vector each", who,
                      kind->name);
    return kind_holds_numbers(kind) || refuse(vm, "%s: it needs a vector of numbers, not of %s", who, kind->name);
}

bool read_numbers(Vm *vm, const char *who, Value vector, Elements *elements) {
    return check_numbers(vm, who, handle_vector(vector)->kind) && read_elements(vm, vector, elements);
}

bool read_drawn_numbers(Vm *vm, const char *who, Value vector, Elements *elements) {
    if (handle_vector(vector)->kind->tag != KIND_COMPLEX)
        return read_numbers(vm, who, vector, elements);
    Elements numbers;
    Value magnitudes = handle_new_vector(vm, kind_number(SCALAR_FLOAT64), handle_vector(vector)->shape);
    double *data = magnitudes == VALUE_RAISED ? NULL : handle_host_data(vm, vm_root(vm, magnitudes), ACCESS_REPLACE);
    if (!data || !read_elements(vm, vector, &numbers))
        return false;
    const Kind *part = numbers.kind->parts.items[0].kind;
    for (size_t i = 0; elements_go_on(&numbers, i); i++) {
        const char *z = elements_at(&numbers, i);
        data[i] = hypot(scalar_load_double(part->scalar, z), scalar_load_double(part->scalar, z + part->size));
    }
    if (!elements_are_interrupted(&numbers))
        return read_elements(vm, magnitudes, elements);
    vm_interrupted(vm);
    return false;
}

bool check_label(Vm *vm, const char *who, Value text) {
    return value_length(text) <= MAX_LABEL_BYTES || refuse(vm, "%s: a title or name has %zu bytes; the limit is %d",
                                                           who, (size_t)value_length(text), MAX_LABEL_BYTES);
}

bool check_shape(Vm *vm, const char *who, int rank, const int64_t *axes, Shape *shape) {
    double length = 1, longest = 0;
    int32_t lengths[SHAPE_MAX_RANK];
    for (int axis = 0; axis < rank; axis++) {
        if (axes[axis] < 0)
            return refuse(vm, "%s: a length cannot be negative, but is %" PRId64, who, axes[axis]);
        length *= (double)axes[axis];
        longest = MAX(longest, (double)axes[axis]);
        lengths[axis] = (int32_t)axes[axis];
    }
    if (MAX(length, longest) > INT32_MAX)
        return refuse(vm, "%s: a vector has fewer than 2147483648 (2^31) elements, not %.0f", who,
                      MAX(length, longest));
    *shape = shape_make(rank, lengths);
    return true;
}

bool read_shape_size(Vm *vm, const char *who, Value size, Shape *shape) {
    int64_t axes[SHAPE_MAX_RANK];
    int rank = handle_size(size, axes);
    return check_shape(vm, who, rank, axes, shape);
}

bool read_shape_list(Vm *vm, const char *who, Value list, Shape *shape) {
    int64_t axes[SHAPE_MAX_RANK];
    int rank = 0;
    for (; value_is_cons(list) && rank < SHAPE_MAX_RANK; list = list_tail(list))
        axes[rank++] = as_int(list_head(list));
    if (rank == 0 || value_is_cons(list))
        return refuse(vm, "%s: a shape has 1 to %d axes", who, SHAPE_MAX_RANK);
    return check_shape(vm, who, rank, axes, shape);
}
