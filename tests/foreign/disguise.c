/* A library for LD_PRELOAD that makes lavapipe and PoCL pass for devices that we lack. Kernels still really run.
 * $DISGUISE holds any of these words:
 *
 *   integrated, discrete   the Vulkan device is such a GPU
 *   opencl_integrated      the OpenCL device is an integrated GPU
 *   no_float64, no_int64, no_shared_atomics   the Vulkan device lacks that
 *   opencl_1_2             the OpenCL device has only that version
 *   rusticl                the OpenCL platform is Mesa's
 *   loose                  the Vulkan driver is one that isarek does not know, and so does not trust to divide
 *   flushes                the Vulkan device takes denormals for zero; on x86-64 only
 *   reset                  the first kernel never runs, as if the GPU had been reset, but its fence is signalled
 *   amd                    the Vulkan device has AMD's coherent memory, and each use of that is told on stderr */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define REAL(function) ((__typeof__(&(function)))real_function(#function))

static void *real_function(const char *name) {
    return dlsym(RTLD_NEXT, name);
}

static bool is_disguised(const char *word) {
    const char *words = getenv("DISGUISE");
    for (const char *at = words ? strstr(words, word) : NULL; at; at = strstr(at + 1, word))
        if (at == words || at[-1] == ' ')
            return true;
    return false;
}

static void *find_structure(const void *chain, VkStructureType type) {
    VkBaseOutStructure *link = (VkBaseOutStructure *)chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
#ifdef __x86_64__
/* lavapipe runs shaders on threads of its own, which start with their creator's floating-point modes. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
    enum { FLUSH_TO_ZERO = 1 << 15, DENORMALS_ARE_ZERO = 1 << 6 };
    unsigned modes = __builtin_ia32_stmxcsr();
    if (is_disguised("flushes"))
        __builtin_ia32_ldmxcsr(modes | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
    int result = REAL(pthread_create)(thread, attributes, run, argument);
    __builtin_ia32_ldmxcsr(modes);
    return result;
}
#endif

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info what, size_t size, void *value, size_t *written) {
    if (is_disguised("opencl_1_2") && what == CL_DEVICE_ATOMIC_FENCE_CAPABILITIES)
        return CL_INVALID_VALUE;
    cl_int result = REAL(clGetDeviceInfo)(id, what, size, value, written);
    if (is_disguised("opencl_integrated") && what == CL_DEVICE_TYPE && value)
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    return result;
}

cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info what, size_t size, void *value, size_t *written) {
    cl_int result = REAL(clGetPlatformInfo)(id, what, size, value, written);
    if (is_disguised("rusticl") && what == CL_PLATFORM_ICD_SUFFIX_KHR && value)
        snprintf(value, size, "MESA");
    return result;
}

void vkGetPhysicalDeviceProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties) {
    REAL(vkGetPhysicalDeviceProperties)(device, properties);
    if (is_disguised("integrated"))
        properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    if (is_disguised("discrete"))
        properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

void vkGetPhysicalDeviceProperties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *properties) {
    REAL(vkGetPhysicalDeviceProperties2)(device, properties);
    VkPhysicalDeviceDriverProperties *driver =
        find_structure(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    if (driver && is_disguised("loose"))
        driver->driverID = VK_DRIVER_ID_MESA_TURNIP;
}

void vkGetPhysicalDeviceFeatures2(VkPhysicalDevice device, VkPhysicalDeviceFeatures2 *features) {
    REAL(vkGetPhysicalDeviceFeatures2)(device, features);
    features->features.shaderFloat64 &= !is_disguised("no_float64");
    features->features.shaderInt64 &= !is_disguised("no_int64");
    VkPhysicalDeviceVulkan12Features *recent =
        find_structure(features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    if (recent)
        recent->shaderSharedInt64Atomics &= !is_disguised("no_shared_atomics");
    VkPhysicalDeviceCoherentMemoryFeaturesAMD *amd =
        find_structure(features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COHERENT_MEMORY_FEATURES_AMD);
    if (amd)
        amd->deviceCoherentMemory = true;
}

/* Submission 1 is isarek's test of fma, and the tests clear or copy one vector before their kernel. */
VkResult vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submissions, VkFence fence) {
    static int calls;
    bool is_dropped = is_disguised("reset") && ++calls == 3;
    return REAL(vkQueueSubmit)(queue, is_dropped ? 0 : count, submissions, fence);
}

/* AMD's extension takes the place of the driver's first, which isarek does not use. */
VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice device, const char *layer, uint32_t *count,
                                              VkExtensionProperties *extensions) {
    VkResult result = REAL(vkEnumerateDeviceExtensionProperties)(device, layer, count, extensions);
    if (extensions && is_disguised("amd"))
        extensions[0] = (VkExtensionProperties){VK_AMD_DEVICE_COHERENT_MEMORY_EXTENSION_NAME, 1};
    return result;
}

/* The driver is asked for no extension, since it would refuse AMD's. */
VkResult vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkDevice *device) {
    VkDeviceCreateInfo copy = *info;
    VkPhysicalDeviceCoherentMemoryFeaturesAMD *amd =
        find_structure(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COHERENT_MEMORY_FEATURES_AMD);
    if (amd && amd->deviceCoherentMemory) {
        fputs("coherent memory is on\n", stderr);
        amd->deviceCoherentMemory = false;
        copy.enabledExtensionCount = 0;
    }
    return REAL(vkCreateDevice)(physical, &copy, allocator, device);
}

/* lavapipe has one type of memory. Its coherent twin comes first, to tempt whoever takes the first that fits. */
void vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties *memory) {
    REAL(vkGetPhysicalDeviceMemoryProperties)(device, memory);
    if (!is_disguised("amd"))
        return;
    memory->memoryTypeCount = 2;
    memory->memoryTypes[1] = memory->memoryTypes[0];
    memory->memoryTypes[0].propertyFlags |= VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD;
}

void vkGetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements *needs) {
    REAL(vkGetBufferMemoryRequirements)(device, buffer, needs);
    if (is_disguised("amd"))
        needs->memoryTypeBits = 3;
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *allocator,
                          VkDeviceMemory *memory) {
    VkMemoryAllocateInfo copy = *info;
    if (is_disguised("amd")) {
        if (info->memoryTypeIndex == 0)
            fprintf(stderr, "%zu coherent bytes\n", (size_t)info->allocationSize);
        copy.memoryTypeIndex = 0;
    }
    return REAL(vkAllocateMemory)(device, &copy, allocator, memory);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
