/* Launching a loaded CUDA function. */
#pragma once

#include "backends/cuda/context.h"

typedef struct CudaProgram {
    CuModule *module;
    CuFunction *function;
    int32_t block[3], blocks_at_once;
    size_t scalar_count, vector_count;
    unsigned dynamic_shared_bytes;
    bool uses_status; /* otherwise it can neither fail nor run for long */
} CudaProgram;

LaunchResult cuda_launch(Device *device, Program *program, const Launch *launch, Status *status, Diag *diag);
