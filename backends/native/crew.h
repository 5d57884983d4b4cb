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
/* As a back end's launch. */
LaunchResult crew_run(Crew *crew, const Executable *executable, const Launch *launch, Status *status, Diag *diag);
