/* A module loaded on a CUDA device, and the one function of it that is launched. */
#pragma once

#include "backends/cuda/context.h"

/* Foreign code has only the module, the function and the shared bytes. */
typedef struct CudaProgram {
    CuModule *module;
    CuFunction *function;
    int32_t block[3], blocks_at_once;
    size_t scalar_count, vector_count;
    unsigned dynamic_shared_bytes;
    bool uses_status; /* otherwise it can neither fail nor run for long */
    bool gives_receipt;
} CudaProgram;

enum { CUDA_LOG_BYTES = 4096 };

/* The image is PTX or machine code. The log is left empty unless the driver's compiler complains. */
CuResult cuda_module_load(const CudaDriver *driver, CudaProgram *program, const void *image, char log[CUDA_LOG_BYTES]);
/* As cuda_check, with that log as a note. */
bool cuda_check_load(const CudaDriver *driver, CuResult result, const char *log, Diag *diag);

/* The Backend's functions of the same names. */
Program *cuda_compile(Device *device, const IrKernel *ir, Diag *diag);
void cuda_program_destroy(Device *device, Program *handle);
