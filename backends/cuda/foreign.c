/* Loading a user's own code: CUDA C becomes PTX, and the PTX says what the kernel takes. */
#include "backends/cuda/foreign.h"

#include "backends/cuda/nvrtc.h"
#include "backends/cuda/program.h"
#include "backends/cuda/ptx_entry.h"

static bool load_module(const CudaDriver *driver, CudaProgram *program, const ForeignCode *code, const void *image,
                        Diag *diag) {
    char log[CUDA_LOG_BYTES];
    CuResult result = cuda_module_load(driver, program, image, log);
    if (result != CU_SUCCESS && code->language == FOREIGN_PTX && *log)
        return foreign_refuse_code(code, log, diag);
    return cuda_check_load(driver, result, log, diag);
}

/* A launch cannot size an extern shared array, so that gets all that the block has left. */
static CuResult read_limits(const CudaContext *context, CudaProgram *program, const char *ptx, Signature *signature) {
    const CudaDriver *driver = &context->driver;
    int fixed_bytes = 0;
    CuResult result = driver->function_get(&signature->max_block_threads, CU_FUNCTION_MAX_THREADS, program->function);
    result = result ? result : driver->function_get(&fixed_bytes, CU_FUNCTION_STATIC_SHARED, program->function);
    if (ptx_has_dynamic_shared(ptx))
        program->dynamic_shared_bytes = MAX(MAX_SHARED_BYTES - fixed_bytes, 0);
    for (int axis = 0; axis < 3; axis++) {
        driver->device_attribute(&signature->max_block[axis], CU_ATTRIBUTE_MAX_BLOCK_X + axis, context->device);
        driver->device_attribute(&signature->max_grid[axis], CU_ATTRIBUTE_MAX_GRID_X + axis, context->device);
    }
    return result;
}

static bool load(Arena *scratch, const CudaContext *context, CudaProgram *program, const ForeignCode *code,
                 Signature *signature, Diag *diag) {
    const CudaDriver *driver = &context->driver;
    NvrtcOutput module = {.ptx = code->text, .image = code->text, .entry = code->kernel_name};
    NvrtcTarget target = {.capability = cuda_capability(driver, context->device)};
    driver->version(&target.driver_version);
    if (code->language == FOREIGN_CUDA && !nvrtc_compile(scratch, code, target, &module, diag))
        return false;
    if (!load_module(driver, program, code, module.image, diag) ||
        !ptx_entry_read(code, module.ptx, module.entry, signature, diag))
        return false;
    CuResult result = driver->module_function(&program->function, program->module, module.entry);
    return cuda_check(driver, result ? result : read_limits(context, program, module.ptx, signature), "load the kernel",
                      diag);
}

Program *cuda_load_foreign(Device *device, const ForeignCode *code, Signature *signature, Diag *diag) {
    CudaProgram *program = memory_alloc(sizeof *program);
    Arena scratch = {0};
    bool is_loaded = load(&scratch, cuda_enter(device), program, code, signature, diag);
    arena_release(&scratch);
    if (is_loaded)
        return program;
    cuda_program_destroy(device, program);
    return NULL;
}
