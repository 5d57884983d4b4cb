/* The Vulkan back end's table. A build without the loader can still show a kernel's source. */
#include "backends/vulkan/vulkan.h"

#include "backends/gpu/presence.h"
#include "backends/source/source.h"

#ifdef ISAREK_VULKAN
#include "backends/vulkan/state.h"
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
    .launch = vulkan_launch,
    .foreign_languages = 1 << FOREIGN_GLSL | 1 << FOREIGN_SPIRV,
    .load_foreign = vulkan_load_foreign,
    .launch_foreign = vulkan_launch_foreign,
    .buffer_create = vulkan_buffer_create,
    .buffer_destroy = vulkan_buffer_destroy,
    .buffer_zero = vulkan_buffer_zero,
    .upload = vulkan_upload,
    .download = vulkan_download,
#endif
    .languages = (const char *const[]){"glsl", NULL},
    .show = show,
};
