/* The workers that run compiled kernels: a pool of threads, and a workspace for each. */
#pragma once

#include "backends/native/run/pool.h"
#include "backends/native/run/routine.h"

typedef struct Scheduler {
    Pool *pool;
    int size;
    struct Share *shares; /* one for each worker */
    char *workspaces;
    size_t workspace_bytes; /* for all of them */
} Scheduler;

void scheduler_open(Scheduler *scheduler, int size);
void scheduler_close(Scheduler *scheduler);
/* As a back end's launch. `fuel` is for the baseline tier alone, which runs on the caller's thread and leaves there
 * what it did not use. */
LaunchResult scheduler_run(Scheduler *scheduler, Routine *routine, const Launch *launch, uint32_t *fuel, Status *status,
                           Diag *diag);
