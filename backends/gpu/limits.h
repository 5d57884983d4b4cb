/* Limits that can be checked only once the passes have added their own needs to a kernel. */
#pragma once

#include "core/runtime/backend.h"

bool gpu_check_shared_memory(const Device *device, const IrKernel *ir, Diag *diag);
