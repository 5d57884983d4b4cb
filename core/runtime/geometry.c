/* Checking a launch's sizes, and choosing the block for ~threads. */
#include "core/runtime/geometry.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#define AXIS_LIMIT (INT64_C(1) << 31)

static const char axis_names[] = "xyz";

static bool check_labels(const LaunchSizes *sizes, Diag *diag) {
    if (sizes->grid.is_given && sizes->threads.is_given)
        diag_error(diag, NO_SPAN, "a launch takes ~grid or ~threads, not both");
    else if (!sizes->grid.is_given && !sizes->threads.is_given)
        diag_error(diag, NO_SPAN, "this launch does not say how many threads to run");
    else if (sizes->grid.is_given && !sizes->block.is_given)
        diag_error(diag, NO_SPAN, "~grid counts blocks, so it needs ~block to say how many threads each one has");
    else
        return true;
    diag_hint(diag, "write ~threads:n for exactly n threads, or ~grid:g ~block:b for g blocks of b threads");
    return false;
}

static bool check_rank(const char *label, const LaunchSize *size, Diag *diag) {
    if (size->rank <= 3)
        return true;
    diag_error(diag, NO_SPAN, "a launch has at most 3 axes, but ~%s has %d", label, size->rank);
    diag_hint(diag, "give it one thread for each element, and use the flat index: ~threads:(Vector.length v)");
    return false;
}

static bool take_block(const Device *device, const int64_t axes[3], int32_t block[3], Diag *diag) {
    int64_t threads = 1;
    for (int axis = 0; axis < 3; axis++) {
        block[axis] = (int32_t)MAX(0, MIN(axes[axis], MAX_BLOCK_THREADS + 1));
        threads *= block[axis];
    }
    if (threads < 1 || threads > MAX_BLOCK_THREADS)
        return diag_error(diag, NO_SPAN,
                          "a block has 1 to %d threads, but ~block asks for %" PRId64 " by %" PRId64 " by %" PRId64,
                          MAX_BLOCK_THREADS, axes[0], axes[1], axes[2]);
    if (threads > device->max_block_threads)
        return diag_error(diag, NO_SPAN, "a block has at most %d threads on %s, but ~block asks for %" PRId64,
                          device->max_block_threads, device->name, threads);
    return true;
}

/* A new block means a new program, so the choice depends only on which axes are in use. Rows are a warp wide, which
 * keeps neighbouring threads on neighbouring elements. */
static void choose_block(const Device *device, const int64_t threads[3], int32_t block[3]) {
    static const int32_t by_axes_in_use[8][3] = {{256, 1, 1}, {256, 1, 1}, {1, 256, 1}, {32, 8, 1},
                                                 {1, 1, 64},  {32, 1, 8},  {1, 32, 8},  {32, 4, 2}};
    int in_use = (threads[0] > 1) | (threads[1] > 1) << 1 | (threads[2] > 1) << 2;
    memcpy(block, by_axes_in_use[in_use], sizeof by_axes_in_use[0]);
    for (int axis = 2; axis >= 0; axis--)
        while (block[axis] > 1 && block[0] * block[1] * block[2] > device->max_block_threads)
            block[axis] /= 2;
}

static bool refuse_axis(int axis, int64_t blocks, int32_t block, Diag *diag) {
    return diag_error(diag, NO_SPAN,
                      "a launch has fewer than %" PRId64 " threads along each axis, but this one has %" PRId64
                      " blocks of %d along %c",
                      AXIS_LIMIT, blocks, block, axis_names[axis]);
}

static bool take_grid(const int64_t grid[3], Geometry *geometry, Diag *diag) {
    for (int axis = 0; axis < 3; axis++) {
        if (grid[axis] < 0)
            return diag_error(diag, NO_SPAN, "~grid cannot be negative, but is %" PRId64 " along %c", grid[axis],
                              axis_names[axis]);
        if (grid[axis] >= AXIS_LIMIT || grid[axis] * geometry->block[axis] >= AXIS_LIMIT)
            return refuse_axis(axis, grid[axis], geometry->block[axis], diag);
        geometry->grid[axis] = (int32_t)grid[axis];
        geometry->threads[axis] = geometry->grid[axis] * geometry->block[axis];
    }
    return true;
}

static bool take_threads(const int64_t threads[3], Geometry *geometry, Diag *diag) {
    for (int axis = 0; axis < 3; axis++) {
        if (threads[axis] < 0 || threads[axis] >= AXIS_LIMIT)
            return diag_error(diag, NO_SPAN,
                              "~threads cannot be negative and must be below %" PRId64 ", but is %" PRId64 " along %c",
                              AXIS_LIMIT, threads[axis], axis_names[axis]);
        int32_t block = geometry->block[axis];
        assert(block > 0);
        int64_t blocks = (threads[axis] + block - 1) / block;
        /* The idle threads' ids must not wrap either. */
        if (blocks * block > AXIS_LIMIT)
            return refuse_axis(axis, blocks, block, diag);
        geometry->grid[axis] = (int32_t)blocks;
        geometry->threads[axis] = (int32_t)threads[axis];
    }
    return true;
}

bool geometry_plan(const Device *device, const LaunchSizes *sizes, Geometry *geometry, Diag *diag) {
    if (!check_labels(sizes, diag) || !check_rank("grid", &sizes->grid, diag) ||
        !check_rank("block", &sizes->block, diag) || !check_rank("threads", &sizes->threads, diag))
        return false;
    if (!sizes->block.is_given)
        choose_block(device, sizes->threads.axes, geometry->block);
    else if (!take_block(device, sizes->block.axes, geometry->block, diag))
        return false;
    geometry->is_exact = sizes->threads.is_given;
    return geometry->is_exact ? take_threads(sizes->threads.axes, geometry, diag)
                              : take_grid(sizes->grid.axes, geometry, diag);
}
