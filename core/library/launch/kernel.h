/* Kernels as host values. */
#pragma once

#include "core/kernel/kernel.h"

Kernel *handle_kernel(Value kernel);
