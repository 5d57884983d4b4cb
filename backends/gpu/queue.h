/* Running a grid through a driver's queue: in slices that the driver accepts, and with an eye on the interrupt.
 *
 * A kernel's loops poll the stop flag, but nothing else in it does. So a huge grid is sliced even where the driver
 * would take it whole, and the slices after an interrupt or a fault are never submitted. */
#pragma once

#include "core/runtime/backend.h"

/* The threads in a slice: few enough that at a thousand operations each they end within 0.2 s of an interrupt. */
enum { GPU_SLICE_THREADS = 1 << 28, INTEGRATED_GPU_SLICE_THREADS = 1 << 24, CPU_SLICE_THREADS = 1 << 19 };
/* What every driver takes along an axis. */
enum { GPU_MAX_BLOCKS = 65535 };

/* A box of blocks. The kernel adds `first` to the block ids that the driver gives it. */
typedef struct Slice {
    int32_t first[3], count[3];
} Slice;

typedef enum QueueState { QUEUE_IDLE, QUEUE_BUSY, QUEUE_BROKEN } QueueState;

/* A back end embeds this as the first member of its own state for a launch. */
typedef struct Queue Queue;
struct Queue {
    /* Starts the blocks and does not wait for them. False means diag says why the driver refused. */
    bool (*submit)(Queue *queue, const Slice *slice, Diag *diag);
    /* Does not wait. QUEUE_IDLE comes with the device's status, and QUEUE_BROKEN with a diag. */
    QueueState (*poll)(Queue *queue, Status *status, Diag *diag);
    /* Sets the stop flag under a running kernel. */
    void (*request_stop)(Queue *queue);

    Device *device;
    int32_t max_blocks[3]; /* in one submission */
};

/* The device's status must be zero, and the caller zeroes it again after any result but LAUNCH_DONE. */
LaunchResult queue_run(Queue *queue, const int32_t grid[3], int32_t block_threads, const Interrupt *interrupt,
                       Status *status, Diag *diag);
/* The same in one slice, for foreign code, which reads the driver's own block ids. */
LaunchResult queue_run_whole(Queue *queue, const int32_t grid[3], const Interrupt *interrupt, Diag *diag);

/* Before a lost device is used again, since a call that waits for a kernel that never ends could not be interrupted.
 * Gives it as long to become free as an interrupt does. False means diag says that it did not. */
bool queue_await_recovery(const Device *device, bool (*is_free)(void *context), void *context, Diag *diag);
