/* A kernel's optimised code, which may come in several versions: for grids of many blocks and of few, and for the
 * values of its small parameters. */
#pragma once

#include "backends/native/compiler.h"
#include "backends/native/run/scheduler.h"

typedef struct Version {
    Goal goal;
    Executable executable;
} Version;

/* {0} has none yet. */
typedef struct Versions {
    LIST(Version *) all;
    IrFixedParams shaping; /* found before the first is compiled */
    int fixed_count;       /* of those that fix a parameter */
    double patience;       /* the seconds that general code must still run in place of such a one, to earn the next */
} Versions;

/* Compiles what the launch lacks. The kernel may be NULL once the versions are complete. */
LaunchResult versions_run(Versions *versions, const IrKernel *kernel, Compiler *compiler, Scheduler *scheduler,
                          const Launch *launch, Status *status, Diag *diag);
/* Whether no launch will ever need another. */
bool versions_are_complete(const Versions *versions);
void versions_release(Versions *versions);
