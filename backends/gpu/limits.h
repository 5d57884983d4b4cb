/* Limits that can be checked only once a kernel has been specialised or compiled. */
#pragma once

#include "core/runtime/backend.h"

/* False means diag gives the limit. The second is for specialised IR, to which passes may have added an array. */
bool gpu_check_shared_bytes(const Device *device, const char *kernel, size_t bytes, Diag *diag);
bool gpu_check_shared_memory(const Device *device, const IrKernel *ir, Diag *diag);
