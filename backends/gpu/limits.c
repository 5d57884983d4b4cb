/* Checking a kernel against a device's limits. */
#include "backends/gpu/limits.h"

bool gpu_check_shared_bytes(const Device *device, const char *kernel, size_t bytes, Diag *diag) {
    return bytes <= device->max_shared_bytes ||
           diag_error(diag, NO_SPAN, "%s needs %zu bytes of shared memory, but a block has at most %zu bytes on %s",
                      kernel, bytes, device->max_shared_bytes, device->name);
}

bool gpu_check_shared_memory(const Device *device, const IrKernel *ir, Diag *diag) {
    if (gpu_check_shared_bytes(device, ir->name, ir->shared_bytes, diag))
        return true;
    diag_note(diag, "on this device, warp operations and loops that hold a barrier take some shared memory too");
    return false;
}
