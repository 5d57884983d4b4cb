/* Vulkan's side of the shared queue. */
#include "backends/gpu/limits.h"
#include "backends/gpu/queue.h"
#include "backends/vulkan/state.h"

#include <stdlib.h>
#include <string.h>

typedef struct VulkanQueue {
    Queue queue;
    VulkanContext *context;
    const VulkanProgram *program;
    const int32_t *grid;
    void *constants; /* as many bytes as the program has */
} VulkanQueue;

/* An empty vector has no buffer, but its binding must name one. */
static void bind_buffer(const VulkanQueue *queue, uint32_t binding, const VulkanBuffer *buffer, VkDeviceSize size) {
    VkDescriptorBufferInfo range = {buffer ? buffer->handle : queue->context->staging.handle, 0, buffer ? size : 1};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = queue->program->set,
                                  .dstBinding = binding,
                                  .descriptorCount = 1,
                                  .descriptorType = vulkan_descriptor_type(queue->program, binding),
                                  .pBufferInfo = &range};
    vk.UpdateDescriptorSets(queue->context->handle, 1, &write, 0, NULL);
}

static void pass_arguments(const VulkanQueue *queue, const Launch *launch) {
    VulkanContext *context = queue->context;
    if (queue->program->scalar_count > 0)
        memcpy(context->scalars.mapped, launch->scalars, queue->program->scalar_count * sizeof(IrBits));
    bind_buffer(queue, GLSL_SCALARS_BINDING, &context->scalars, VK_WHOLE_SIZE);
    bind_buffer(queue, GLSL_STATUS_BINDING, &context->status, VK_WHOLE_SIZE);
    for (uint32_t i = 0; i < queue->program->vector_count; i++)
        bind_buffer(queue, GLSL_FIRST_VECTOR_BINDING + i, launch->vectors[i].buffer, VK_WHOLE_SIZE);
}

static bool dispatch(Queue *base, const Slice *slice, Diag *diag) {
    VulkanQueue *queue = (VulkanQueue *)base;
    const VulkanProgram *program = queue->program;
    VkCommandBuffer commands = queue->context->commands;
    VkResult result = vulkan_begin_commands(queue->context);
    if (result == VK_SUCCESS) {
        vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->pipeline);
        vk.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->layout, 0, 1, &program->set, 0,
                                 NULL);
        if (program->constant_bytes > 0)
            vk.CmdPushConstants(commands, program->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, program->constant_bytes,
                                queue->constants);
        vk.CmdDispatch(commands, slice->count[0], slice->count[1], slice->count[2]);
        result = vulkan_submit_commands(queue->context);
    }
    return vulkan_check_work(base->device, result, "launch the kernel", diag);
}

static bool submit(Queue *base, const Slice *slice, Diag *diag) {
    VulkanQueue *queue = (VulkanQueue *)base;
    int32_t *constants = queue->constants;
    memcpy(constants, queue->grid, sizeof slice->first);
    memcpy(constants + 3, slice->first, sizeof slice->first);
    return dispatch(base, slice, diag);
}

static bool was_cut_short(const VulkanContext *context) {
    return ((const int32_t *)context->status.mapped)[SOURCE_CUT_SHORT_WORD];
}

static QueueState poll_fence(Queue *base, Status *status, Diag *diag) {
    VulkanContext *context = ((VulkanQueue *)base)->context;
    VkResult result = vulkan_await_commands(context, 0);
    /* After any other error, the shader may still be running. */
    context->is_hung = result != VK_SUCCESS && result != VK_ERROR_DEVICE_LOST;
    if (result == VK_TIMEOUT)
        return QUEUE_BUSY;
    if (!vulkan_check(result, "finish the kernel", diag))
        return QUEUE_BROKEN;
    memcpy(status, context->status.mapped, sizeof *status);
    status->faulted |= was_cut_short(context);
    return QUEUE_IDLE;
}

static void request_stop(Queue *base) {
    Status *status = ((VulkanQueue *)base)->context->status.mapped;
    __atomic_store_n(&status->stop, 1, __ATOMIC_SEQ_CST);
}

static LaunchResult conclude(const VulkanContext *context, LaunchResult result) {
    if (result != LAUNCH_DONE && result != LAUNCH_LOST)
        memset(context->status.mapped, 0, VULKAN_STATUS_BYTES);
    return result;
}

LaunchResult vulkan_launch(Device *device, Program *program, const Launch *launch, Status *status, Diag *diag) {
    VulkanContext *context = device->state;
    VulkanQueue queue = {
        .queue = {.submit = submit, .poll = poll_fence, .request_stop = request_stop, .device = device},
        .context = context,
        .program = program,
        .grid = launch->grid,
        .constants = (int32_t[VULKAN_GRID_BYTES / sizeof(int32_t)]){0},
    };
    for (int axis = 0; axis < 3; axis++)
        queue.queue.max_blocks[axis] =
            MIN(context->adapter.properties.limits.maxComputeWorkGroupCount[axis], INT32_MAX);
    pass_arguments(&queue, launch);
    LaunchResult result =
        queue_run(&queue.queue, launch->grid, ir_block_threads(launch->ir), launch->interrupt, status, diag);
    if (result == LAUNCH_FAULTED && was_cut_short(context))
        result = gpu_report_cut_short(device, launch->ir, diag);
    return conclude(context, result);
}

/* A vector is bound without its padding, so that length() gives its own. The parameters' order is the bindings'. */
static void pass_foreign_arguments(const VulkanQueue *queue, const ForeignLaunch *launch) {
    for (uint32_t i = 0; i < launch->signature->parameters.count; i++) {
        const ForeignValue *value = &launch->values[i];
        if (value->is_vector)
            bind_buffer(queue, i, value->buffer, (value->size + 3) / 4 * 4);
        else
            memcpy((char *)queue->constants + launch->signature->parameters.items[i].offset, &value->bits, value->size);
    }
}

LaunchResult vulkan_launch_foreign(Device *device, Program *program, const ForeignLaunch *launch, Diag *diag) {
    VulkanQueue queue = {
        .queue = {.submit = dispatch, .poll = poll_fence, .request_stop = request_stop, .device = device},
        .context = device->state,
        .program = program,
        .constants = memory_alloc(((VulkanProgram *)program)->constant_bytes),
    };
    pass_foreign_arguments(&queue, launch);
    LaunchResult result = queue_run_whole(&queue.queue, launch->grid, launch->interrupt, diag);
    free(queue.constants);
    return conclude(queue.context, result);
}
