/* Finding Vulkan devices. A device's ordinal is its place in the loader's list. */
#include "backends/source/source.h"
#include "backends/vulkan/state.h"
#include "backends/vulkan/vulkan.h"

#include <stdio.h>

enum { MAX_DEVICES = 64, MAX_QUEUE_FAMILIES = 32 };

VkResult vulkan_create_instance(VkInstance *instance) {
    VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "isarek", .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    return vulkan_made(vk.CreateInstance(&info, NULL, instance), instance);
}

/* A family that only computes is preferred, since its work need not stall the desktop. */
static bool find_queue_family(VulkanAdapter *adapter) {
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vk.GetPhysicalDeviceQueueFamilyProperties(adapter->handle, &count, families);
    bool found = false;
    for (uint32_t i = 0; i < count; i++) {
        VkQueueFlags flags = families[i].queueFlags;
        if (flags & VK_QUEUE_COMPUTE_BIT && (!found || !(flags & VK_QUEUE_GRAPHICS_BIT))) {
            adapter->queue_family = i;
            found = true;
        }
    }
    return found;
}

/* A vector is one allocation, one buffer and one binding. Only newer drivers have a limit of its own for the second. */
static VkDeviceSize find_max_vector_bytes(const VulkanAdapter *adapter) {
    VkPhysicalDeviceMaintenance4PropertiesKHR buffers = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES_KHR, .maxBufferSize = UINT64_MAX};
    VkPhysicalDeviceMaintenance3Properties allocations = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES,
        .pNext = vulkan_has_extension(adapter->handle, VK_KHR_MAINTENANCE_4_EXTENSION_NAME) ? &buffers : NULL};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &allocations};
    vk.GetPhysicalDeviceProperties2(adapter->handle, &all);
    VkDeviceSize largest = MIN(allocations.maxMemoryAllocationSize, buffers.maxBufferSize);
    return MIN(largest, adapter->properties.limits.maxStorageBufferRange);
}

static void find_limits(VulkanAdapter *adapter) {
    const VkPhysicalDeviceLimits *limits = &adapter->properties.limits;
    uint32_t buffers = MIN(limits->maxPerStageDescriptorStorageBuffers, limits->maxDescriptorSetStorageBuffers);
    adapter->max_storage_buffers = MIN(buffers, limits->maxPerStageResources - 1); /* the scalars are a resource too */
    adapter->max_vector_bytes = find_max_vector_bytes(adapter) / 16 * 16;          /* as buffers are padded */
}

static int list_devices(VkInstance instance, VkPhysicalDevice handles[MAX_DEVICES]) {
    uint32_t count = MAX_DEVICES;
    return vk.EnumeratePhysicalDevices(instance, &count, handles) < VK_SUCCESS ? 0 : (int)count;
}

static bool examine(VkPhysicalDevice handle, VulkanAdapter *adapter) {
    *adapter = (VulkanAdapter){.handle = handle};
    vk.GetPhysicalDeviceProperties(handle, &adapter->properties);
    if (adapter->properties.apiVersion < VK_API_VERSION_1_1)
        return false;
    vk.GetPhysicalDeviceMemoryProperties(handle, &adapter->memory);
    adapter->features = vulkan_find_features(handle, adapter->properties.apiVersion);
    adapter->float_controls = vulkan_find_float_controls(adapter);
    find_limits(adapter);
    return find_queue_family(adapter);
}

bool vulkan_find_adapter(VkInstance instance, int ordinal, VulkanAdapter *adapter) {
    VkPhysicalDevice handles[MAX_DEVICES];
    return ordinal < list_devices(instance, handles) && examine(handles[ordinal], adapter);
}

static size_t largest_heap(const VulkanAdapter *adapter) {
    size_t largest = 0;
    for (uint32_t i = 0; i < adapter->memory.memoryHeapCount; i++)
        if (adapter->memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            largest = MAX(largest, adapter->memory.memoryHeaps[i].size);
    return largest;
}

static Device describe_device(const VulkanAdapter *adapter, int ordinal) {
    const VkPhysicalDeviceProperties *properties = &adapter->properties;
    const VkPhysicalDeviceLimits *limits = &properties->limits;
    uint32_t row = MIN(limits->maxComputeWorkGroupSize[0], limits->maxComputeWorkGroupSize[1]);
    Device device = {
        .backend = &vulkan_backend,
        .is_gpu = properties->deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU &&
                  properties->deviceType != VK_PHYSICAL_DEVICE_TYPE_OTHER,
        .is_integrated = properties->deviceType != VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
        /* GLSL reaches the bits of a float64 through an int64. */
        .has_float64 = adapter->features.has_float64 && adapter->features.has_int64,
        .lacks_int64 = !adapter->features.has_int64,
        .lacks_shared_int64_atomics = !adapter->features.has_shared_int64_atomics,
        .has_int64_atomics = adapter->features.has_int64_atomics,
        .target = source_target(&glsl_dialect),
        .max_block_threads = (int32_t)MIN(MIN(limits->maxComputeWorkGroupInvocations, row), MAX_BLOCK_THREADS),
        .max_shared_bytes = limits->maxComputeSharedMemorySize,
        .max_buffer_bytes = adapter->max_vector_bytes,
        .memory_bytes = largest_heap(adapter),
        .ordinal = ordinal,
    };
    device.target.is_simt = device.is_gpu;
    device.target.quirks = vulkan_find_quirks(adapter);
    snprintf(device.name, sizeof device.name, "%s", properties->deviceName);
    snprintf(device.detail, sizeof device.detail, "Vulkan %u.%u.%u", VK_API_VERSION_MAJOR(properties->apiVersion),
             VK_API_VERSION_MINOR(properties->apiVersion), VK_API_VERSION_PATCH(properties->apiVersion));
    return device;
}

void vulkan_probe(DeviceList *devices, Buffer *absence) {
    if (!vulkan_load(absence))
        return;
    VkInstance instance;
    VkResult result = vulkan_create_instance(&instance);
    if (result != VK_SUCCESS) {
        buffer_printf(absence, "the Vulkan loader did not start: %s", vulkan_error_text(result));
        return;
    }
    size_t known = devices->count;
    VkPhysicalDevice handles[MAX_DEVICES];
    int count = list_devices(instance, handles);
    for (int ordinal = 0; ordinal < count; ordinal++) {
        VulkanAdapter adapter;
        if (examine(handles[ordinal], &adapter))
            LIST_PUSH(NULL, devices, describe_device(&adapter, ordinal));
    }
    vk.DestroyInstance(instance, NULL);
    if (devices->count == known)
        buffer_puts(absence, count == 0 ? "no Vulkan driver has a device" : "no device has Vulkan 1.1 and computes");
}
