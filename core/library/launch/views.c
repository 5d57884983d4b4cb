/* The functions of Vector that give views, and those that join and copy them. All their checks are here. */
#include "core/library/arguments.h"
#include "core/library/library.h"
#include "core/runtime/assign.h"

#include <inttypes.h>

static Value reshape(Vm *vm, const Value *args) {
    const Vector *vector = handle_vector(args[0]);
    Shape wanted;
    if (!read_shape_list(vm, "Vector.reshape", args[1], &wanted))
        return VALUE_RAISED;
    if (wanted.length != vector->shape.length)
        return vm_fail(vm, "Invalid_argument", "Vector.reshape: the shape has %d elements, but the vector has %d",
                       wanted.length, vector->shape.length);
    if (view_is_contiguous(vector))
        return handle_of_view(vm, view_reshape(vector, wanted));
    if (shape_equal(&wanted, &vector->shape))
        return args[0];
    return vm_fail(vm, "Invalid_argument",
                   "Vector.reshape: this view of shape %s is not contiguous, so it cannot have the shape %s; reshape a "
                   "Vector.copy of it",
                   shape_text(&vector->shape).text, shape_text(&wanted).text);
}

static bool check_axis(Vm *vm, const char *who, const Shape *shape, int64_t axis) {
    return (axis >= 0 && axis < shape->rank) ||
           refuse(vm, "%s: the shape %s has no axis %" PRId64 "; its axes count from 0", who, shape_text(shape).text,
                  axis);
}

static int64_t optional_int(Value option, int64_t otherwise) {
    return value_is_some(option) ? as_int(option_value(option)) : otherwise;
}

/* An empty slice may start just past the end that it moves away from. */
static bool slice_fits(int64_t start, int64_t count, int64_t step, int32_t length) {
    if (count == 0)
        return start >= (step < 0 ? -1 : 0) && start <= length;
    __int128 last = start + (__int128)(count - 1) * step;
    return count > 0 && start >= 0 && start < length && last >= 0 && last < length;
}

static Value slice(Vm *vm, const Value *args) {
    const Vector *vector = handle_vector(args[2]);
    int64_t axis = optional_int(args[0], 0), step = optional_int(args[1], 1);
    int64_t start = as_int(args[3]), count = as_int(args[4]);
    if (!check_axis(vm, "Vector.slice", &vector->shape, axis))
        return VALUE_RAISED;
    if (step == 0)
        return vm_fail(vm, "Invalid_argument", "Vector.slice: ~step cannot be 0; Vector.broadcast repeats elements");
    if (!slice_fits(start, count, step, vector->shape.axes[axis]))
        return vm_fail(vm, "Invalid_argument",
                       "Vector.slice: %" PRId64 " element%s from index %" PRId64 " in steps of %" PRId64
                       " %s out of bounds for axis %" PRId64 " of the shape %s",
                       count, count == 1 ? "" : "s", start, step, count == 1 ? "is" : "are", axis,
                       shape_text(&vector->shape).text);
    return handle_of_view(vm, view_slice(vector, (int)axis, (int32_t)start, (int32_t)count, step));
}

static Value pick(Vm *vm, const Value *args) {
    const Vector *vector = handle_vector(args[1]);
    int64_t axis = optional_int(args[0], 0), index = as_int(args[2]);
    if (!check_axis(vm, "Vector.pick", &vector->shape, axis))
        return VALUE_RAISED;
    if (index < 0 || index >= vector->shape.axes[axis])
        return vm_fail(vm, "Invalid_argument",
                       "Vector.pick: index %" PRId64 " is out of bounds for axis %" PRId64 " of the shape %s", index,
                       axis, shape_text(&vector->shape).text);
    return handle_of_view(vm, view_pick(vector, (int)axis, (int32_t)index));
}

