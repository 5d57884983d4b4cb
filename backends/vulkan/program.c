/* From IR to a compute pipeline, by way of GLSL and SPIR-V. */
#include "backends/gpu/limits.h"
#include "backends/source/source.h"
#include "backends/vulkan/state.h"

#include <stdlib.h>
#include <string.h>

static bool check_limits(const Device *device, const IrKernel *ir, Diag *diag) {
    const VulkanAdapter *adapter = &((VulkanContext *)device->state)->adapter;
    uint32_t max_vectors = adapter->max_storage_buffers - 1;
    size_t max_scalars = VULKAN_SCALAR_BYTES / sizeof(IrBits);
    if (ir->vector_count > max_vectors)
        return diag_error(diag, NO_SPAN, "%s uses %u vectors, but a kernel has at most %u on %s", ir->name,
                          ir->vector_count, max_vectors, device->name);
    if (ir->params.count > max_scalars)
        return diag_error(diag, NO_SPAN, "%s uses %zu scalars, but a kernel has at most %zu on %s", ir->name,
                          ir->params.count, max_scalars, device->name);
    return gpu_check_shared_memory(device, ir, diag);
}

static uint32_t binding_count(const VulkanProgram *program) {
    return program->first_vector_binding + program->vector_count;
}

static VkResult create_set_layout(VkDevice device, VulkanProgram *program) {
    uint32_t count = binding_count(program);
    VkDescriptorSetLayoutBinding *bindings = memory_alloc(count * sizeof *bindings);
    for (uint32_t i = 0; i < count; i++)
        bindings[i] =
            (VkDescriptorSetLayoutBinding){i, vulkan_descriptor_type(program, i), 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = count, .pBindings = bindings};
    VkResult result = vk.CreateDescriptorSetLayout(device, &layout, NULL, &program->set_layout);
    free(bindings);
    return vulkan_made(result, &program->set_layout);
}

/* The set has a pool to itself, none of whose sizes may be 0. */
static VkResult create_set(VkDevice device, VulkanProgram *program) {
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1},
                                    {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, binding_count(program) + 1}};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = COUNT_OF(sizes),
                                       .pPoolSizes = sizes};
    VkResult result = vulkan_made(vk.CreateDescriptorPool(device, &pool, NULL, &program->pool), &program->pool);
    VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = program->pool,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &program->set_layout};
    return result ? result : vk.AllocateDescriptorSets(device, &set, &program->set);
}

static VkResult create_layout(VkDevice device, VulkanProgram *program) {
    VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, program->constant_bytes};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &program->set_layout,
                                         .pushConstantRangeCount = program->constant_bytes > 0,
                                         .pPushConstantRanges = &constants};
    return vulkan_made(vk.CreatePipelineLayout(device, &layout, NULL, &program->layout), &program->layout);
}

static VkResult create_pipeline(VkDevice device, VulkanProgram *program, const void *code, size_t size,
                                const char *entry) {
    VkShaderModuleCreateInfo shader = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
    VkShaderModule module = VK_NULL_HANDLE;
    VkResult result = vulkan_made(vk.CreateShaderModule(device, &shader, NULL, &module), &module);
    VkComputePipelineCreateInfo pipeline = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                            .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                      .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                      .module = module,
                                                      .pName = entry},
                                            .layout = program->layout};
    result =
        result ? result : vk.CreateComputePipelines(device, VK_NULL_HANDLE, 1, &pipeline, NULL, &program->pipeline);
    vk.DestroyShaderModule(device, module, NULL);
    return result;
}

Program *vulkan_program_create(Device *device, VulkanProgram layout, const void *spirv, size_t size, const char *entry,
                               Diag *diag) {
    VkDevice handle = ((VulkanContext *)device->state)->handle;
    VulkanProgram *program = memory_alloc(sizeof *program);
    *program = layout;
    VkResult result = create_set_layout(handle, program);
    result = result ? result : create_set(handle, program);
    result = result ? result : create_layout(handle, program);
    result = result ? result : create_pipeline(handle, program, spirv, size, entry);
    if (vulkan_check(result, "build the kernel", diag))
        return program;
    vulkan_program_destroy(device, program);
    return NULL;
}

bool vulkan_compile_glsl(const VulkanContext *context, const char *glsl, shaderc_env_version version, Buffer *out) {
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan, version);
    shaderc_compilation_result_t result = shaderc_compile_into_spv(
        context->compiler, glsl, strlen(glsl), shaderc_compute_shader, FOREIGN_FILE_NAME, "main", options);
    bool is_compiled = result && shaderc_result_get_compilation_status(result) == shaderc_compilation_status_success;
    if (is_compiled)
        buffer_append(out, shaderc_result_get_bytes(result), shaderc_result_get_length(result));
    else
        buffer_puts(out, result ? shaderc_result_get_error_message(result) : "the compiler did not start");
    shaderc_result_release(result);
    shaderc_compile_options_release(options);
    return is_compiled;
}

Program *vulkan_program_from_glsl(Device *device, VulkanProgram layout, const char *glsl, Diag *diag) {
    Buffer output = {0};
    Program *program = NULL;
    if (vulkan_compile_glsl(device->state, glsl, shaderc_env_version_vulkan_1_0, &output))
        program = vulkan_program_create(device, layout, output.data, output.length, "main", diag);
    else
        diag_error(diag, NO_SPAN, "shaderc could not compile the kernel: %s", buffer_text(&output));
    buffer_release(&output);
    return program;
}

Program *vulkan_compile(Device *device, const IrKernel *ir, Diag *diag) {
    if (!check_limits(device, ir, diag))
        return NULL;
    VulkanProgram layout = {.first_vector_binding = GLSL_FIRST_VECTOR_BINDING,
                            .constant_bytes = VULKAN_GRID_BYTES,
                            .scalar_count = ir->params.count,
                            .vector_count = ir->vector_count};
    SourceOptions options = {.quirks = device->target.quirks,
                             .float_controls = ((VulkanContext *)device->state)->adapter.float_controls,
                             .has_float64 = device->has_float64};
    Buffer glsl = {0};
    source_print(&glsl_dialect, &options, ir, NULL, &glsl);
    Program *program = vulkan_program_from_glsl(device, layout, glsl.data, diag);
    buffer_release(&glsl);
    return program;
}

void vulkan_program_destroy(Device *device, Program *handle) {
    VulkanContext *context = device->state;
    VulkanProgram *program = handle;
    if (!context->is_hung) {
        vk.DestroyPipeline(context->handle, program->pipeline, NULL);
        vk.DestroyPipelineLayout(context->handle, program->layout, NULL);
        vk.DestroyDescriptorPool(context->handle, program->pool, NULL);
        vk.DestroyDescriptorSetLayout(context->handle, program->set_layout, NULL);
    }
    free(program);
}
