/* Loading a user's own GLSL or SPIR-V.
 *
 * A driver may do anything at all with a module that is invalid or asks for more than the device has, so each one is
 * validated and held against the device's limits first. */
#include "backends/gpu/blanks.h"
#include "backends/gpu/limits.h"
#include "backends/vulkan/spirv.h"
#include "backends/vulkan/state.h"

/* In C this header defines kDefaultMaxIdBound, so a second file that included it would not link. */
#include <spirv-tools/libspirv.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

typedef struct Loader {
    Arena arena;
    Device *device;
    const VulkanAdapter *adapter;
    const ForeignCode *code;
    spv_context tools;
    Spirv module;
    SpirvNeeds needs;
    Diag *diag;
} Loader;

/* Given no version, or one from before profiles, glslang prints thousands of lines to the standard output. */
static bool check_version(const ForeignCode *code, Diag *diag) {
    enum { FIRST_WITH_PROFILES = 150 };
    const char *at = gpu_skip_blanks(code->text);
    const char *directive = *at == '#' ? at + 1 + strspn(at + 1, " \t") : "";
    if (strncmp(directive, "version", strlen("version")) == 0 &&
        strtol(directive + strlen("version"), NULL, 10) >= FIRST_WITH_PROFILES)
        return true;
    return foreign_refuse_code(code, "a compute shader begins with a line such as `#version 450`", diag);
}

static bool compile(Loader *loader) {
    const ForeignCode *code = loader->code;
    if (code->language == FOREIGN_GLSL && !check_version(code, loader->diag))
        return false;
    Buffer output = {0};
    bool is_compiled = true;
    if (code->language == FOREIGN_GLSL)
        is_compiled = vulkan_compile_glsl(loader->device->state, code->text, shaderc_env_version_vulkan_1_1, &output) ||
                      foreign_refuse_code(code, buffer_text(&output), loader->diag);
    else
        buffer_append(&output, code->text, code->length);
    loader->module = (Spirv){arena_copy(&loader->arena, buffer_text(&output), output.length + 1), output.length / 4};
    bool is_whole = output.length % 4 == 0 && output.length > 0 && loader->module.words[0] == SpvMagicNumber;
    buffer_release(&output);
    return is_compiled &&
           (is_whole || foreign_refuse_code(code, "a module is whole 32-bit words, of which the first is 0x07230203",
                                            loader->diag));
}

static bool validate(Loader *loader) {
    spv_diagnostic problem = NULL;
    bool is_valid =
        spvValidateBinary(loader->tools, loader->module.words, loader->module.count, &problem) == SPV_SUCCESS;
    if (!is_valid)
        foreign_refuse_code(loader->code, problem ? problem->error : "", loader->diag);
    spvDiagnosticDestroy(problem);
    return is_valid;
}

static bool refuse_need(const Loader *loader, const char *instruction) {
    return diag_error(loader->diag, NO_SPAN, "%s needs `%s`, which a shader cannot have on %s", loader->code->origin,
                      instruction, loader->device->name);
}

/* The disassembly begins with the capabilities, one a line, and so gives the name of the one at that place. */
static bool refuse_capability(Loader *loader, size_t place) {
    spv_text text = NULL;
    spvBinaryToText(loader->tools, loader->module.words, loader->module.count, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER,
                    &text, NULL);
    const char *line = text ? text->str : "";
    for (; place > 0 && strchr(line, '\n'); place--)
        line = strchr(line, '\n') + 1;
    refuse_need(loader, arena_strndup(&loader->arena, line, strcspn(line, "\n")));
    spvTextDestroy(text);
    return false;
}

static bool check_features(Loader *loader) {
    const SpirvNeeds *needs = &loader->needs;
    const VulkanFeatures *features = &loader->adapter->features;
    for (size_t i = 0; i < needs->capabilities.count; i++)
        if (!vulkan_allows_capability(features, needs->capabilities.items[i]))
            return refuse_capability(loader, i);
    for (size_t i = 0; i < needs->extensions.count; i++)
        if (!vulkan_allows_extension(features, needs->extensions.items[i]))
            return refuse_need(loader, arena_printf(&loader->arena, "OpExtension \"%s\"", needs->extensions.items[i]));
    return true;
}

static bool check_limits(const Loader *loader) {
    const SpirvNeeds *needs = &loader->needs;
    const VkPhysicalDeviceLimits *limits = &loader->adapter->properties.limits;
    const char *origin = loader->code->origin, *device = loader->device->name;
    if (needs->vector_count > loader->adapter->max_storage_buffers)
        return diag_error(loader->diag, NO_SPAN, "%s takes %u vectors, but a shader has at most %u on %s", origin,
                          needs->vector_count, loader->adapter->max_storage_buffers, device);
    if (needs->constant_bytes > limits->maxPushConstantsSize)
        return diag_error(loader->diag, NO_SPAN, "%s has %u bytes of push constants, but a shader has at most %u on %s",
                          origin, needs->constant_bytes, limits->maxPushConstantsSize, device);
    return gpu_check_shared_bytes(loader->device, origin, needs->shared_bytes, loader->diag);
}

static bool check_block(const Loader *loader, Signature *signature) {
    const VkPhysicalDeviceLimits *limits = &loader->adapter->properties.limits;
    const int32_t *block = signature->block;
    bool fits = true;
    for (int axis = 0; axis < 3; axis++) {
        signature->max_block[axis] = (int32_t)MIN(limits->maxComputeWorkGroupSize[axis], MAX_BLOCK_THREADS);
        signature->max_grid[axis] = (int32_t)MIN(limits->maxComputeWorkGroupCount[axis], INT32_MAX);
        fits = fits && block[axis] > 0 && block[axis] <= signature->max_block[axis];
    }
    signature->max_block_threads = loader->device->max_block_threads;
    return (fits && block[0] * block[1] * block[2] <= signature->max_block_threads) ||
           diag_error(loader->diag, NO_SPAN,
                      "%s has a local size of %d by %d by %d, but a block has 1 to %d threads on %s, and at most %d "
                      "along z",
                      loader->code->origin, block[0], block[1], block[2], signature->max_block_threads,
                      loader->device->name, signature->max_block[2]);
}

static Program *create_program(const Loader *loader) {
    VulkanProgram layout = {.vector_count = loader->needs.vector_count,
                            .constant_bytes = (loader->needs.constant_bytes + 3) / 4 * 4};
    return vulkan_program_create(loader->device, layout, loader->module.words, loader->module.count * 4,
                                 loader->code->kernel_name, loader->diag);
}

Program *vulkan_load_foreign(Device *device, const ForeignCode *code, Signature *signature, Diag *diag) {
    /* GLSL has only main, so a program that gives each language's kernel the same name runs as it is. */
    ForeignCode named = *code;
    if (code->language == FOREIGN_GLSL)
        named.kernel_name = "main";
    code = &named;
    Loader loader = {
        .device = device, .adapter = &((VulkanContext *)device->state)->adapter, .code = code, .diag = diag};
    bool is_recent = loader.adapter->properties.apiVersion >= VK_API_VERSION_1_2;
    loader.tools = spvContextCreate(is_recent ? SPV_ENV_VULKAN_1_2 : SPV_ENV_VULKAN_1_1);
    bool is_fit = compile(&loader) && validate(&loader) &&
                  spirv_read(code, loader.module, signature, &loader.needs, diag) && check_features(&loader) &&
                  check_limits(&loader) && check_block(&loader, signature);
    Program *program = is_fit ? create_program(&loader) : NULL;
    spvContextDestroy(loader.tools);
    arena_release(&loader.arena);
    return program;
}
