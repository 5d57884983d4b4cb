/* CUDA's side of the shared queue. A launch that can neither fail nor run for long is not waited for at all. */
#include "backends/cuda/launch.h"

#include "backends/gpu/queue.h"
#include "core/base/clock.h"

/* On an H200, a launch of one block is known to have ended after 6.6 microseconds by its receipt, and after 8.2 by
 * asking the driver. Every block pays an atomic for it, so only small grids are asked for one. */
enum { MOST_BLOCKS_FOR_A_RECEIPT = 128 };
static const double RECEIPT_SECONDS = 15e-6;

typedef struct CudaQueue {
    Queue queue;
    CudaContext *context;
    const CudaProgram *program;
    const Launch *launch;
    const ForeignLaunch *foreign; /* in its place */
    atomic_uint *receipt;         /* while one is expected */
} CudaQueue;

/* With the context's parameters. */
static CuResult start_blocks(const CudaQueue *queue, const int32_t grid[3], const int32_t block[3]) {
    const CudaContext *context = queue->context;
    return context->driver.launch(queue->program->function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                  queue->program->dynamic_shared_bytes, context->work, context->parameters.items, NULL);
}

/* In the order that emit.h gives. */
static CuResult launch_slice(CudaQueue *queue, const Slice *slice) {
    CudaContext *context = queue->context;
    const CudaProgram *program = queue->program;
    const Launch *launch = queue->launch;
    context->parameters.count = 0;
    for (size_t i = 0; i < program->scalar_count; i++)
        LIST_PUSH(NULL, &context->parameters, (void *)&launch->scalars[i]);
    for (size_t i = 0; i < program->vector_count; i++)
        LIST_PUSH(NULL, &context->parameters, (void *)&launch->vectors[i].buffer);
    LIST_PUSH(NULL, &context->parameters, &context->status);
    for (int axis = 0; axis < 3; axis++)
        LIST_PUSH(NULL, &context->parameters, (void *)&launch->grid[axis]);
    for (int axis = 0; axis < 3; axis++)
        LIST_PUSH(NULL, &context->parameters, (void *)&slice->first[axis]);
    uint32_t *alarm = &context->mailbox->alarm;
    LIST_PUSH(NULL, &context->parameters, (void *)&alarm);
    int64_t blocks = (int64_t)slice->count[0] * slice->count[1] * slice->count[2];
    queue->receipt = program->gives_receipt && blocks <= MOST_BLOCKS_FOR_A_RECEIPT ? &context->mailbox->receipt : NULL;
    if (queue->receipt)
        atomic_store(queue->receipt, 0);
    if (program->gives_receipt)
        LIST_PUSH(NULL, &context->parameters, (void *)&queue->receipt);
    return start_blocks(queue, slice->count, program->block);
}

static bool submit(Queue *base, const Slice *slice, Diag *diag) {
    CudaQueue *queue = (CudaQueue *)base;
    CudaContext *context = queue->context;
    CuResult result = launch_slice(queue, slice);
    context->unawaited_work += queue->launch->work;
    return cuda_check_work(base->device, result, "launch the kernel", diag);
}

static bool submit_foreign(Queue *base, const Slice *slice, Diag *diag) {
    CudaQueue *queue = (CudaQueue *)base;
    CudaContext *context = queue->context;
    context->parameters.count = 0;
    for (size_t i = 0; i < queue->foreign->signature->parameters.count; i++) {
        const ForeignValue *value = &queue->foreign->values[i];
        LIST_PUSH(NULL, &context->parameters, value->is_vector ? (void *)&value->buffer : (void *)&value->bits);
    }
    CuResult result = start_blocks(queue, slice->count, queue->foreign->block);
    return cuda_check_work(base->device, result, "launch the kernel", diag);
}

/* Only after the alarm, so that a launch that goes well copies nothing: that would take it from 9 to 13 microseconds.
 */
static CuResult fetch_status(CudaContext *context, Status *status) {
    context->mailbox->alarm = 0;
    CuResult result = context->driver.download(status, context->status, sizeof *status, context->work);
    return result ? result : context->driver.stream_wait(context->work);
}

/* It is waited for only once, and briefly. After that, or after an alarm, the driver is asked as for any launch. */
static bool gets_clean_receipt(CudaQueue *queue) {
    atomic_uint *receipt = queue->receipt;
    queue->receipt = NULL;
    for (double deadline = monotonic_seconds() + RECEIPT_SECONDS; !atomic_load(receipt);)
        if (monotonic_seconds() > deadline)
            return false;
    return !queue->context->mailbox->alarm;
}

/* The work left unawaited is bounded, so that whoever waits for it next need not watch for an interrupt. */
static QueueState poll_stream(Queue *base, Status *status, Diag *diag) {
    CudaQueue *queue = (CudaQueue *)base;
    CudaContext *context = queue->context;
    if (!queue->foreign && !queue->program->uses_status && context->unawaited_work < base->device->brief_work)
        return QUEUE_IDLE;
    if (queue->receipt && gets_clean_receipt(queue)) {
        context->unawaited_work = 1; /* the driver may not have seen the end yet */
        return QUEUE_IDLE;
    }
    CuResult result = context->driver.stream_query(context->work);
    context->is_hung = result == CU_ERROR_NOT_READY;
    if (context->is_hung)
        return QUEUE_BUSY;
    if (result == CU_SUCCESS && context->mailbox->alarm)
        result = fetch_status(context, status);
    if (!cuda_check(&context->driver, result, "finish the kernel", diag))
        return QUEUE_BROKEN;
    context->unawaited_work = 0;
    return QUEUE_IDLE;
}

static void request_stop(Queue *base) {
    CudaContext *context = ((CudaQueue *)base)->context;
    context->driver.upload(context->status + offsetof(Status, stop), &context->mailbox->stop, sizeof(uint32_t),
                           context->signals);
}

/* The stop flag may still be on its way, and must not land after the zeros, nor the next one before them. */
static LaunchResult conclude(CudaContext *context, LaunchResult result) {
    if (result == LAUNCH_DONE || result == LAUNCH_LOST)
        return result;
    context->driver.stream_wait(context->signals);
    context->driver.fill(context->status, 0, sizeof(Status) / sizeof(uint32_t), context->work);
    context->driver.stream_wait(context->work);
    return result;
}

LaunchResult cuda_launch(Device *device, Program *program, const Launch *launch, Status *status, Diag *diag) {
    CudaQueue queue = {
        .queue = {.submit = submit,
                  .poll = poll_stream,
                  .request_stop = request_stop,
                  .device = device,
                  .max_blocks = {INT32_MAX, GPU_MAX_BLOCKS, GPU_MAX_BLOCKS}},
        .context = cuda_enter(device),
        .program = program,
        .launch = launch,
    };
    const int32_t *whole = launch->grid;
    int32_t grid[] = {ir_started_blocks(queue.program->blocks_at_once, whole[0]), whole[1], whole[2]};
    LaunchResult result = queue_run(&queue.queue, grid, ir_block_threads(launch->ir), launch->interrupt, status, diag);
    return conclude(queue.context, result);
}

LaunchResult cuda_launch_foreign(Device *device, Program *program, const ForeignLaunch *launch, Diag *diag) {
    CudaQueue queue = {
        .queue = {.submit = submit_foreign, .poll = poll_stream, .request_stop = request_stop, .device = device},
        .context = cuda_enter(device),
        .program = program,
        .foreign = launch,
    };
    return conclude(queue.context, queue_run_whole(&queue.queue, launch->grid, launch->interrupt, diag));
}
