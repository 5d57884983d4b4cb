/* The OpenCL back end's table. A build without its headers can still show a kernel's source. */
#include "backends/opencl/opencl.h"

#include "backends/gpu/presence.h"
#include "backends/source/source.h"

#ifdef ISAREK_OPENCL
#include "backends/opencl/state.h"

static LaunchResult execute(Device *device, const Command *command, Diag *diag) {
    switch (command->kind) {
    case COMMAND_LAUNCH: return opencl_launch(device, command->program, command->launch, command->status, diag);
    case COMMAND_FOREIGN_LAUNCH: return opencl_launch_foreign(device, command->program, command->foreign, diag);
    default: return opencl_transfer(device, command, diag) ? LAUNCH_DONE : LAUNCH_FAILED;
    }
}
#else
static void opencl_probe(DeviceList *devices, Buffer *absence) {
    (void)devices;
    buffer_puts(absence, "this build has no OpenCL back end");
}
#endif

static bool show(const IrKernel *ir, const char *language, Buffer *out, Diag *diag) {
    (void)language, (void)diag;
    source_show(&opencl_dialect, ir, out);
    return true;
}

const Backend opencl_backend = {
    .name = "opencl",
    .framework = "OpenCL",
    .disabled_by = "SPOC_DISABLE_OPENCL",
    .probe = opencl_probe,
    .may_have_gpu = gpu_may_be_present,
#ifdef ISAREK_OPENCL
    .open = opencl_open,
    .close = opencl_close,
    .compile = opencl_compile,
    .program_destroy = opencl_program_destroy,
    .execute = execute,
    .foreign_languages = 1 << FOREIGN_OPENCL,
    .load_foreign = opencl_load_foreign,
    .buffer_create = opencl_buffer_create,
    .buffer_destroy = opencl_buffer_destroy,
#endif
    .languages = (const char *const[]){"opencl", NULL},
    .show = show,
};
