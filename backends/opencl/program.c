/* Building a kernel's OpenCL C. */
#include "backends/gpu/limits.h"
#include "backends/opencl/state.h"
#include "backends/source/source.h"

#include <stdlib.h>

static bool may_skip_barrier(const IrBlock *block, bool is_conditional) {
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        bool is_inside = is_conditional || node->op == IR_IF || node->op == IR_WHILE;
        if ((node->op == IR_BARRIER && is_conditional) || may_skip_barrier(&node->body, is_inside) ||
            may_skip_barrier(&node->other, is_inside))
            return true;
    }
    return false;
}

static void append_options(const Device *device, const IrKernel *ir, Buffer *options) {
    const OpenclContext *context = device->state;
    cl_device_fp_config floats = 0;
    cl.GetDeviceInfo(context->id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof floats, &floats, NULL);
    buffer_puts(options, "-w");
    if (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
        buffer_puts(options, " -cl-fp32-correctly-rounded-divide-sqrt");
    if (ir->has_fences && !device->lacks_device_fence)
        buffer_printf(options, " %s", opencl_device_fence_option(context->id));
    if (device->target.quirks.miscompiles_conditional_barriers && may_skip_barrier(&ir->body, false))
        buffer_puts(options, " -cl-opt-disable");
}

static void append_build_log(const OpenclContext *context, cl_program program, Buffer *out) {
    size_t size = 0;
    cl.GetProgramBuildInfo(program, context->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = memory_alloc(size + 1);
    cl.GetProgramBuildInfo(program, context->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    buffer_puts(out, log);
    free(log);
}

cl_int opencl_build(const OpenclContext *context, OpenclProgram *program, const char *text, const char *options,
                    const char *entry, Buffer *log) {
    cl_int result = CL_SUCCESS;
    program->handle = cl.CreateProgramWithSource(context->handle, 1, &text, NULL, &result);
    if (result == CL_SUCCESS)
        result = cl.BuildProgram(program->handle, 1, &context->id, options, NULL, NULL);
    if (result == CL_SUCCESS)
        program->kernel = cl.CreateKernel(program->handle, entry, &result);
    if (result != CL_SUCCESS && program->handle)
        append_build_log(context, program->handle, log);
    return result;
}

static bool build(const Device *device, OpenclProgram *program, const IrKernel *ir, Diag *diag) {
    Buffer entry = {0}, text = {0}, options = {0}, log = {0};
    SourceOptions source = {.quirks = device->target.quirks};
    source_print(&opencl_dialect, &source, ir, &entry, &text);
    program->uses_status = ir_uses_status(ir) || source_has_loop_sentinel(&source, ir);
    append_options(device, ir, &options);
    cl_int result = opencl_build(device->state, program, text.data, options.data, entry.data, &log);
    if (!opencl_check(result, "build the kernel", diag) && log.length > 0)
        diag_note(diag, "%s", log.data);
    buffer_release(&entry);
    buffer_release(&text);
    buffer_release(&options);
    buffer_release(&log);
    return result == CL_SUCCESS;
}

Program *opencl_compile(Device *device, const IrKernel *ir, Diag *diag) {
    if (!gpu_check_shared_memory(device, ir, diag))
        return NULL;
    OpenclProgram *program = memory_alloc(sizeof *program + ir->params.count);
    *program = (OpenclProgram){.block = {ir->block[0], ir->block[1], ir->block[2]},
                               .scalar_count = ir->params.count,
                               .vector_count = ir->vector_count};
    for (size_t i = 0; i < ir->params.count; i++)
        program->scalar_sizes[i] = ir_type_size(ir->params.items[i].type);
    if (build(device, program, ir, diag))
        return program;
    opencl_program_destroy(device, program);
    return NULL;
}

void opencl_program_destroy(Device *device, Program *handle) {
    OpenclProgram *program = handle;
    bool is_hung = ((OpenclContext *)device->state)->is_hung;
    if (program->kernel && !is_hung)
        cl.ReleaseKernel(program->kernel);
    if (program->handle && !is_hung)
        cl.ReleaseProgram(program->handle);
    free(program);
}
