/* Slicing a grid, and waiting for each slice. */
#include "backends/gpu/queue.h"

#include "core/base/progress.h"

static const double WATCH_SECONDS = 0.005, PATIENCE_SECONDS = 2.0;

static LaunchResult give_up(const Queue *queue, Diag *diag) {
    diag_error(diag, NO_SPAN, "%s is lost: its kernel was still running %g s after the interrupt", queue->device->name,
               PATIENCE_SECONDS);
    return LAUNCH_LOST;
}

/* An interrupt outranks a fault, which may only be the result of loops that ended early. */
static LaunchResult watch(Queue *queue, const Interrupt *interrupt, Status *status, Diag *diag) {
    double deadline = 0;
    for (;;) {
        QueueState state = queue->wait(queue, WATCH_SECONDS, status, diag);
        if (state == QUEUE_BROKEN)
            return LAUNCH_LOST;
        if (state == QUEUE_IDLE)
            return deadline > 0 ? LAUNCH_INTERRUPTED : status->faulted ? LAUNCH_FAULTED : LAUNCH_DONE;
        if (deadline > 0 && monotonic_seconds() > deadline)
            return give_up(queue, diag);
        if (deadline == 0 && atomic_load(interrupt)) {
            queue->request_stop(queue);
            deadline = monotonic_seconds() + PATIENCE_SECONDS;
        }
    }
}

/* Whole rows, then whole planes, as far as they fit. */
static void choose_slice_size(const Queue *queue, const int32_t grid[3], int32_t block_threads, int32_t size[3]) {
    int64_t room = MAX(queue->slice_threads / block_threads, 1);
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = (int32_t)MIN(MIN(grid[axis], queue->max_blocks[axis]), room);
        room /= size[axis];
    }
}

/* Moves `first` on as an odometer does. False after the last slice. */
static bool advance(Slice *slice, const int32_t grid[3]) {
    for (int axis = 0; axis < 3; axis++) {
        slice->first[axis] += slice->count[axis];
        if (slice->first[axis] < grid[axis])
            return true;
        slice->first[axis] = 0;
    }
    return false;
}

LaunchResult queue_run(Queue *queue, const int32_t grid[3], int32_t block_threads, const Interrupt *interrupt,
                       Status *status, Diag *diag) {
    int32_t size[3];
    choose_slice_size(queue, grid, block_threads, size);
    Slice slice = {0};
    for (;;) {
        for (int axis = 0; axis < 3; axis++)
            slice.count[axis] = MIN(size[axis], grid[axis] - slice.first[axis]);
        if (!queue->submit(queue, &slice, diag))
            return LAUNCH_FAILED;
        LaunchResult result = watch(queue, interrupt, status, diag);
        if (result != LAUNCH_DONE || !advance(&slice, grid))
            return result;
        if (atomic_load(interrupt))
            return LAUNCH_INTERRUPTED;
    }
}
