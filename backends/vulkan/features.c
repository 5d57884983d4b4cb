/* Finding a device's features and extensions, turning them on, and matching them to SPIR-V's own. */
#include "backends/vulkan/features.h"

#include "backends/vulkan/loader.h"
#include "core/base/memory.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

typedef struct Extension {
    const char *spirv, *vulkan;
    bool only_annotates; /* so it is let through to a driver that lacks it, which skips it */
} Extension;

/* Those that a compute shader can use without declaring a capability. Any other is judged by its capabilities. */
static const Extension known_extensions[VULKAN_SHADER_EXTENSIONS] = {
    {"SPV_AMD_gcn_shader", "VK_AMD_gcn_shader", false},
    {"SPV_AMD_shader_ballot", "VK_AMD_shader_ballot", false},
    {"SPV_AMD_shader_trinary_minmax", "VK_AMD_shader_trinary_minmax", false},
    {"SPV_KHR_float_controls", "VK_KHR_shader_float_controls", false},
    {"SPV_KHR_subgroup_uniform_control_flow", "VK_KHR_shader_subgroup_uniform_control_flow", false},
    {"SPV_KHR_non_semantic_info", "VK_KHR_shader_non_semantic_info", true},
    {"SPV_GOOGLE_decorate_string", "VK_GOOGLE_decorate_string", true},
    {"SPV_GOOGLE_hlsl_functionality1", "VK_GOOGLE_hlsl_functionality1", true},
    {"SPV_GOOGLE_user_type", "VK_GOOGLE_user_type", true},
};

bool vulkan_has_extension(VkPhysicalDevice device, const char *name) {
    uint32_t count = 0;
    vk.EnumerateDeviceExtensionProperties(device, NULL, &count, NULL);
    VkExtensionProperties *offered = memory_alloc(count * sizeof *offered);
    vk.EnumerateDeviceExtensionProperties(device, NULL, &count, offered);
    bool is_offered = false;
    for (uint32_t i = 0; i < count && !is_offered; i++)
        is_offered = strcmp(offered[i].extensionName, name) == 0;
    free(offered);
    return is_offered;
}

static bool is_on(const VulkanFeatures *features, const char *extension) {
    for (uint32_t i = 0; i < features->extension_count; i++)
        if (strcmp(features->extensions[i], extension) == 0)
            return true;
    return false;
}

/* The structures in which a driver tells of features, and is told of them. */
typedef struct FeatureChain {
    VkPhysicalDeviceFeatures2 first;
    VkPhysicalDeviceVulkan12Features recent;
    VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR uniform;
    VkPhysicalDeviceCoherentMemoryFeaturesAMD coherent;
} FeatureChain;

static void add_link(FeatureChain *chain, void *structure, VkStructureType type) {
    VkBaseOutStructure *link = structure;
    link->sType = type;
    link->pNext = chain->first.pNext;
    chain->first.pNext = link;
}

/* A driver may be shown only the structures that it knows. */
static void link_chain(FeatureChain *chain, const VulkanFeatures *features, bool with_recent) {
    chain->first.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    if (with_recent)
        add_link(chain, &chain->recent, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    if (is_on(features, VK_KHR_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_EXTENSION_NAME))
        add_link(chain, &chain->uniform,
                 VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR);
    if (is_on(features, VK_AMD_DEVICE_COHERENT_MEMORY_EXTENSION_NAME))
        add_link(chain, &chain->coherent, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COHERENT_MEMORY_FEATURES_AMD);
}

static VkSubgroupFeatureFlags find_subgroup_operations(VkPhysicalDevice device) {
    VkPhysicalDeviceSubgroupProperties subgroups = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &subgroups};
    vk.GetPhysicalDeviceProperties2(device, &all);
    return subgroups.supportedOperations;
}

VulkanFeatures vulkan_find_features(VkPhysicalDevice device, uint32_t api_version) {
    VulkanFeatures found = {.subgroup_operations = find_subgroup_operations(device)};
    for (size_t i = 0; i < COUNT_OF(known_extensions); i++)
        if (vulkan_has_extension(device, known_extensions[i].vulkan))
            found.extensions[found.extension_count++] = known_extensions[i].vulkan;
    if (vulkan_has_extension(device, VK_AMD_DEVICE_COHERENT_MEMORY_EXTENSION_NAME))
        found.extensions[found.extension_count++] = VK_AMD_DEVICE_COHERENT_MEMORY_EXTENSION_NAME;
    FeatureChain chain = {0};
    link_chain(&chain, &found, api_version >= VK_API_VERSION_1_2);
    vk.GetPhysicalDeviceFeatures2(device, &chain.first);
    found.has_int64 = chain.first.features.shaderInt64;
    found.has_float64 = chain.first.features.shaderFloat64;
    found.has_int64_atomics = chain.recent.shaderBufferInt64Atomics;
    found.has_shared_int64_atomics = chain.recent.shaderSharedInt64Atomics;
    found.has_float_controls = is_on(&found, VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME);
    found.has_coherent_memory = chain.coherent.deviceCoherentMemory;
    found.has_int64_subgroups = chain.recent.shaderSubgroupExtendedTypes;
    found.has_uniform_subgroups = chain.uniform.shaderSubgroupUniformControlFlow;
    return found;
}

/* Every device has robust access, which keeps a driver's or a foreign shader's bad index from losing it. */
VkResult vulkan_create_device(VkPhysicalDevice device, const VulkanFeatures *features, uint32_t queue_family,
                              VkDevice *handle) {
    FeatureChain chain = {
        .first.features = {.robustBufferAccess = true,
                           .shaderInt64 = features->has_int64,
                           .shaderFloat64 = features->has_float64},
        .recent = {.shaderBufferInt64Atomics = features->has_int64_atomics,
                   .shaderSharedInt64Atomics = features->has_shared_int64_atomics,
                   .shaderSubgroupExtendedTypes = features->has_int64_subgroups},
        .uniform.shaderSubgroupUniformControlFlow = features->has_uniform_subgroups,
        .coherent.deviceCoherentMemory = features->has_coherent_memory,
    };
    link_chain(&chain, features,
               features->has_int64_atomics || features->has_shared_int64_atomics || features->has_int64_subgroups);
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &chain.first,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = features->extension_count,
                               .ppEnabledExtensionNames = features->extensions};
    return vk.CreateDevice(device, &info, NULL, handle);
}

/* The subgroup capabilities are numbered in the order of their feature bits. */
bool vulkan_allows_capability(const VulkanFeatures *features, uint32_t capability) {
    if (capability >= SpvCapabilityGroupNonUniform && capability <= SpvCapabilityGroupNonUniformQuad)
        return features->subgroup_operations >> (capability - SpvCapabilityGroupNonUniform) & 1;
    switch (capability) {
    case SpvCapabilityMatrix:
    case SpvCapabilityShader: return true;
    case SpvCapabilityInt64: return features->has_int64;
    case SpvCapabilityFloat64: return features->has_float64;
    case SpvCapabilityInt64Atomics: return features->has_int64_atomics;
    default: return false;
    }
}

bool vulkan_allows_extension(const VulkanFeatures *features, const char *name) {
    for (size_t i = 0; i < COUNT_OF(known_extensions); i++)
        if (strcmp(name, known_extensions[i].spirv) == 0)
            return known_extensions[i].only_annotates || is_on(features, known_extensions[i].vulkan);
    return true;
}
