/* A vector is a view of some storage: its element (i, j, ...) is at offset + i * strides[0] + j * strides[1] + ...
 *
 * This is only the arithmetic of views, which are plain values. Who owns the storage, and where its bytes are, is the
 * runtime's business. Callers check their arguments first: every place in a view is inside its storage. */
#pragma once

#include "core/array/kind.h"
#include "core/array/shape.h"

typedef enum ViewLayout {
    VIEW_WHOLE,      /* all the storage, in order: a new vector, or one reshaped */
    VIEW_CONTIGUOUS, /* consecutive elements in order, from any offset */
    VIEW_STRIDED,
} ViewLayout;

typedef struct Vector {
    const Kind *kind;
    struct Storage *storage;
    Shape shape;
    int32_t offset, strides[SHAPE_MAX_RANK]; /* in elements; all 0 in an empty view */
    ViewLayout layout;
    /* What a kernel is compiled for: the layout and, if that is strided, the rank and the strides that are constants.
     */
    uint32_t form;
    bool is_read_only; /* a broadcast, or a view of one */
} Vector;

Vector view_whole(const Kind *kind, struct Storage *storage, Shape shape);
/* Works out the rest of a view from its rank, axes, offset and strides. The result is never VIEW_WHOLE, even if it
 * happens to cover its storage, so that all the slices of a vector share one compiled kernel. */
Vector view_settle(Vector view);
/* Of a contiguous view, to a shape of the same length. */
Vector view_reshape(const Vector *view, Shape shape);
/* `count` places along an axis: start, start + step and so on. */
Vector view_slice(const Vector *view, int axis, int32_t start, int32_t count, int64_t step);
/* One place along an axis, and that axis removed; the only axis is kept, with length 1. */
Vector view_pick(const Vector *view, int axis, int32_t index);
/* Axis i of the result is axis order[i] of the view. */
Vector view_transpose(const Vector *view, const int order[SHAPE_MAX_RANK]);
/* NumPy's rule: with their last axes lined up, each of the view's is 1 or as long as the shape's. */
bool view_can_broadcast(const Vector *view, const Shape *shape);
Vector view_broadcast(const Vector *view, Shape shape);
/* As many of the `count` elements from the flat index `start` on as make a view, which is at least one. A contiguous
 * view gives them all, and any other needs at most two calls for each axis. */
Vector view_leading_part(const Vector *view, int32_t start, int32_t count);

/* The places in the storage from a view's lowest to just past its highest. */
typedef struct ViewSpan {
    int32_t first, end;
} ViewSpan;
ViewSpan view_span(const Vector *view);
/* The same in bytes. */
typedef struct ByteRange {
    size_t first, end;
} ByteRange;
ByteRange view_bytes(const Vector *view);
/* Whether the two have one storage, and spans that meet. */
bool view_spans_meet(const Vector *a, const Vector *b);
/* False only if no element is in both. It tells interleaved views apart, but not every other pair. */
bool view_may_overlap(const Vector *a, const Vector *b);
/* Whether each flat index is the same element in both. */
bool view_same_elements(const Vector *a, const Vector *b);

static inline bool view_is_contiguous(const Vector *view) {
    return view->layout != VIEW_STRIDED;
}
/* Kernels get these strides as constants, which is what lets them see that neighbouring threads have neighbouring
 * elements, or the same one. */
static inline bool view_stride_is_constant(int32_t stride) {
    return stride >= -1 && stride <= 1;
}
/* In bytes, as if it were contiguous. */
static inline size_t vector_size(const Vector *view) {
    return (size_t)view->shape.length * view->kind->size;
}

/* How many elements past the first one, in the storage, a flat index is. */
static inline int32_t view_distance(const Vector *view, int32_t index) {
    if (view_is_contiguous(view))
        return index;
    int32_t distance = 0;
    for (int axis = view->shape.rank - 1; axis > 0; axis--) {
        distance += index % view->shape.axes[axis] * view->strides[axis];
        index /= view->shape.axes[axis];
    }
    return distance + index * view->strides[0];
}
/* The other way, for a message: the first flat index whose element has that place in the storage, or -1. */
int32_t view_index_of(const Vector *view, int32_t place);
