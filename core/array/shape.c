/* Making, comparing and writing shapes. */
#include "core/array/shape.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

Shape shape_make(int rank, const int32_t *axes) {
    Shape shape = {.rank = rank};
    uint32_t length = 1; /* unsigned, since the axes before an empty one may have any product */
    for (int axis = 0; axis < SHAPE_MAX_RANK; axis++) {
        shape.axes[axis] = axis < rank ? axes[axis] : 1;
        length *= (uint32_t)shape.axes[axis];
    }
    shape.length = (int32_t)length;
    return shape;
}

bool shape_equal(const Shape *a, const Shape *b) {
    return a->rank == b->rank && memcmp(a->axes, b->axes, a->rank * sizeof a->axes[0]) == 0;
}

ShapeText shape_text(const Shape *shape) {
    ShapeText out;
    size_t used = 0;
    for (int axis = 0; axis < shape->rank; axis++)
        used += snprintf(out.text + used, sizeof out.text - used, "%s%" PRId32, axis ? ", " : "(", shape->axes[axis]);
    snprintf(out.text + used, sizeof out.text - used, ")");
    return out;
}
