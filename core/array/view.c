/* Deriving one view from another, and comparing two. */
#include "core/array/view.h"

#include <stdlib.h>

static bool strides_are_row_major(const Vector *view) {
    int32_t expected = 1;
    for (int axis = view->shape.rank - 1; axis >= 0; axis--) {
        if (view->shape.axes[axis] > 1 && view->strides[axis] != expected)
            return false;
        expected *= view->shape.axes[axis];
    }
    return true;
}

static void set_row_major_strides(Vector *view) {
    int32_t stride = view->shape.length > 0;
    for (int axis = SHAPE_MAX_RANK - 1; axis >= 0; axis--) {
        view->strides[axis] = stride;
        stride *= view->shape.axes[axis];
    }
}

static uint32_t strided_form(const Vector *view) {
    uint32_t form = view->shape.rank;
    for (int axis = 0; axis < SHAPE_MAX_RANK; axis++) {
        bool is_constant = axis < view->shape.rank && view_stride_is_constant(view->strides[axis]);
        form = form << 2 | (is_constant ? view->strides[axis] + 2 : 0);
    }
    return form << 2 | VIEW_STRIDED;
}

Vector view_settle(Vector view) {
    view.shape = shape_make(view.shape.rank, view.shape.axes);
    if (view.shape.length == 0)
        view.offset = 0;
    if (view.shape.length == 0 || strides_are_row_major(&view)) {
        view.form = view.layout = VIEW_CONTIGUOUS;
        set_row_major_strides(&view);
    } else {
        view.layout = VIEW_STRIDED;
        view.form = strided_form(&view);
    }
    return view;
}

Vector view_whole(const Kind *kind, struct Storage *storage, Shape shape) {
    return view_reshape(&(Vector){.kind = kind, .storage = storage, .layout = VIEW_WHOLE, .form = VIEW_WHOLE}, shape);
}

Vector view_reshape(const Vector *view, Shape shape) {
    Vector result = *view;
    result.shape = shape_make(shape.rank, shape.axes);
    set_row_major_strides(&result);
    return result;
}

Vector view_slice(const Vector *view, int axis, int32_t start, int32_t count, int64_t step) {
    Vector result = *view;
    result.shape.axes[axis] = count;
    if (count > 0)
        result.offset += start * view->strides[axis];
    if (count > 1) /* otherwise the step is never taken, and may be of any size */
        result.strides[axis] *= (int32_t)step;
    return view_settle(result);
}

Vector view_pick(const Vector *view, int axis, int32_t index) {
    if (view->shape.rank == 1)
        return view_slice(view, 0, index, 1, 1);
    Vector result = *view;
    result.offset += index * view->strides[axis];
    for (result.shape.rank--; axis < result.shape.rank; axis++) {
        result.shape.axes[axis] = view->shape.axes[axis + 1];
        result.strides[axis] = view->strides[axis + 1];
    }
    return view_settle(result);
}

Vector view_transpose(const Vector *view, const int order[SHAPE_MAX_RANK]) {
    Vector result = *view;
    for (int axis = 0; axis < view->shape.rank; axis++) {
        result.shape.axes[axis] = view->shape.axes[order[axis]];
        result.strides[axis] = view->strides[order[axis]];
    }
    return view_settle(result);
}

bool view_can_broadcast(const Vector *view, const Shape *shape) {
    int added = shape->rank - view->shape.rank;
    if (added < 0)
        return false;
    for (int axis = 0; axis < view->shape.rank; axis++)
        if (view->shape.axes[axis] != 1 && view->shape.axes[axis] != shape->axes[added + axis])
            return false;
    return true;
}

Vector view_broadcast(const Vector *view, Shape shape) {
    Vector result = *view;
    result.shape = shape;
    result.is_read_only = true;
    int added = shape.rank - view->shape.rank;
    for (int axis = 0; axis < shape.rank; axis++) {
        bool repeats = axis < added || view->shape.axes[axis - added] == 1;
        result.strides[axis] = repeats ? 0 : view->strides[axis - added];
    }
    return view_settle(result);
}

