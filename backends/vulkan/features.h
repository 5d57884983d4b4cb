/* What a device offers to shaders beyond the least that Vulkan promises. Whatever is found is also turned on. */
#pragma once

#include <stdbool.h>
#include <vulkan/vulkan.h>

enum { VULKAN_KNOWN_EXTENSIONS = 8 };

typedef struct VulkanFeatures {
    bool has_int64, has_float64, has_int64_atomics;
    bool has_int64_subgroups, has_uniform_subgroups;
    VkSubgroupFeatureFlags subgroup_operations;
    const char *extensions[VULKAN_KNOWN_EXTENSIONS]; /* the device's, of those that a shader may need; static */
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
