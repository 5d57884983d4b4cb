/* Jobs: work that cannot poll for an interrupt, such as a driver's compiler, done on a thread of its own.
 *
 * The session's thread waits for the job. On an interrupt it stops waiting, and the job is abandoned: it runs to its
 * end unseen, and is disposed of later. So a job owns all that it writes. Of what it reads, it may borrow a kernel's
 * IR, since the collector frees no kernel while a job is abandoned, and its device, which is not closed until then. */
#pragma once

#include "core/runtime/backend.h"

#include <pthread.h>

/* Up to this size, our passes and LLVM are done with a kernel in about 50 ms and 20 MB, so it needs no precautions. */
enum { SMALL_KERNEL_NODES = 2000 };

/* A kind of job embeds this as its first member, on the heap, and sets the first four fields. */
typedef struct Job Job;
struct Job {
    void (*work)(Job *job);
    /* Frees an abandoned job that has ended, and what it made. The session's thread calls it. */
    void (*dispose)(Job *job);
    Device *device;   /* or NULL */
    bool owns_device; /* it runs a kernel there, so no other call may reach the device until it has ended */

    /* For any part of the work that can poll. Unlike the session's, it stays set when the next cell begins. */
    const Interrupt *interrupt;
    Interrupt stop;
    atomic_bool has_crashed; /* and so will never end: see crashes.h */
    pthread_t thread;
    pthread_mutex_t lock; /* guards is_done */
    pthread_cond_t done;
    bool is_done;
};

/* A runtime's abandoned jobs. Start with the first field. */
typedef struct Jobs {
    const Interrupt *interrupt;
    LIST(Job *) abandoned;
} Jobs;

/* True when the job has ended, and is still the caller's. False if it was abandoned, on an interrupt or a crash, as
 * diag says. */
bool jobs_run(Jobs *jobs, Job *job, Diag *diag);
/* False, as diag says, if a job has crashed on the device, and so may hold its driver's locks for ever. */
bool jobs_check_device(const Jobs *jobs, const Device *device, Diag *diag);
/* Disposes of the abandoned jobs that have ended. */
void jobs_reap(Jobs *jobs);
/* Whether an abandoned job owns the device. */
bool jobs_own_device(const Jobs *jobs, const Device *device);
/* Waits until none does. False means that an interrupt or a crash came first, as diag says. */
bool jobs_await_device(Jobs *jobs, const Device *device, Diag *diag);
/* Waits for all the abandoned jobs that use the device, but for those that have crashed. */
void jobs_leave_device(Jobs *jobs, const Device *device);

/* The `interrupt` of the job that this thread is doing, or NULL. A back end's compile has no other way to it. */
const Interrupt *job_current_interrupt(void);
/* Whether any thread of the process is still doing a job. If so, `exit` would destroy a driver under it. */
bool jobs_are_running(void);
