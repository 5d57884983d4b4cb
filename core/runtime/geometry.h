/* From the sizes that a user wrote to a grid of blocks. */
#pragma once

#include "core/array/shape.h"
#include "core/runtime/backend.h"

/* One of ~grid, ~block and ~threads. Axes that were not written are 1. */
typedef struct LaunchSize {
    bool is_given;
    int rank; /* as it was written, which may be more than a launch can have */
    int64_t axes[SHAPE_MAX_RANK];
} LaunchSize;

typedef struct LaunchSizes {
    LaunchSize grid, block, threads;
} LaunchSizes;

typedef struct Geometry {
    int32_t grid[3], block[3];
    bool is_exact; /* ~threads was given, and the last blocks may have threads that must stay idle */
    int32_t threads[3];
} Geometry;

/* False means diag says which size is refused. */
bool geometry_plan(const Device *device, const LaunchSizes *sizes, Geometry *geometry, Diag *diag);

static inline bool geometry_is_empty(const Geometry *geometry) {
    return geometry->grid[0] == 0 || geometry->grid[1] == 0 || geometry->grid[2] == 0;
}
