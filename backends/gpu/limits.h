/* Limits that can be checked only once a kernel has been specialised or compiled. */
#pragma once

#include "core/runtime/backend.h"

bool gpu_check_shared_bytes(const Device *device, const char *kernel, size_t bytes, Diag *diag);
bool gpu_check_shared_memory(const Device *device, const IrKernel *ir, Diag *diag);
