/* OpenCL's side of the shared queue. */
#include "backends/gpu/limits.h"
#include "backends/gpu/queue.h"
#include "backends/opencl/signals.h"
#include "backends/opencl/state.h"

#include <string.h>

typedef struct OpenclQueue {
    Queue queue;
    OpenclContext *context;
    const OpenclProgram *program;
    const int32_t *block;
    cl_event last; /* ends the slice */
} OpenclQueue;

static cl_int set_triple(cl_kernel kernel, size_t first, const int32_t values[3]) {
    cl_int result = CL_SUCCESS;
    for (cl_uint axis = 0; axis < 3 && result == CL_SUCCESS; axis++)
        result = cl.SetKernelArg(kernel, first + axis, sizeof values[axis], &values[axis]);
    return result;
}

/* All but the slice's first block, in the order that source.h gives. */
static cl_int set_arguments(const OpenclContext *context, const OpenclProgram *program, const Launch *launch) {
    cl_int result = CL_SUCCESS;
    cl_uint position = 0;
    for (size_t i = 0; i < program->scalar_count && result == CL_SUCCESS; i++)
        result = cl.SetKernelArg(program->kernel, position++, program->scalar_sizes[i], &launch->scalars[i]);
    for (size_t i = 0; i < program->vector_count && result == CL_SUCCESS; i++)
        result = cl.SetKernelArg(program->kernel, position++, sizeof(cl_mem), &launch->vectors[i].buffer);
    result = result ? result : cl.SetKernelArg(program->kernel, position++, sizeof(cl_mem), &context->status);
    return result ? result : set_triple(program->kernel, position, launch->grid);
}

static void release_event(OpenclQueue *queue) {
    if (queue->last)
        cl.ReleaseEvent(queue->last);
    queue->last = NULL;
}

static bool enqueue(Queue *base, const Slice *slice, Diag *diag) {
    OpenclQueue *queue = (OpenclQueue *)base;
    OpenclContext *context = queue->context;
    const OpenclProgram *program = queue->program;
    size_t local[3], global[3];
    for (int axis = 0; axis < 3; axis++) {
        local[axis] = queue->block[axis];
        global[axis] = local[axis] * slice->count[axis];
    }
    release_event(queue);
    cl_int result = cl.EnqueueNDRangeKernel(context->work, program->kernel, 3, NULL, global, local, 0, NULL,
                                            program->uses_status ? NULL : &queue->last);
    if (!opencl_check_work(base->device, result, "launch the kernel", diag))
        return false;
    if (program->uses_status)
        result = cl.EnqueueReadBuffer(context->work, context->status, CL_FALSE, 0, sizeof context->last_status,
                                      context->last_status, 0, NULL, &queue->last);
    result = result ? result : cl.Flush(context->work);
    /* The kernel may be running, and there is now no way to watch it. */
    base->device->is_broken = context->is_hung = result != CL_SUCCESS;
    return opencl_check(result, "launch the kernel", diag);
}

static bool submit(Queue *base, const Slice *slice, Diag *diag) {
    const OpenclProgram *program = ((OpenclQueue *)base)->program;
    size_t status_position = program->scalar_count + program->vector_count, grid_position = status_position + 1;
    cl_int result = set_triple(program->kernel, grid_position + 3, slice->first);
    return opencl_check(result, "pass the kernel's arguments", diag) && enqueue(base, slice, diag);
}

