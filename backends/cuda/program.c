/* From IR to a loaded module, and unloading it. */
#include "backends/cuda/program.h"

#include "backends/cuda/emit.h"
#include "backends/cuda/ptx.h"
#include "core/base/isolate.h"
#include "core/runtime/jobs.h"

#include <stdlib.h>
#include <string.h>

CuResult cuda_module_load(const CudaDriver *driver, CudaProgram *program, const void *image, char log[CUDA_LOG_BYTES]) {
    int options[] = {CU_JIT_ERROR_LOG, CU_JIT_ERROR_LOG_SIZE};
    void *values[] = {log, (void *)CUDA_LOG_BYTES};
    *log = '\0';
    return driver->module_load(&program->module, image, COUNT_OF(options), options, values);
}

bool cuda_check_load(const CudaDriver *driver, CuResult result, const char *log, Diag *diag) {
    if (!cuda_check(driver, result, "load the kernel", diag) && *log)
        diag_note(diag, "%s", log);
    return result == CU_SUCCESS;
}

static bool load(const CudaDriver *driver, CudaProgram *program, const char *ptx, const char *entry, Diag *diag) {
    char log[CUDA_LOG_BYTES];
    CuResult result = cuda_module_load(driver, program, ptx, log);
    result = result ? result : driver->module_function(&program->function, program->module, entry);
    if (result == CU_SUCCESS && program->dynamic_shared_bytes)
        result = driver->function_set(program->function, CU_FUNCTION_MAX_DYNAMIC_SHARED, program->dynamic_shared_bytes);
    return cuda_check_load(driver, result, log, diag);
}

typedef struct PtxRequest {
    LLVMTargetMachineRef machine;
    const IrKernel *ir;
} PtxRequest;

/* Appends the PTX, a NUL, and the name of its function. */
static bool make_ptx(void *context, Buffer *out, Diag *diag) {
    const PtxRequest *request = context;
    Buffer entry = {0};
    bool is_made = ptx_compile(request->machine, request->ir, &entry, out, diag);
    buffer_putc(out, '\0');
    buffer_puts(out, buffer_text(&entry));
    buffer_release(&entry);
    return is_made;
}

static bool translate(PtxRequest request, Buffer *out, Diag *diag) {
    if (request.ir->node_count > SMALL_KERNEL_NODES)
        return isolate(make_ptx, &request, job_current_interrupt(), out, diag) == ISOLATION_DONE;
    /* This also keeps the machine from the thread of a compilation that was abandoned. */
    isolation_hold_off();
    bool is_made = make_ptx(&request, out, diag);
    isolation_allow();
    return is_made;
}

Program *cuda_compile(Device *device, const IrKernel *ir, Diag *diag) {
    CudaContext *context = cuda_enter(device);
    CudaProgram *program = memory_alloc(sizeof *program);
    *program = (CudaProgram){.block = {ir->block[0], ir->block[1], ir->block[2]},
                             .blocks_at_once = ir->blocks_at_once,
                             .scalar_count = ir->params.count,
                             .vector_count = ir->vector_count,
                             .dynamic_shared_bytes = cuda_dynamic_shared_bytes(ir),
                             .uses_status = ir_uses_status(ir),
                             .gives_receipt = cuda_gives_receipt(ir)};
    Buffer ptx = {0};
    if (!translate((PtxRequest){context->machine, ir}, &ptx, diag) ||
        !load(&context->driver, program, ptx.data, ptx.data + strlen(ptx.data) + 1, diag)) {
        cuda_program_destroy(device, program);
        program = NULL;
    }
    buffer_release(&ptx);
    return program;
}

void cuda_program_destroy(Device *device, Program *handle) {
    CudaProgram *program = handle;
    /* One that never ran need not wait for the stream, which a compiler's thread must leave alone. */
    CudaContext *context = job_current_interrupt() ? cuda_enter(device) : cuda_settle(device);
    if (context && program->module)
        context->driver.module_unload(program->module);
    free(program);
}