Vector view_leading_part(const Vector *view, int32_t start, int32_t count) {
    if (view_is_contiguous(view)) {
        Vector flat = view_reshape(view, shape_flat(view->shape.length));
        return count == view->shape.length ? flat : view_slice(&flat, 0, start, count, 1);
    }
    /* Takes whole rows, then whole planes, as long as the range starts at one and holds one. */
    const int32_t *axes = view->shape.axes;
    int axis = view->shape.rank - 1;
    int32_t unit = 1;
    while (axis > 0 && start % (unit * axes[axis]) == 0 && count >= unit * axes[axis])
        unit *= axes[axis--];
    Vector part = *view;
    part.offset += view_distance(view, start);
    part.shape.axes[axis] = MIN(count / unit, axes[axis] - start / unit % axes[axis]);
    while (axis > 0)
        part.shape.axes[--axis] = 1;
    return view_settle(part);
}

ViewSpan view_span(const Vector *view) {
    if (view_is_contiguous(view))
        return (ViewSpan){view->offset, view->offset + view->shape.length};
    ViewSpan span = {view->offset, view->offset + 1};
    for (int axis = 0; axis < view->shape.rank; axis++) {
        int32_t reach = (view->shape.axes[axis] - 1) * view->strides[axis];
        span.first += MIN(reach, 0);
        span.end += MAX(reach, 0);
    }
    return span;
}

ByteRange view_bytes(const Vector *view) {
    ViewSpan span = view_span(view);
    return (ByteRange){(size_t)span.first * view->kind->size, (size_t)span.end * view->kind->size};
}

bool view_spans_meet(const Vector *a, const Vector *b) {
    if (a->storage != b->storage)
        return false;
    ViewSpan of_a = view_span(a), of_b = view_span(b);
    return MAX(of_a.first, of_b.first) < MIN(of_a.end, of_b.end);
}

/* The greatest common divisor of `divisor` and the strides that the view takes. */
static int32_t common_stride(const Vector *view, int32_t divisor) {
    for (int axis = 0; axis < view->shape.rank; axis++) {
        int32_t stride = view->shape.axes[axis] > 1 ? abs(view->strides[axis]) : 0;
        while (stride != 0) {
            int32_t remainder = divisor % stride;
            divisor = stride;
            stride = remainder;
        }
    }
    return divisor;
}

/* The GCD test of dependence analysis. */
bool view_may_overlap(const Vector *a, const Vector *b) {
    if (!view_spans_meet(a, b))
        return false;
    int32_t divisor = common_stride(a, common_stride(b, 0));
    return divisor == 0 || (a->offset - b->offset) % divisor == 0;
}

bool view_same_elements(const Vector *a, const Vector *b) {
    if (a->storage != b->storage || a->offset != b->offset || a->shape.length != b->shape.length)
        return false;
    if (view_is_contiguous(a) && view_is_contiguous(b))
        return true;
    return shape_equal(&a->shape, &b->shape) && memcmp(a->strides, b->strides, a->shape.rank * sizeof(int32_t)) == 0;
}

/* Every view is cut from a row-major whole, so each stride is longer than all the shorter ones reach together. The
 * place, counted from the view's lowest, therefore has one digit for each axis. */
int32_t view_index_of(const Vector *view, int32_t place) {
    int32_t rest = place - view_span(view).first, position[SHAPE_MAX_RANK] = {0};
    if (rest < 0 || view->shape.length == 0)
        return -1;
    for (int32_t above = INT32_MAX;;) {
        int longest = -1;
        for (int axis = 0; axis < view->shape.rank; axis++) {
            int32_t stride = view->shape.axes[axis] > 1 ? abs(view->strides[axis]) : 0;
            if (stride > 0 && stride < above && (longest < 0 || stride > abs(view->strides[longest])))
                longest = axis;
        }
        if (longest < 0)
            break;
        above = abs(view->strides[longest]);
        int32_t last = view->shape.axes[longest] - 1, digit = MIN(rest / above, last);
        rest -= digit * above;
        position[longest] = view->strides[longest] > 0 ? digit : last - digit;
    }
    int32_t index = 0;
    for (int axis = 0; axis < view->shape.rank; axis++)
        index = index * view->shape.axes[axis] + position[axis];
    return rest == 0 ? index : -1;
}
