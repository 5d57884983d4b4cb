/* The functions of Vulkan's loader that isarek uses: `vk.QueueSubmit` is vkQueueSubmit. They may be called once a
 * probe has found a device. */
#pragma once

#include "core/base/buffer.h"

#include <vulkan/vulkan.h>

/* clang-format off */
#define VULKAN_FUNCTIONS(X) \
    X(AllocateCommandBuffers) \
    X(AllocateDescriptorSets) \
    X(AllocateMemory) \
    X(BeginCommandBuffer) \
    X(BindBufferMemory) \
    X(CmdBindDescriptorSets) \
    X(CmdBindPipeline) \
    X(CmdCopyBuffer) \
    X(CmdDispatch) \
    X(CmdFillBuffer) \
    X(CmdPipelineBarrier) \
    X(CmdPushConstants) \
    X(CreateBuffer) \
    X(CreateCommandPool) \
    X(CreateComputePipelines) \
    X(CreateDescriptorPool) \
    X(CreateDescriptorSetLayout) \
    X(CreateDevice) \
    X(CreateFence) \
    X(CreateInstance) \
    X(CreatePipelineLayout) \
    X(CreateShaderModule) \
    X(DestroyBuffer) \
    X(DestroyCommandPool) \
    X(DestroyDescriptorPool) \
    X(DestroyDescriptorSetLayout) \
    X(DestroyDevice) \
    X(DestroyFence) \
    X(DestroyInstance) \
    X(DestroyPipeline) \
    X(DestroyPipelineLayout) \
    X(DestroyShaderModule) \
    X(EndCommandBuffer) \
    X(EnumerateDeviceExtensionProperties) \
    X(EnumeratePhysicalDevices) \
    X(FreeMemory) \
    X(GetBufferMemoryRequirements) \
    X(GetDeviceQueue) \
    X(GetPhysicalDeviceFeatures2) \
    X(GetPhysicalDeviceMemoryProperties) \
    X(GetPhysicalDeviceProperties) \
    X(GetPhysicalDeviceProperties2) \
    X(GetPhysicalDeviceQueueFamilyProperties) \
    X(MapMemory) \
    X(QueueSubmit) \
    X(ResetFences) \
    X(UpdateDescriptorSets) \
    X(WaitForFences)
/* clang-format on */

typedef struct VulkanLoader {
#define VULKAN_FIELD(name) __typeof__(vk##name) *name; /* NOLINT(bugprone-macro-parentheses) */
    VULKAN_FUNCTIONS(VULKAN_FIELD)
#undef VULKAN_FIELD
} VulkanLoader;

/* One for the process, as the loader itself is. */
extern VulkanLoader vk;

/* Fills in `vk` the first time. False means `absence` says why it could not. */
bool vulkan_load(Buffer *absence);
