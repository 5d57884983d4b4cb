/* The Vulkan back end's table. A build without its headers or shaderc can still show a kernel's source. */
#include "backends/vulkan/vulkan.h"

#include "backends/gpu/presence.h"
#include "backends/source/source.h"

#ifdef ISAREK_VULKAN
#include "backends/vulkan/state.h"

static LaunchResult execute(Device *device, const Command *command, Diag *diag) {
    switch (command->kind) {
    case COMMAND_LAUNCH: return vulkan_launch(device, command->program, command->launch, command->status, diag);
    case COMMAND_FOREIGN_LAUNCH: return vulkan_launch_foreign(device, command->program, command->foreign, diag);
    default: return vulkan_transfer(device, command, diag) ? LAUNCH_DONE : LAUNCH_FAILED;
    }
}
#else
static void vulkan_probe(DeviceList *devices, Buffer *absence) {
    (void)devices;
    buffer_puts(absence, "this build has no Vulkan back end");
}
#endif

static bool show(const IrKernel *ir, const char *language, Buffer *out, Diag *diag) {
    (void)language, (void)diag;
    source_show(&glsl_dialect, ir, out);
    return true;
}

const Backend vulkan_backend = {
    .name = "vulkan",
    .framework = "Vulkan",
    .disabled_by = "SPOC_DISABLE_VULKAN",
    .probe = vulkan_probe,
    .may_have_gpu = gpu_may_be_present,
#ifdef ISAREK_VULKAN
    .open = vulkan_open,
    .close = vulkan_close,
    .compile = vulkan_compile,
    .program_destroy = vulkan_program_destroy,
    .execute = execute,
    .foreign_languages = 1 << FOREIGN_GLSL | 1 << FOREIGN_SPIRV,
    .load_foreign = vulkan_load_foreign,
    .buffer_create = vulkan_buffer_create,
    .buffer_destroy = vulkan_buffer_destroy,
#endif
    .languages = (const char *const[]){"glsl", NULL},
    .show = show,
};
