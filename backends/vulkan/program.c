/* From IR to a compute pipeline, by way of GLSL and SPIR-V. */
#include "backends/gpu/limits.h"
#include "backends/source/source.h"
#include "backends/vulkan/state.h"

#include <stdlib.h>

static bool check_limits(const Device *device, const IrKernel *ir, Diag *diag) {
    const VulkanAdapter *adapter = &((VulkanContext *)device->state)->adapter;
    uint32_t max_vectors = adapter->properties.limits.maxPerStageDescriptorStorageBuffers - 1;
    size_t max_scalars = VULKAN_SCALAR_BYTES / sizeof(IrBits);
    if (ir->has_int64 && !adapter->has_int64)
        return diag_error(diag, NO_SPAN, "%s uses int64, which %s does not have", ir->name, device->name);
    if (ir->vector_count > max_vectors)
        return diag_error(diag, NO_SPAN, "%s uses %u vectors, but a kernel has at most %u on %s", ir->name,
                          ir->vector_count, max_vectors, device->name);
    if (ir->params.count > max_scalars)
        return diag_error(diag, NO_SPAN, "%s uses %zu scalars, but a kernel has at most %zu on %s", ir->name,
                          ir->params.count, max_scalars, device->name);
    return gpu_check_shared_memory(device, ir, diag);
}

static VkResult create_descriptors(VkDevice device, VulkanProgram *program) {
    uint32_t count = GLSL_FIRST_VECTOR_BINDING + program->vector_count;
    VkDescriptorSetLayoutBinding *bindings = memory_alloc(count * sizeof *bindings);
    for (uint32_t i = 0; i < count; i++)
        bindings[i] =
            (VkDescriptorSetLayoutBinding){i, vulkan_descriptor_type(i), 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = count, .pBindings = bindings};
    VkResult result = vkCreateDescriptorSetLayout(device, &layout, NULL, &program->set_layout);
    free(bindings);

    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count}};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = COUNT_OF(sizes),
                                       .pPoolSizes = sizes};
    result = result ? result : vkCreateDescriptorPool(device, &pool, NULL, &program->pool);
    VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = program->pool,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &program->set_layout};
    return result ? result : vkAllocateDescriptorSets(device, &set, &program->set);
}

static VkResult create_pipeline(VkDevice device, VulkanProgram *program, const void *code, size_t size) {
    VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, VULKAN_GRID_BYTES};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &program->set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &constants};
    VkResult result = vkCreatePipelineLayout(device, &layout, NULL, &program->layout);
    VkShaderModuleCreateInfo shader = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
    VkShaderModule module = VK_NULL_HANDLE;
    result = result ? result : vkCreateShaderModule(device, &shader, NULL, &module);
    VkComputePipelineCreateInfo pipeline = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                            .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                      .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                      .module = module,
                                                      .pName = "main"},
                                            .layout = program->layout};
    result = result ? result : vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &pipeline, NULL, &program->pipeline);
    vkDestroyShaderModule(device, module, NULL);
    return result;
}

static bool build(VulkanContext *context, VulkanProgram *program, const Buffer *glsl, Diag *diag) {
    if (!context->compiler)
        context->compiler = shaderc_compiler_initialize();
    shaderc_compilation_result_t spirv = shaderc_compile_into_spv(context->compiler, glsl->data, glsl->length,
                                                                  shaderc_compute_shader, "kernel", "main", NULL);
    bool is_built = false;
    if (!spirv || shaderc_result_get_compilation_status(spirv) != shaderc_compilation_status_success) {
        diag_error(diag, NO_SPAN, "shaderc could not compile the kernel: %s",
                   spirv ? shaderc_result_get_error_message(spirv) : "it did not start");
    } else {
        VkResult result = create_descriptors(context->handle, program);
        if (result == VK_SUCCESS)
            result = create_pipeline(context->handle, program, shaderc_result_get_bytes(spirv),
                                     shaderc_result_get_length(spirv));
        is_built = vulkan_check(result, "build the kernel", diag);
    }
    shaderc_result_release(spirv);
    return is_built;
}

Program *vulkan_compile(Device *device, const IrKernel *ir, Diag *diag) {
    if (!check_limits(device, ir, diag))
        return NULL;
    VulkanProgram *program = memory_alloc(sizeof *program);
    *program = (VulkanProgram){.scalar_count = ir->params.count, .vector_count = ir->vector_count};
    Buffer glsl = {0};
    source_print(device->is_gpu ? &glsl_dialect : &glsl_wary_dialect, ir, NULL, &glsl);
    if (!build(device->state, program, &glsl, diag)) {
        vulkan_program_destroy(device, program);
        program = NULL;
    }
    buffer_release(&glsl);
    return program;
}

void vulkan_program_destroy(Device *device, Program *handle) {
    VulkanContext *context = device->state;
    VulkanProgram *program = handle;
    if (!context->is_hung) {
        vkDestroyPipeline(context->handle, program->pipeline, NULL);
        vkDestroyPipelineLayout(context->handle, program->layout, NULL);
        vkDestroyDescriptorPool(context->handle, program->pool, NULL);
        vkDestroyDescriptorSetLayout(context->handle, program->set_layout, NULL);
    }
    free(program);
}
