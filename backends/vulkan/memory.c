/* Vulkan's buffers. Vectors live in the device's own memory, and travel through a staging buffer a piece at a time. */
#include "backends/vulkan/state.h"

#include <stdlib.h>
#include <string.h>

enum { MAPPABLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT };

enum { DEVICE_COHERENT = VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD };

/* Drivers list their best memory types first. AMD's coherent types are slow, so they are used only when asked for. */
static VkResult allocate(VulkanContext *context, VulkanBuffer *buffer, VkMemoryPropertyFlags flags) {
    const VulkanAdapter *adapter = &context->adapter;
    VkMemoryRequirements needs;
    vk.GetBufferMemoryRequirements(context->handle, buffer->handle, &needs);
    if (context->allocation_count == adapter->properties.limits.maxMemoryAllocationCount)
        return VK_ERROR_TOO_MANY_OBJECTS;
    for (uint32_t i = 0; i < adapter->memory.memoryTypeCount; i++) {
        const VkMemoryType *type = &adapter->memory.memoryTypes[i];
        if (!(needs.memoryTypeBits >> i & 1) || (type->propertyFlags & (flags | DEVICE_COHERENT)) != flags ||
            needs.size > adapter->memory.memoryHeaps[type->heapIndex].size)
            continue;
        VkMemoryAllocateInfo info = {
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = i};
        VkResult result =
            vulkan_made(vk.AllocateMemory(context->handle, &info, NULL, &buffer->memory), &buffer->memory);
        context->allocation_count += result == VK_SUCCESS;
        return result;
    }
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static VkResult create_buffer(VulkanContext *context, VulkanBuffer *buffer, size_t size, VkMemoryPropertyFlags required,
                              VkMemoryPropertyFlags preferred) {
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkResult result = vulkan_made(vk.CreateBuffer(context->handle, &info, NULL, &buffer->handle), &buffer->handle);
    if (result == VK_SUCCESS && (!preferred || allocate(context, buffer, required | preferred) != VK_SUCCESS))
        result = allocate(context, buffer, required);
    result = result ? result : vk.BindBufferMemory(context->handle, buffer->handle, buffer->memory, 0);
    if (result == VK_SUCCESS && required & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)
        result = vk.MapMemory(context->handle, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped);
    return result;
}

/* Every thread of a kernel with loops reads the status, so that is best kept on the device's side of the bus. On AMD's
 * GPUs, only coherent memory gets the stop flag past the cache while a shader runs. */
VkResult vulkan_create_own_buffers(VulkanContext *context) {
    VkMemoryPropertyFlags near_device = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
                          near_host = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    VkMemoryPropertyFlags for_status =
        context->adapter.features.has_coherent_memory ? MAPPABLE | DEVICE_COHERENT : MAPPABLE;
    VkResult result = create_buffer(context, &context->status, VULKAN_STATUS_BYTES, for_status, near_device);
    result = result ? result : create_buffer(context, &context->receipt, sizeof(uint32_t), MAPPABLE, near_host);
    if (result != VK_SUCCESS)
        return result;
    memset(context->status.mapped, 0, VULKAN_STATUS_BYTES);
    memset(context->receipt.mapped, 0, sizeof(uint32_t));
    result = create_buffer(context, &context->scalars, VULKAN_SCALAR_BYTES, MAPPABLE, near_device);
    return result ? result : create_buffer(context, &context->staging, VULKAN_STAGING_BYTES, MAPPABLE, near_host);
}

void vulkan_release_buffer(VulkanContext *context, VulkanBuffer *buffer) {
    vk.DestroyBuffer(context->handle, buffer->handle, NULL);
    vk.FreeMemory(context->handle, buffer->memory, NULL);
    context->allocation_count -= buffer->memory != VK_NULL_HANDLE;
}

DeviceBuffer *vulkan_buffer_create(Device *device, size_t size) {
    VulkanBuffer *buffer = memory_alloc(sizeof *buffer);
    if (create_buffer(device->state, buffer, size, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0) == VK_SUCCESS)
        return buffer;
    vulkan_buffer_destroy(device, buffer);
    return NULL;
}

void vulkan_buffer_destroy(Device *device, DeviceBuffer *buffer) {
    VulkanContext *context = device->state;
    if (!context->is_hung)
        vulkan_release_buffer(context, buffer);
    free(buffer);
}

static VkResult run_commands(VulkanContext *context) {
    VkResult result = vulkan_submit_commands(context);
    return result ? result : vulkan_await_commands(context, UINT64_MAX);
}

static VkResult fill(VulkanContext *context, const Transfer *transfer) {
    const VulkanBuffer *to = transfer->to.memory;
    VkResult result = vulkan_begin_commands(context);
    if (result == VK_SUCCESS)
        vk.CmdFillBuffer(context->commands, to->handle, transfer->to.offset, transfer->size, transfer->word);
    return result ? result : run_commands(context);
}

static VkResult copy(VulkanContext *context, Place to, Place from, size_t size) {
    VkResult result = vulkan_begin_commands(context);
    if (result == VK_SUCCESS)
        vk.CmdCopyBuffer(context->commands, ((VulkanBuffer *)from.memory)->handle, ((VulkanBuffer *)to.memory)->handle,
                         1, &(VkBufferCopy){from.offset, to.offset, size});
    return result ? result : run_commands(context);
}

static VkResult stage(VulkanContext *context, const Transfer *transfer, bool is_upload) {
    Place staging = {&context->staging, 0};
    VkResult result = VK_SUCCESS;
    for (size_t at = 0; at < transfer->size && result == VK_SUCCESS; at += VULKAN_STAGING_BYTES) {
        size_t size = MIN(transfer->size - at, VULKAN_STAGING_BYTES);
        Place to = {transfer->to.memory, transfer->to.offset + at};
        Place from = {transfer->from.memory, transfer->from.offset + at};
        if (is_upload)
            memcpy(context->staging.mapped, place_on_host(from), size);
        result = is_upload ? copy(context, to, staging, size) : copy(context, staging, from, size);
        if (!is_upload && result == VK_SUCCESS)
            memcpy(place_on_host(to), context->staging.mapped, size);
    }
    return result;
}

bool vulkan_transfer(Device *device, const Command *command, Diag *diag) {
    VulkanContext *context = device->state;
    const Transfer *transfer = &command->transfer;
    VkResult result;
    if (command->kind == COMMAND_FILL)
        result = fill(context, transfer);
    else if (command->kind == COMMAND_COPY)
        result = copy(context, transfer->to, transfer->from, transfer->size);
    else
        result = stage(context, transfer, command->kind == COMMAND_UPLOAD);
    return vulkan_check_work(device, result, transfer_action(command->kind), diag);
}
