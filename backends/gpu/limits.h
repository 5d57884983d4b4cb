/* Limits that can be checked only once a kernel has been specialised, compiled or run. */
#pragma once

#include "core/runtime/backend.h"

/* False means diag gives the limit. The second is for specialised IR, to which passes may have added an array. */
bool gpu_check_shared_bytes(const Device *device, const char *kernel, size_t bytes, Diag *diag);
bool gpu_check_shared_memory(const Device *device, const IrKernel *ir, Diag *diag);

/* For a driver that has cut a kernel's loops short. This outranks a failed check, which that may have caused. */
LaunchResult gpu_report_cut_short(const Device *device, const IrKernel *ir, Diag *diag);
