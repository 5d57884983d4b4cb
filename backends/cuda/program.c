/* Loading and unloading modules. */
#include "backends/cuda/program.h"

#include <stdlib.h>

CuResult cuda_module_load(const CudaDriver *driver, CudaProgram *program, const void *image, char log[CUDA_LOG_BYTES]) {
    int options[] = {CU_JIT_ERROR_LOG, CU_JIT_ERROR_LOG_SIZE};
    void *values[] = {log, (void *)CUDA_LOG_BYTES};
    *log = '\0';
    return driver->module_load(&program->module, image, COUNT_OF(options), options, values);
}

void cuda_program_destroy(Device *device, Program *handle) {
    CudaProgram *program = handle;
    CudaContext *context = cuda_settle(device);
    if (context && program->module)
        context->driver.module_unload(program->module);
    free(program);
}