static bool read_axis_order(Vm *vm, const Shape *shape, Value list, int order[SHAPE_MAX_RANK]) {
    bool is_named[SHAPE_MAX_RANK] = {false};
    int count = 0;
    for (; value_is_cons(list); list = list_tail(list)) {
        int64_t axis = as_int(list_head(list));
        if (!check_axis(vm, "Vector.transpose", shape, axis))
            return false;
        if (is_named[axis])
            return refuse(vm, "Vector.transpose: ~axes names axis %" PRId64 " of the shape %s twice", axis,
                          shape_text(shape).text);
        is_named[axis] = true;
        order[count++] = (int)axis;
    }
    return count == shape->rank || refuse(vm, "Vector.transpose: ~axes names %d of the %d axes of the shape %s", count,
                                          shape->rank, shape_text(shape).text);
}

static Value transpose(Vm *vm, const Value *args) {
    const Vector *vector = handle_vector(args[1]);
    int order[SHAPE_MAX_RANK] = {0};
    for (int axis = 0; axis < vector->shape.rank; axis++)
        order[axis] = vector->shape.rank - 1 - axis;
    if (value_is_some(args[0]) && !read_axis_order(vm, &vector->shape, option_value(args[0]), order))
        return VALUE_RAISED;
    return handle_of_view(vm, view_transpose(vector, order));
}

static Value broadcast(Vm *vm, const Value *args) {
    const Vector *vector = handle_vector(args[0]);
    Shape wanted;
    if (!read_shape_list(vm, "Vector.broadcast", args[1], &wanted))
        return VALUE_RAISED;
    if (!view_can_broadcast(vector, &wanted))
        return vm_fail(vm, "Invalid_argument",
                       "Vector.broadcast: the shape %s cannot become %s; counting from the last, each of its axes must "
                       "have length 1 or the length asked for",
                       shape_text(&vector->shape).text, shape_text(&wanted).text);
    return handle_of_view(vm, view_broadcast(vector, wanted));
}

static Value assign(Vm *vm, const Value *args) {
    const Vector *target = handle_vector(args[0]), *source = handle_vector(args[1]);
    if (!handle_check_writable(vm, "Vector.assign", target))
        return VALUE_RAISED;
    if (!shape_equal(&target->shape, &source->shape))
        return vm_fail(vm, "Invalid_argument", "Vector.assign: the target has the shape %s, but the source has %s%s",
                       shape_text(&target->shape).text, shape_text(&source->shape).text,
                       view_can_broadcast(source, &target->shape) ? "; Vector.broadcast repeats it to fit" : "");
    Diag diag = {.title = "Failure"};
    return vector_assign(target, source, &diag) ? VALUE_UNIT : vm_fail_with(vm, "Failure", &diag);
}

/* The shape of the vectors end to end along the axis. */
static bool join_shapes(Vm *vm, Value vectors, int axis, Shape *joined) {
    const Vector *first = handle_vector(list_head(vectors));
    int64_t axes[SHAPE_MAX_RANK];
    for (int other = 0; other < SHAPE_MAX_RANK; other++)
        axes[other] = other == axis ? 0 : first->shape.axes[other];
    for (size_t number = 1; value_is_cons(vectors); vectors = list_tail(vectors), number++) {
        const Vector *vector = handle_vector(list_head(vectors));
        Shape across = vector->shape;
        across.axes[axis] = first->shape.axes[axis];
        if (!shape_equal(&across, &first->shape))
            return refuse(vm,
                          "Vector.concat: vector 1 has the shape %s and vector %zu has %s, but they may differ only "
                          "along axis %d",
                          shape_text(&first->shape).text, number, shape_text(&vector->shape).text, axis);
        if (vector->kind != first->kind)
            return refuse(vm, "Vector.concat: vector 1 holds %s, but vector %zu holds %s; Parallel.map_to converts",
                          first->kind->name, number, vector->kind->name);
        axes[axis] += vector->shape.axes[axis];
    }
    return check_shape(vm, "Vector.concat", first->shape.rank, axes, joined);
}

