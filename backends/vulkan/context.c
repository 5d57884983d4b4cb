/* Opening and closing a Vulkan device, and submitting its commands. */
#include "backends/vulkan/state.h"

#include <stdlib.h>

const char *vulkan_error_text(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "the host is out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "the device is out of memory";
    case VK_ERROR_INITIALIZATION_FAILED: return "the driver could not start the device";
    case VK_ERROR_DEVICE_LOST: return "the driver reset the device";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "it found no working driver";
    default: return "the driver refused";
    }
}

bool vulkan_check(VkResult result, const char *what, Diag *diag) {
    return result == VK_SUCCESS ||
           diag_error(diag, NO_SPAN, "Vulkan could not %s: %s (error %d)", what, vulkan_error_text(result), result);
}

bool vulkan_check_work(Device *device, VkResult result, const char *what, Diag *diag) {
    device->is_broken |= result == VK_ERROR_DEVICE_LOST;
    return vulkan_check(result, what, diag);
}

static VkResult create_device(VulkanContext *context) {
    const VulkanAdapter *adapter = &context->adapter;
    VkResult result =
        vulkan_create_device(adapter->handle, &adapter->features, adapter->queue_family, &context->handle);
    return vulkan_made(result, &context->handle);
}

static VkResult create_commands(VulkanContext *context) {
    VkDevice device = context->handle;
    vk.GetDeviceQueue(device, context->adapter.queue_family, 0, &context->queue);
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = context->adapter.queue_family};
    VkResult result = vulkan_made(vk.CreateCommandPool(device, &pool, NULL, &context->pool), &context->pool);
    VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = context->pool, .commandBufferCount = 1};
    result = result ? result : vk.AllocateCommandBuffers(device, &commands, &context->commands);
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return result ? result : vulkan_made(vk.CreateFence(device, &fence, NULL, &context->done), &context->done);
}

bool vulkan_open(Device *device, Diag *diag) {
    VulkanContext *context = device->state = memory_alloc(sizeof *context);
    context->compiler = shaderc_compiler_initialize();
    VkResult result = vulkan_create_instance(&context->instance);
    if (result == VK_SUCCESS && !vulkan_find_adapter(context->instance, device->ordinal, &context->adapter))
        result = VK_ERROR_INITIALIZATION_FAILED;
    result = result ? result : create_device(context);
    result = result ? result : create_commands(context);
    result = result ? result : vulkan_create_own_buffers(context);
    if (vulkan_check(result, "open the device", diag) && vulkan_measure_quirks(device, diag))
        return true;
    vulkan_close(device);
    return false;
}

static void destroy_device(VulkanContext *context) {
    vulkan_release_buffer(context, &context->status);
    vulkan_release_buffer(context, &context->scalars);
    vulkan_release_buffer(context, &context->staging);
    vulkan_release_buffer(context, &context->receipt);
    vk.DestroyFence(context->handle, context->done, NULL);
    vk.DestroyCommandPool(context->handle, context->pool, NULL);
    vk.DestroyDevice(context->handle, NULL);
}

/* Vulkan cannot end a shader, and nothing that one may still be using may be destroyed. */
void vulkan_close(Device *device) {
    VulkanContext *context = device->state;
    device->state = NULL;
    if (context->compiler)
        shaderc_compiler_release(context->compiler);
    if (context->handle && !context->is_hung)
        destroy_device(context);
    if (context->instance && !context->is_hung)
        vk.DestroyInstance(context->instance, NULL);
    free(context);
}

static void order_after_writes(VkCommandBuffer commands, VkPipelineStageFlags stages, VkAccessFlags accesses) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
                               .dstAccessMask = accesses};
    vk.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT, stages, 0, 1,
                          &barrier, 0, NULL, 0, NULL);
}

VkResult vulkan_begin_commands(VulkanContext *context) {
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    VkResult result = vk.BeginCommandBuffer(context->commands, &info);
    if (result == VK_SUCCESS)
        order_after_writes(context->commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
                           VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
    return result;
}

VkResult vulkan_submit_commands(VulkanContext *context) {
    order_after_writes(context->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT);
    vk.CmdFillBuffer(context->commands, context->receipt.handle, 0, sizeof(uint32_t), ++context->submissions);
    order_after_writes(context->commands, VK_PIPELINE_STAGE_HOST_BIT,
                       VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &context->commands};
    VkResult result = vk.EndCommandBuffer(context->commands);
    result = result ? result : vk.ResetFences(context->handle, 1, &context->done);
    return result ? result : vk.QueueSubmit(context->queue, 1, &info, context->done);
}

/* A lost device may signal its fences as if their work were done. Drivers look for the loss when they are waited for,
 * but not in vkGetFenceStatus, and none has to; so each submission also ends by writing its number to the receipt. */
VkResult vulkan_await_commands(VulkanContext *context, uint64_t nanoseconds) {
    VkResult result = vk.WaitForFences(context->handle, 1, &context->done, VK_TRUE, nanoseconds);
    if (result == VK_SUCCESS && *(const uint32_t *)context->receipt.mapped != context->submissions)
        return VK_ERROR_DEVICE_LOST;
    return result;
}
