/* The workers that run compiled kernels: a pool of threads, and a workspace for each. */
#pragma once

#include "backends/native/compiler.h"
#include "backends/native/pool.h"

typedef struct Crew {
    Pool *pool;
    int size;
    char *workspaces;
    size_t workspace_bytes; /* for all of them */
} Crew;

void crew_open(Crew *crew, int size);
void crew_close(Crew *crew);
/* As a back end's launch. `fuel` is for a draft alone, which runs on the caller's thread and leaves there what it did
 * not use. */
LaunchResult crew_run(Crew *crew, const Executable *executable, const Launch *launch, uint32_t *fuel, Status *status,
                      Diag *diag);