static Value concat(Vm *vm, const Value *args) {
    if (!value_is_cons(args[1]))
        return vm_fail(vm, "Invalid_argument", "Vector.concat: the list is empty, so the result has no kind");
    const Vector *first = handle_vector(list_head(args[1]));
    int64_t axis = optional_int(args[0], 0);
    Shape joined;
    if (!check_axis(vm, "Vector.concat", &first->shape, axis) || !join_shapes(vm, args[1], (int)axis, &joined))
        return VALUE_RAISED;
    Value result = handle_new_vector(vm, first->kind, joined);
    if (result == VALUE_RAISED)
        return result;
    const Vector *whole = handle_vector(vm_root(vm, result));
    vector_forgo_zeros(whole);
    int32_t start = 0;
    for (Value rest = args[1]; value_is_cons(rest); rest = list_tail(rest)) {
        const Vector *source = handle_vector(list_head(rest));
        Vector target = view_slice(whole, (int)axis, start, source->shape.axes[axis], 1);
        Diag diag = {.title = "Failure"};
        if (*vm_interrupt(vm) || !vector_assign(&target, source, &diag))
            return vm_fail_with(vm, "Failure", &diag);
        start += source->shape.axes[axis];
    }
    return result;
}

static Value is_contiguous(Vm *vm, const Value *args) {
    (void)vm;
    return value_bool(view_is_contiguous(handle_vector(args[0])));
}

static Value stride(Vm *vm, const Value *args) {
    const Vector *vector = handle_vector(args[0]);
    int64_t axis = as_int(args[1]);
    return check_axis(vm, "Vector.stride", &vector->shape, axis) ? value_int(vector->strides[axis]) : VALUE_RAISED;
}

static Value may_overlap(Vm *vm, const Value *args) {
    (void)vm;
    return value_bool(view_may_overlap(handle_vector(args[0]), handle_vector(args[1])));
}

static Value same_elements(Vm *vm, const Value *args) {
    (void)vm;
    return value_bool(view_same_elements(handle_vector(args[0]), handle_vector(args[1])));
}

static Value check_writable(Vm *vm, const Value *args) {
    return handle_check_writable(vm, as_string(args[0]), handle_vector(args[1])) ? VALUE_UNIT : VALUE_RAISED;
}

static const Builtin builtins[] = {
    {"Vector.reshape", "'a vector -> int list -> 'a vector",
     "A view of a contiguous vector's elements in another row-major shape, of one to six axes.", .call = reshape},
    {"Vector.slice", "?axis:int -> ?step:int -> 'a vector -> int -> int -> 'a vector",
     "slice v start count is a view of count places along the axis (0 unless given): start, start + step, and so on. "
     "The step is 1 unless given, and may be negative.",
     .call = slice},
    {"Vector.pick", "?axis:int -> 'a vector -> int -> 'a vector",
     "A view of one place along the axis (0 unless given), without that axis: a row, a column or a plane.",
     .call = pick},
    {"Vector.transpose", "?axes:int list -> 'a vector -> 'a vector",
     "A view with the axes reversed; or, with ~axes, in that order.", .call = transpose},
    {"Vector.broadcast", "'a vector -> int list -> 'a vector",
     "A view of that shape, which repeats the elements along new first axes and along axes of length 1. It cannot be "
     "written.",
     .call = broadcast},
    {"Vector.assign", "'a vector -> 'a vector -> unit",
     "assign target source copies between two vectors of one shape. The two may overlap.", .call = assign},
    {"Vector.concat", "?axis:int -> 'a vector list -> 'a vector",
     "A new vector that holds the vectors end to end along the axis (0 unless given).", .call = concat},
    {"Vector.is_contiguous", "'a vector -> bool",
     "Whether the elements lie one after another in row-major order, as those of a new vector do.",
     .call = is_contiguous},
    {"Vector.stride", "'a vector -> int -> int", "How many elements of the storage one step along an axis moves.",
     .call = stride, .is_private = true},
    {"Vector.may_overlap", "'a vector -> 'b vector -> bool", "False only if no element is in both.",
     .call = may_overlap, .is_private = true},
    {"Vector.same_elements", "'a vector -> 'b vector -> bool", "Whether each flat index is the same element in both.",
     .call = same_elements, .is_private = true},
    {"Vector.check_writable", "string -> 'a vector -> unit", "Refuses a broadcast, in the name of that function.",
     .call = check_writable, .is_private = true},
};

const LibraryModule views_module = {"Vector", LIBRARY_BUILTINS(builtins)};
