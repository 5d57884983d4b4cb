/* Checking a specialised kernel against a device's limits. */
#include "backends/gpu/limits.h"

bool gpu_check_shared_memory(const Device *device, const IrKernel *ir, Diag *diag) {
    if (ir->shared_bytes <= device->max_shared_bytes)
        return true;
    diag_error(diag, NO_SPAN, "%s needs %zu bytes of shared memory, but a block has at most %zu bytes on %s", ir->name,
               ir->shared_bytes, device->max_shared_bytes, device->name);
    diag_note(diag, "on this device, warp operations and loops that hold a barrier take some shared memory too");
    return false;
}
