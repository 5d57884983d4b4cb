/* Slicing a grid, and waiting for each slice. */
#include "backends/gpu/queue.h"

#include "core/base/clock.h"

#include <math.h>
#include <time.h>

static const double SPIN_SECONDS = 0.05, LONGEST_NAP_SECONDS = 0.002, PATIENCE_SECONDS = 2.0;

/* The host spins for a GPU's short kernels. Otherwise it naps, for a small part of the time waited so far. */
static void pass_time(const Device *device, double waited) {
    if (!device->is_gpu || waited > SPIN_SECONDS)
        nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * MIN(waited / 64, LONGEST_NAP_SECONDS)) + 1}, NULL);
}

static LaunchResult give_up(const Queue *queue, Diag *diag) {
    diag_error(diag, NO_SPAN, "the kernel was still running on %s %g s after the interrupt", queue->device->name,
               PATIENCE_SECONDS);
    return LAUNCH_LOST;
}

/* An interrupt outranks a fault, which may only be the result of loops that ended early. */
static LaunchResult watch(Queue *queue, double patience, const Interrupt *interrupt, Status *status, Diag *diag) {
    double start = monotonic_seconds(), deadline = 0;
    for (;;) {
        QueueState state = queue->poll(queue, status, diag);
        if (state == QUEUE_BROKEN)
            return LAUNCH_LOST;
        if (state == QUEUE_IDLE)
            return deadline > 0 ? LAUNCH_INTERRUPTED : status->faulted ? LAUNCH_FAULTED : LAUNCH_DONE;
        double now = monotonic_seconds();
        if (deadline > 0 && now > deadline)
            return give_up(queue, diag);
        if (deadline == 0 && atomic_load(interrupt)) {
            queue->request_stop(queue);
            deadline = now + patience;
        }
        pass_time(queue->device, now - start);
    }
}

static LaunchResult run_slice(Queue *queue, const Slice *slice, double patience, const Interrupt *interrupt,
                              Status *status, Diag *diag) {
    return queue->submit(queue, slice, diag) ? watch(queue, patience, interrupt, status, diag) : LAUNCH_FAILED;
}

LaunchResult queue_run_whole(Queue *queue, const int32_t grid[3], const Interrupt *interrupt, Diag *diag) {
    return run_slice(queue, &(Slice){.count = {grid[0], grid[1], grid[2]}}, PATIENCE_SECONDS, interrupt, &(Status){0},
                     diag);
}

static int64_t slice_threads(const Device *device) {
    if (!device->is_gpu)
        return CPU_SLICE_THREADS;
    return device->is_integrated ? INTEGRATED_GPU_SLICE_THREADS : GPU_SLICE_THREADS;
}

/* Whole rows, then whole planes, as far as they fit. */
static void choose_slice_size(const Queue *queue, const int32_t grid[3], int32_t block_threads, int32_t size[3]) {
    int64_t room = slice_threads(queue->device) / block_threads;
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
    /* On the CPU our kernels always see the stop flag, so a driver that is slow to stop is still compiling. */
    double patience = queue->device->is_gpu ? PATIENCE_SECONDS : INFINITY;
    int32_t size[3];
    choose_slice_size(queue, grid, block_threads, size);
    Slice slice = {0};
    for (;;) {
        for (int axis = 0; axis < 3; axis++)
            slice.count[axis] = MIN(size[axis], grid[axis] - slice.first[axis]);
        LaunchResult result = run_slice(queue, &slice, patience, interrupt, status, diag);
        if (result != LAUNCH_DONE || !advance(&slice, grid))
            return result;
        if (atomic_load(interrupt))
            return LAUNCH_INTERRUPTED;
    }
}

bool queue_await_recovery(const Device *device, bool (*is_free)(void *context), void *context, Diag *diag) {
    for (double start = monotonic_seconds(); !is_free(context); pass_time(device, PATIENCE_SECONDS)) {
        if (monotonic_seconds() - start > PATIENCE_SECONDS) {
            diag_error(diag, NO_SPAN, "%s is still running the kernel that it was lost to", device->name);
            diag_hint(diag, "its driver cannot end a kernel: use another device, or restart isarek");
            return false;
        }
    }
    return true;
}
