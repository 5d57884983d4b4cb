/* Shapes: the lengths of a vector's axes, in row-major order. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SHAPE_MAX_RANK = 6 };

/* Axes past the rank have length 1. */
typedef struct Shape {
    int rank;
    int32_t axes[SHAPE_MAX_RANK];
    int32_t length; /* their product */
} Shape;

/* Of 1 to SHAPE_MAX_RANK axes, whose product is below 2^31. */
Shape shape_make(int rank, const int32_t *axes);

static inline Shape shape_flat(int32_t length) {
    return shape_make(1, &length);
}

bool shape_equal(const Shape *a, const Shape *b);

/* For messages: "(13, 17)". It is returned by value, so that `shape_text(shape).text` can be an argument. */
typedef struct ShapeText {
    char text[SHAPE_MAX_RANK * sizeof "2147483647, " + sizeof "()"];
} ShapeText;
ShapeText shape_text(const Shape *shape);
