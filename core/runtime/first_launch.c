/* Running a first launch as a job, and taking the device back from one that was abandoned. */
#include "core/runtime/first_launch.h"

#include "core/runtime/state.h"

#include <stdlib.h>

typedef struct LaunchJob {
    Job job;
    Arena arena;
    Program *program;
    Launch launch;
    LaunchResult result;
    Status status;
    Diag diag;
} LaunchJob;

static void launch_kernel(Job *base) {
    LaunchJob *job = (LaunchJob *)base;
    job->launch.interrupt = base->interrupt;
    Command command = {COMMAND_LAUNCH, job->program, &job->status, .launch = &job->launch};
    job->result = base->device->backend->execute(base->device, &command, &job->diag);
}

static void release(LaunchJob *job) {
    diag_clear(&job->diag);
    arena_release(&job->arena);
    free(job);
}

static void take_device_back(Job *base) {
    LaunchJob *job = (LaunchJob *)base;
    DeviceUse *use = base->device->use;
    use->is_lost = job->result == LAUNCH_LOST;
    while (use->orphans.count > 0) {
        SpareBuffer orphan = use->orphans.items[--use->orphans.count];
        buffer_pool_give(&use->buffers, base->device, orphan.buffer, orphan.size);
    }
    release(job);
}

bool first_launch_run(Runtime *runtime, Device *device, Program *program, const Launch *launch, Status *status,
                      LaunchResult *result, Diag *diag) {
    const IrKernel *ir = launch->ir;
    LaunchJob *job = memory_alloc(sizeof *job);
    *job = (LaunchJob){{launch_kernel, take_device_back, device, .owns_device = true},
                       .program = program,
                       .launch = *launch,
                       .diag.title = diag->title};
    job->launch.views = NULL; /* which an abandoned job would outlive */
    job->launch.scalars =
        arena_copy(&job->arena, launch->scalars, (ir->params.count + ir->has_prints) * sizeof(IrBits));
    job->launch.vectors =
        arena_copy(&job->arena, launch->vectors, (ir->vector_count + ir->has_prints) * sizeof(LaunchVector));
    if (!jobs_run(&runtime->jobs, &job->job, diag))
        return false;
    *result = job->result;
    *status = job->status;
    diag_move(diag, &job->diag);
    release(job);
    return true;
}
