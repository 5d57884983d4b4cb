/* Opening and closing an OpenCL device, and moving bytes to and from it. */
#include "backends/gpu/queue.h"
#include "backends/opencl/signals.h"
#include "backends/opencl/state.h"

#include <stdlib.h>
#include <string.h>

/* Drivers use host memory in place only if it is whole pages. */
enum { STATUS_BYTES = 4096 };

static const char *error_text(cl_int result) {
    switch (result) {
    case CL_DEVICE_NOT_AVAILABLE: return "the device is not available";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "the device is out of memory";
    case CL_OUT_OF_RESOURCES: return "the device is out of resources";
    case CL_OUT_OF_HOST_MEMORY: return "the host is out of memory";
    case CL_BUILD_PROGRAM_FAILURE: return "its compiler failed";
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE: return "the block is too large for this kernel on this device";
    default: return "the driver refused";
    }
}

bool opencl_check(cl_int result, const char *what, Diag *diag) {
    return result == CL_SUCCESS ||
           diag_error(diag, NO_SPAN, "OpenCL could not %s: %s (error %d)", what, error_text(result), result);
}

/* No error code means that a context has died, so it is asked for a few bytes, which a living one can always give. */
bool opencl_check_work(Device *device, cl_int result, const char *what, Diag *diag) {
    OpenclContext *context = device->state;
    if (result != CL_SUCCESS && cl.EnqueueReadBuffer(context->work, context->status, CL_TRUE, 0, sizeof(Status),
                                                     context->last_status, 0, NULL, NULL) != CL_SUCCESS)
        device->is_broken = true;
    return opencl_check(result, what, diag);
}

static cl_int create_status(OpenclContext *context) {
    cl_int result = CL_SUCCESS;
    context->host_status = aligned_alloc(STATUS_BYTES, STATUS_BYTES);
    if (!context->host_status)
        return CL_OUT_OF_HOST_MEMORY;
    memset(context->host_status, 0, STATUS_BYTES);
    context->status =
        cl.CreateBuffer(context->handle, CL_MEM_USE_HOST_PTR, STATUS_BYTES, context->host_status, &result);
    return result;
}

static cl_int create_objects(OpenclContext *context) {
    cl_int result = CL_DEVICE_NOT_AVAILABLE;
    cl_context_properties platform[] = {CL_CONTEXT_PLATFORM, 0, 0};
    if (context->id)
        result = cl.GetDeviceInfo(context->id, CL_DEVICE_PLATFORM, sizeof platform[1], &platform[1], NULL);
    if (result == CL_SUCCESS)
        context->handle = cl.CreateContext(platform, 1, &context->id, NULL, NULL, &result);
    if (result == CL_SUCCESS)
        context->work = cl.CreateCommandQueue(context->handle, context->id, 0, &result);
    if (result == CL_SUCCESS)
        context->signals = cl.CreateCommandQueue(context->handle, context->id, 0, &result);
    return result == CL_SUCCESS ? create_status(context) : result;
}

static bool has_ended(void *event) {
    cl_int state = CL_COMPLETE;
    cl.GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state <= CL_COMPLETE;
}

/* PoCL's contexts share their threads, so a new one may be as stuck as the one that was lost. */
static bool check_recovery(const Device *device, Diag *diag) {
    static const cl_uint zero = 0;
    OpenclContext *context = device->state;
    cl_event event = NULL;
    cl_int result =
        cl.EnqueueFillBuffer(context->work, context->status, &zero, sizeof zero, 0, STATUS_BYTES, 0, NULL, &event);
    if (!opencl_check(result, "open the device", diag))
        return false;
    cl.Flush(context->work);
    context->is_hung = !queue_await_recovery(device, has_ended, event, diag);
    cl.ReleaseEvent(event);
    return !context->is_hung;
}

bool opencl_open(Device *device, Diag *diag) {
    OpenclContext *context = device->state = memory_alloc(sizeof *context);
    SignalHandlers handlers = {0};
    signal_handlers_save(&handlers);
    context->id = opencl_device_id(device);
    cl_int result = create_objects(context);
    signal_handlers_restore(&handlers);
    if (opencl_check(result, "open the device", diag) && (!device->was_lost || check_recovery(device, diag)))
        return true;
    opencl_close(device);
    return false;
}

/* OpenCL cannot end a kernel, so all that a hung one may still touch is left alone. */
void opencl_close(Device *device) {
    OpenclContext *context = device->state;
    device->state = NULL;
    if (context->is_hung)
        return;
    if (context->status)
        cl.ReleaseMemObject(context->status);
    cl_command_queue queues[] = {context->work, context->signals};
    for (size_t i = 0; i < COUNT_OF(queues) && queues[i]; i++) {
        cl.Finish(queues[i]);
        cl.ReleaseCommandQueue(queues[i]);
    }
    if (context->handle)
        cl.ReleaseContext(context->handle);
    free(context->host_status);
    free(context);
}

/* A driver may put off finding the memory until the buffer is first used, so it is made to now. */
DeviceBuffer *opencl_buffer_create(Device *device, size_t size) {
    OpenclContext *context = device->state;
    cl_mem buffer = cl.CreateBuffer(context->handle, CL_MEM_READ_WRITE, size, NULL, NULL);
    if (!buffer || cl.EnqueueMigrateMemObjects(context->work, 1, &buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0,
                                               NULL, NULL) == CL_SUCCESS)
        return buffer;
    cl.ReleaseMemObject(buffer);
    return NULL;
}

void opencl_buffer_destroy(Device *device, DeviceBuffer *buffer) {
    if (!((OpenclContext *)device->state)->is_hung)
        cl.ReleaseMemObject(buffer);
}

static cl_int enqueue_transfer(cl_command_queue queue, const Command *command) {
    const Transfer *transfer = &command->transfer;
    Place to = transfer->to, from = transfer->from;
    size_t size = transfer->size;
    switch (command->kind) {
    case COMMAND_UPLOAD:
        return cl.EnqueueWriteBuffer(queue, to.memory, CL_TRUE, to.offset, size, place_on_host(from), 0, NULL, NULL);
    case COMMAND_DOWNLOAD:
        return cl.EnqueueReadBuffer(queue, from.memory, CL_TRUE, from.offset, size, place_on_host(to), 0, NULL, NULL);
    case COMMAND_COPY:
        return cl.EnqueueCopyBuffer(queue, from.memory, to.memory, from.offset, to.offset, size, 0, NULL, NULL);
    default: break;
    }
    /* Drivers fill far faster with a long pattern. */
    cl_uint4 pattern = {{transfer->word, transfer->word, transfer->word, transfer->word}};
    size_t pattern_size = (to.offset | size) % sizeof pattern == 0 ? sizeof pattern : sizeof transfer->word;
    return cl.EnqueueFillBuffer(queue, to.memory, &pattern, pattern_size, to.offset, size, 0, NULL, NULL);
}

bool opencl_transfer(Device *device, const Command *command, Diag *diag) {
    OpenclContext *context = device->state;
    cl_int result = enqueue_transfer(context->work, command);
    return opencl_check_work(device, result ? result : cl.Finish(context->work), transfer_action(command->kind), diag);
}
