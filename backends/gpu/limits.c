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

static void find_first_loop(void *found, IrNode *node) {
    const IrNode **first = found;
    if (!*first && ir_op_is_loop(node->op))
        *first = node;
}

LaunchResult gpu_report_cut_short(const Device *device, const IrKernel *ir, Diag *diag) {
    const IrNode *loop = NULL;
    ir_walk(&ir->body, find_first_loop, &loop);
    diag_error(diag, loop ? loop->span : ir->span, "%s cut the loops of %s short", device->name, ir->name);
    diag_note(diag, "this driver ends a kernel's loops after 65535 iterations in all, so the results would be wrong");
    diag_hint(diag, "run it on another device, such as #device \"native\"");
    return LAUNCH_REPORTED;
}
