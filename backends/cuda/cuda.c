/* The CUDA back end's table, and the devices that it finds. */
#include "backends/cuda/cuda.h"

#include "backends/cuda/foreign.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/ptx.h"
#include "backends/cuda/transfer.h"
#include "backends/source/source.h"

#include <stdio.h>
#include <string.h>

static Device describe_device(const CudaDriver *driver, int ordinal, CuDevice handle) {
    int capability = cuda_capability(driver, handle), processors = 0, version = 0, is_integrated = 0;
    Device device = {.backend = &cuda_backend,
                     .is_gpu = true,
                     .has_float64 = true,
                     .has_int64_atomics = true,
                     .target = ptx_target(capability),
                     .max_block_threads = MAX_BLOCK_THREADS,
                     .max_shared_bytes = MAX_SHARED_BYTES,
                     .ordinal = ordinal};
    driver->device_attribute(&is_integrated, CU_ATTRIBUTE_INTEGRATED, handle);
    device.is_integrated = is_integrated;
    driver->device_name(device.name, sizeof device.name, handle);
    driver->device_memory(&device.memory_bytes, handle);
    driver->device_attribute(&processors, CU_ATTRIBUTE_PROCESSORS, handle);
    device.cores = processors;
    device.compute_capability = capability;
    /* A multiprocessor has at least 64 lanes, at 1 GHz or more. */
    device.brief_work = processors * 64 * 0.5e9;
    driver->version(&version);
    snprintf(device.detail, sizeof device.detail, "compute capability %d.%d, %d multiprocessors, CUDA %d.%d",
             capability / 10, capability % 10, processors, version / 1000, version % 1000 / 10);
    return device;
}

static void probe(DeviceList *devices, Buffer *absence) {
    CudaDriver driver;
    if (!cuda_driver_load(&driver, absence))
        return;
    size_t known = devices->count;
    int count = 0;
    driver.device_count(&count);
    for (int ordinal = 0; ordinal < count; ordinal++) {
        CuDevice handle;
        if (driver.device_get(&handle, ordinal) == CU_SUCCESS && cuda_capability(&driver, handle) >= PTX_OLDEST)
            LIST_PUSH(NULL, devices, describe_device(&driver, ordinal, handle));
    }
    if (devices->count == known)
        buffer_printf(absence, "the NVIDIA driver has no device of compute capability %d.0 or more", PTX_OLDEST / 10);
}

static LaunchResult execute(Device *device, const Command *command, Diag *diag) {
    switch (command->kind) {
    case COMMAND_LAUNCH: return cuda_launch(device, command->program, command->launch, command->status, diag);
    case COMMAND_FOREIGN_LAUNCH: return cuda_launch_foreign(device, command->program, command->foreign, diag);
    default: return cuda_transfer(device, command, diag) ? LAUNCH_DONE : LAUNCH_FAILED;
    }
}

static bool show(const IrKernel *ir, const char *language, Buffer *out, Diag *diag) {
    if (strcmp(language, "ptx") == 0)
        return ptx_show(ir, out, diag);
    source_show(&cuda_dialect, ir, out);
    return true;
}

const Backend cuda_backend = {
    .name = "cuda",
    .framework = "CUDA/PTX",
    .disabled_by = "SPOC_DISABLE_CUDA",
    .probe = probe,
    .open = cuda_open,
    .close = cuda_close,
    .compile = cuda_compile,
    .program_destroy = cuda_program_destroy,
    .execute = execute,
    .finish = cuda_finish,
    .foreign_languages = 1 << FOREIGN_CUDA | 1 << FOREIGN_PTX,
    .load_foreign = cuda_load_foreign,
    .buffers_are_addresses = true,
    .buffer_create = cuda_buffer_create,
    .buffer_destroy = cuda_buffer_destroy,
    .languages = (const char *const[]){"cuda", "ptx", NULL},
    .show = show,
};
