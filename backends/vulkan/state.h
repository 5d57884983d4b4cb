/* An open Vulkan device and its objects, shared by the files of this folder alone.
 *
 * There is one command buffer, and the host waits for each submission before it records the next. */
#pragma once

#include "backends/source/source.h"
#include "backends/vulkan/features.h"
#include "backends/vulkan/loader.h"
#include "core/runtime/backend.h"

#include <shaderc/shaderc.h>
#include <string.h>

/* What a DeviceBuffer is. */
typedef struct VulkanBuffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *mapped; /* NULL unless the host may see it; then it is coherent */
} VulkanBuffer;

/* A physical device, and what it offers. */
typedef struct VulkanAdapter {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VulkanFeatures features;
    FloatControls float_controls;
    VkDeviceSize max_vector_bytes;
    uint32_t max_storage_buffers; /* in one shader */
    uint32_t queue_family;
} VulkanAdapter;

typedef struct VulkanContext {
    VkInstance instance;
    VulkanAdapter adapter;
    VkDevice handle;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence done;
    VulkanBuffer status, scalars, staging;
    VulkanBuffer receipt; /* the number of the last submission that ran to its end */
    uint32_t submissions;
    uint32_t allocation_count;
    shaderc_compiler_t compiler;
    bool is_hung;
} VulkanContext;

typedef struct VulkanProgram {
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    uint32_t first_vector_binding; /* the scalars and the status come before it; 0 for foreign code */
    uint32_t constant_bytes;
    size_t scalar_count, vector_count;
} VulkanProgram;

/* The sizes of the context's own buffers. Every device has uniform buffers this large. */
enum { VULKAN_STATUS_BYTES = 64, VULKAN_SCALAR_BYTES = 16384, VULKAN_STAGING_BYTES = 8 << 20 };
/* The push constants: the grid's size, and the slice's first block. */
enum { VULKAN_GRID_BYTES = 6 * sizeof(int32_t) };

static inline VkDescriptorType vulkan_descriptor_type(const VulkanProgram *program, uint32_t binding) {
    bool holds_scalars = binding == GLSL_SCALARS_BINDING && binding < program->first_vector_binding;
    return holds_scalars ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

/* Passes on the result of making a handle. A failure leaves that undefined, so it is then made null. */
static inline VkResult vulkan_made(VkResult result, void *handle) {
    if (result != VK_SUCCESS)
        memset(handle, 0, sizeof(void *));
    return result;
}

/* discovery.c */
void vulkan_probe(DeviceList *devices, Buffer *absence);
VkResult vulkan_create_instance(VkInstance *instance);
/* False if there is no such device, or it cannot run kernels. */
bool vulkan_find_adapter(VkInstance instance, int ordinal, VulkanAdapter *adapter);

/* quirks.c */
FloatControls vulkan_find_float_controls(const VulkanAdapter *adapter);
IrQuirks vulkan_find_quirks(const VulkanAdapter *adapter);
/* Adds those that only a shader on the open device can show. False means diag says why it did not run. */
bool vulkan_measure_quirks(Device *device, Diag *diag);

/* context.c. False means diag says that the driver could not do `what`, and why. */
bool vulkan_check(VkResult result, const char *what, Diag *diag);
/* The same, and notes if the device is gone. */
bool vulkan_check_work(Device *device, VkResult result, const char *what, Diag *diag);
const char *vulkan_error_text(VkResult result);
bool vulkan_open(Device *device, Diag *diag);
void vulkan_close(Device *device);
/* What is recorded between these sees all earlier results, and the host sees its own once `done` is signalled. The
 * host's writes to mapped memory need no barrier, since submitting makes them visible. */
VkResult vulkan_begin_commands(VulkanContext *context);
VkResult vulkan_submit_commands(VulkanContext *context);
/* VK_SUCCESS only if the last submission has run to its end, and VK_TIMEOUT if it is still running after that long. */
VkResult vulkan_await_commands(VulkanContext *context, uint64_t nanoseconds);

/* memory.c */
VkResult vulkan_create_own_buffers(VulkanContext *context);
void vulkan_release_buffer(VulkanContext *context, VulkanBuffer *buffer);
DeviceBuffer *vulkan_buffer_create(Device *device, size_t size);
void vulkan_buffer_destroy(Device *device, DeviceBuffer *buffer);
/* Any command but a launch. */
bool vulkan_transfer(Device *device, const Command *command, Diag *diag);

/* program.c. Appends SPIR-V, or after a failure the compiler's log. */
bool vulkan_compile_glsl(const VulkanContext *context, const char *glsl, shaderc_env_version version, Buffer *out);
/* The layout has its counts and no objects yet. NULL means diag says why. */
Program *vulkan_program_create(Device *device, VulkanProgram layout, const void *spirv, size_t size, const char *entry,
                               Diag *diag);
Program *vulkan_program_from_glsl(Device *device, VulkanProgram layout, const char *glsl, Diag *diag);
Program *vulkan_compile(Device *device, const IrKernel *ir, Diag *diag);
void vulkan_program_destroy(Device *device, Program *handle);

/* foreign.c */
Program *vulkan_load_foreign(Device *device, const ForeignCode *code, Signature *signature, Diag *diag);

/* launch.c */
LaunchResult vulkan_launch(Device *device, Program *program, const Launch *launch, Status *status, Diag *diag);
LaunchResult vulkan_launch_foreign(Device *device, Program *program, const ForeignLaunch *launch, Diag *diag);
