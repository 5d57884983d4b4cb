/* Opening and closing a CUDA device, and making its buffers. A DeviceBuffer is the device's own pointer. */
#include "backends/cuda/context.h"

#include "backends/cuda/ptx.h"
#include "backends/gpu/queue.h"
#include "core/base/thread.h"

#include <stdlib.h>

int cuda_capability(const CudaDriver *driver, CuDevice device) {
    int major = 0, minor = 0;
    driver->device_attribute(&major, CU_ATTRIBUTE_MAJOR, device);
    driver->device_attribute(&minor, CU_ATTRIBUTE_MINOR, device);
    return 10 * major + minor;
}

/* A host program takes its thread's context to be its choice of device, so it gets that back when the work is done. */
static _Thread_local CuContext *hosts_context;

static void enter(const CudaContext *context) {
    if (context->is_primary && !hosts_context)
        context->driver.context_current(&hosts_context);
    context->driver.context_enter(context->handle);
}

static void leave(const CudaContext *context) {
    if (hosts_context)
        context->driver.context_enter(hosts_context);
    hosts_context = NULL;
}

CudaContext *cuda_enter(Device *device) {
    enter(device->state);
    return device->state;
}

/* An error that has broken the context is given by every later call too. */
static void note_failure(Device *device, CuResult result) {
    const CudaContext *context = device->state;
    if (result != CU_SUCCESS && context->driver.stream_query(context->work) == result)
        device->is_broken = true;
}

bool cuda_check_work(Device *device, CuResult result, const char *what, Diag *diag) {
    note_failure(device, result);
    return cuda_check(&((CudaContext *)device->state)->driver, result, what, diag);
}

static CuResult create_objects(CudaContext *context, CuDevice device) {
    const CudaDriver *driver = &context->driver;
    CuResult result = context->is_primary ? driver->primary_retain(&context->handle, device)
                                          : driver->context_create(&context->handle, 0, device);
    if (result != CU_SUCCESS)
        return result;
    enter(context);
    context->stream_flags = context->is_primary ? 0 : CU_STREAM_NON_BLOCKING;
    result = driver->stream_create(&context->work, context->stream_flags);
    result = result ? result : driver->stream_create(&context->signals, CU_STREAM_NON_BLOCKING);
    result = result ? result : driver->allocate(&context->status, sizeof(Status) + sizeof(uint32_t));
    result = result ? result : driver->fill(context->status, 0, sizeof(Status) / sizeof(uint32_t) + 1, context->work);
    return result ? result : driver->allocate_pinned((void **)&context->mailbox, sizeof(CudaMailbox));
}

static bool start(CudaContext *context, int ordinal, Diag *diag) {
    Buffer absence = {0};
    bool is_loaded = cuda_driver_load(&context->driver, &absence) || diag_error(diag, NO_SPAN, "%s", absence.data);
    buffer_release(&absence);
    const CudaDriver *driver = &context->driver;
    CuDevice device = 0;
    if (!is_loaded || !cuda_check(driver, driver->device_get(&device, ordinal), "find the device", diag) ||
        !cuda_check(driver, create_objects(context, device), "open the device", diag))
        return false;
    context->device = device;
    *context->mailbox = (CudaMailbox){.stop = 1};
    context->machine = ptx_machine_create(cuda_capability(driver, device), diag);
    return context->machine != NULL;
}

/* The threads that are waiting to destroy a hung context. They are the process's, as the driver is. */
static atomic_int reapers;

static bool no_reaper_waits(void *unused) {
    (void)unused;
    return atomic_load(&reapers) == 0;
}

bool cuda_open(Device *device, Diag *diag) {
    if (device->was_lost && !queue_await_recovery(device, no_reaper_waits, NULL, diag))
        return false;
    CudaContext *context = device->state = memory_alloc(sizeof *context);
    context->is_primary = device->is_guest;
    if (start(context, device->ordinal, diag))
        return true;
    if (device->was_lost)
        diag_hint(diag,
                  "after a crash, CUDA may refuse all work from this process: use another device, or restart isarek");
    cuda_close(device);
    return false;
}

/* The primary context stays, since making it again takes a large part of a second. */
static void release_objects(const CudaContext *context) {
    const CudaDriver *driver = &context->driver;
    enter(context);
    for (int i = 0; i < context->slot_count; i++)
        driver->stream_destroy(context->slots[i].stream);
    driver->release_pinned(context->slots[0].bytes);
    driver->release_pinned(context->mailbox);
    driver->release(context->status);
    driver->stream_destroy(context->signals);
    driver->stream_destroy(context->work);
    leave(context);
}

/* The driver frees all that a context of our own has. */
static void destroy_context(CudaContext *context) {
    if (context->handle && context->is_primary)
        release_objects(context);
    else if (context->handle)
        context->driver.context_destroy(context->handle);
    free(context->parameters.items);
    free(context);
}

static void *reap(void *context) {
    destroy_context(context);
    atomic_fetch_sub(&reapers, 1);
    return NULL;
}

void cuda_close(Device *device) {
    CudaContext *context = device->state;
    device->state = NULL;
    if (context->machine)
        LLVMDisposeTargetMachine(context->machine);
    /* A driver may wait for ever to destroy the context of a kernel that ignores the stop flag. */
    pthread_t reaper;
    atomic_fetch_add(&reapers, context->is_hung);
    if (!context->is_hung)
        destroy_context(context);
    else if (thread_start(&reaper, reap, context))
        pthread_detach(reaper);
}

CuResult cuda_await(CudaContext *context) {
    context->unawaited_work = 0;
    return context->driver.stream_wait(context->work);
}

void cuda_finish(Device *device) {
    if (((CudaContext *)device->state)->unawaited_work > 0)
        note_failure(device, cuda_await(cuda_enter(device)));
    leave(device->state);
}

CudaContext *cuda_settle(Device *device) {
    if (((CudaContext *)device->state)->is_hung)
        return NULL;
    cuda_finish(device);
    return cuda_enter(device);
}

DeviceBuffer *cuda_buffer_create(Device *device, size_t size) {
    CuPointer pointer;
    CuResult result = cuda_enter(device)->driver.allocate(&pointer, size);
    note_failure(device, result);
    return result == CU_SUCCESS ? (DeviceBuffer *)pointer : NULL;
}

void cuda_buffer_destroy(Device *device, DeviceBuffer *buffer) {
    CudaContext *context = cuda_settle(device);
    if (context)
        context->driver.release((CuPointer)buffer);
}
