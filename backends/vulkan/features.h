/* What a device offers to shaders beyond the least that Vulkan promises. Whatever is found is also turned on. */
#pragma once

#include <stdbool.h>
#include <vulkan/vulkan.h>

enum { VULKAN_SHADER_EXTENSIONS = 9 };

typedef struct VulkanFeatures {
    bool has_int64, has_float64;
    bool has_int64_atomics, has_shared_int64_atomics; /* on buffers, and on shared memory */
    bool has_float_controls;
    bool has_coherent_memory; /* AMD's, without which a running shader does not see the host's stores */
    bool has_int64_subgroups, has_uniform_subgroups;
    VkSubgroupFeatureFlags subgroup_operations;
    /* The device's, of those that a shader may need and the one for coherent memory; static. */
    const char *extensions[VULKAN_SHADER_EXTENSIONS + 1];
    uint32_t extension_count;
} VulkanFeatures;

bool vulkan_has_extension(VkPhysicalDevice device, const char *name);
VulkanFeatures vulkan_find_features(VkPhysicalDevice device, uint32_t api_version);
/* As vkCreateDevice, with one queue. */
VkResult vulkan_create_device(VkPhysicalDevice device, const VulkanFeatures *features, uint32_t queue_family,
                              VkDevice *handle);

/* Whether a SPIR-V module may declare these. */
bool vulkan_allows_capability(const VulkanFeatures *features, uint32_t capability);
bool vulkan_allows_extension(const VulkanFeatures *features, const char *name);
