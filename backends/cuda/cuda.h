/* The CUDA back end: LLVM's PTX, loaded by NVIDIA's driver. */
#pragma once

#include "core/runtime/backend.h"

extern const Backend cuda_backend;
