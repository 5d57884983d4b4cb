/* Kernels as host values. */
#pragma once

#include "core/kernel/kernel.h"

bool value_is_kernel(Value value);
Kernel *handle_kernel(Value kernel);