static QueueState poll_event(Queue *base, Status *status, Diag *diag) {
    OpenclQueue *queue = (OpenclQueue *)base;
    cl_int state = CL_COMPLETE;
    cl_int result = cl.GetEventInfo(queue->last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    queue->context->is_hung = state > CL_COMPLETE;
    if (queue->context->is_hung)
        return QUEUE_BUSY;
    /* Asking for an event's state does not make its results visible; waiting for it does. */
    if (result == CL_SUCCESS && state == CL_COMPLETE)
        result = cl.WaitForEvents(1, &queue->last);
    if (queue->program->uses_status) {
        memcpy(status, queue->context->last_status, sizeof *status);
        status->faulted |= queue->context->last_status[SOURCE_CUT_SHORT_WORD];
    }
    return opencl_check(result ? result : state, "finish the kernel", diag) ? QUEUE_IDLE : QUEUE_BROKEN;
}

/* OpenCL promises neither way. A driver that shares the host's memory sees the store, and one with a copy engine runs
 * the second queue beside the kernel. */
static void request_stop(Queue *base) {
    static const uint32_t stop = 1;
    OpenclContext *context = ((OpenclQueue *)base)->context;
    __atomic_store_n(&context->host_status->stop, stop, __ATOMIC_RELEASE);
    cl.EnqueueWriteBuffer(context->signals, context->status, CL_FALSE, offsetof(Status, stop), sizeof stop, &stop, 0,
                          NULL, NULL);
    cl.Flush(context->signals);
}

static void reset_status(OpenclContext *context) {
    static const int32_t zeros[SOURCE_STATUS_WORDS];
    cl.Finish(context->signals);
    cl.EnqueueWriteBuffer(context->work, context->status, CL_TRUE, 0, sizeof zeros, zeros, 0, NULL, NULL);
    __atomic_store_n(&context->host_status->stop, 0, __ATOMIC_RELEASE);
}

static OpenclQueue make_queue(Device *device, const OpenclProgram *program, const int32_t block[3]) {
    return (OpenclQueue){
        .queue = {.submit = submit,
                  .poll = poll_event,
                  .request_stop = request_stop,
                  .device = device,
                  .max_blocks = {INT32_MAX, GPU_MAX_BLOCKS, GPU_MAX_BLOCKS}},
        .context = device->state,
        .program = program,
        .block = block,
    };
}

static LaunchResult conclude(OpenclQueue *queue, LaunchResult result) {
    release_event(queue);
    if (result != LAUNCH_DONE && result != LAUNCH_LOST && !queue->context->is_hung)
        reset_status(queue->context);
    return result;
}

LaunchResult opencl_launch(Device *device, Program *program, const Launch *launch, Status *status, Diag *diag) {
    OpenclQueue queue = make_queue(device, program, ((OpenclProgram *)program)->block);
    if (!opencl_check(set_arguments(queue.context, program, launch), "pass the kernel's arguments", diag))
        return LAUNCH_FAILED;
    LaunchResult result =
        queue_run(&queue.queue, launch->grid, ir_block_threads(launch->ir), launch->interrupt, status, diag);
    if (result == LAUNCH_FAULTED && queue.context->last_status[SOURCE_CUT_SHORT_WORD])
        result = gpu_report_cut_short(device, launch->ir, diag);
    return conclude(&queue, result);
}

static bool set_foreign_argument(cl_kernel kernel, const ForeignLaunch *launch, cl_uint index, Diag *diag) {
    const ForeignValue *value = &launch->values[index];
    cl_int result = value->is_vector ? cl.SetKernelArg(kernel, index, sizeof(cl_mem), &value->buffer)
                                     : cl.SetKernelArg(kernel, index, value->size, &value->bits);
    return opencl_check(result, "pass the kernel's arguments", diag);
}

LaunchResult opencl_launch_foreign(Device *device, Program *program, const ForeignLaunch *launch, Diag *diag) {
    OpenclQueue queue = make_queue(device, program, launch->block);
    queue.queue.submit = enqueue;
    for (cl_uint i = 0; i < launch->signature->parameters.count; i++)
        if (!set_foreign_argument(queue.program->kernel, launch, i, diag))
            return LAUNCH_FAILED;
    struct sigaction ours = signal_handlers_excuse_division();
    LaunchResult result = queue_run_whole(&queue.queue, launch->grid, launch->interrupt, diag);
    if (!queue.context->is_hung)
        sigaction(SIGFPE, &ours, NULL);
    return conclude(&queue, result);
}
