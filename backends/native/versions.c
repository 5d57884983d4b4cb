/* A small parameter, such as a number of channels, seldom changes. So the first version is compiled for the first
 * launch's values. Other values get general code, and a version of their own once that has run for as long as compiling
 * took. A parameter that keeps changing therefore costs one more compilation, and then at most half of the time. */
#include "backends/native/versions.h"

#include "core/base/clock.h"

#include <stdlib.h>
#include <string.h>

static bool has_many_blocks(const Launch *launch, int lanes, int workers) {
    int64_t gangs = (launch->grid[0] - 1) / lanes + 1;
    return launch->grid[0] * INT64_C(100) >= gangs * lanes * BUSY_LANES_PERCENT &&
           (double)gangs * launch->grid[1] * launch->grid[2] >= workers;
}

static Goal goal_of(const Versions *versions, const Launch *launch, int lanes, int workers) {
    Goal goal = {EFFORT_FULL, has_many_blocks(launch, lanes, workers), versions->shaping};
    for (int i = 0; i < goal.fixed.count; i++) {
        uint32_t value = (uint32_t)launch->scalars[goal.fixed.indices[i]];
        goal.fixed.values[i] = value <= MAX_FIXED_VALUE ? value : 0;
    }
    return goal;
}

static Version *find(const Versions *versions, const Goal *goal) {
    for (size_t i = 0; i < versions->all.count; i++) {
        Version *version = versions->all.items[i];
        bool suits_grid = !version->executable.routine.tiling.depends_on_blocks ||
                          version->goal.has_many_blocks == goal->has_many_blocks;
        if (suits_grid && memcmp(version->goal.fixed.values, goal->fixed.values, sizeof goal->fixed.values) == 0)
            return version;
    }
    return NULL;
}

/* NULL means diag says why. */
static Version *add(Versions *versions, const IrKernel *kernel, Compiler *compiler, const Goal *goal, Diag *diag) {
    double start = monotonic_seconds();
    Version *version = memory_alloc(sizeof *version);
    version->goal = *goal;
    if (!compiler_load(compiler, kernel, *goal, &version->executable, diag)) {
        free(version);
        return NULL;
    }
    LIST_PUSH(NULL, &versions->all, version);
    versions->fixed_count += goal_fixes_params(goal);
    versions->patience = monotonic_seconds() - start;
    return version;
}

bool versions_are_complete(const Versions *versions) {
    return versions->all.count > 0 && versions->shaping.count == 0 &&
           !versions->all.items[0]->executable.routine.tiling.depends_on_blocks;
}

LaunchResult versions_run(Versions *versions, const IrKernel *kernel, Compiler *compiler, Scheduler *scheduler,
                          const Launch *launch, Status *status, Diag *diag) {
    if (versions_are_complete(versions))
        return scheduler_run(scheduler, &versions->all.items[0]->executable.routine, launch, NULL, status, diag);
    if (versions->all.count == 0)
        versions->shaping = ir_find_shaping_params(kernel);
    Goal goal = goal_of(versions, launch, compiler->cpu->lanes, scheduler->size);
    Version *version = find(versions, &goal);
    bool makes_do =
        !version && goal_fixes_params(&goal) && (versions->patience > 0 || versions->fixed_count == MAX_FIXED_VERSIONS);
    if (makes_do) {
        goal.fixed = versions->shaping;
        version = find(versions, &goal);
    }
    if (!version && !(version = add(versions, kernel, compiler, &goal, diag)))
        return LAUNCH_FAILED;
    double start = makes_do ? monotonic_seconds() : 0;
    LaunchResult result = scheduler_run(scheduler, &version->executable.routine, launch, NULL, status, diag);
    if (makes_do)
        versions->patience -= monotonic_seconds() - start;
    return result;
}

void versions_release(Versions *versions) {
    for (size_t i = 0; i < versions->all.count; i++) {
        executable_release(&versions->all.items[i]->executable);
        free(versions->all.items[i]);
    }
    free(versions->all.items);
}
