/* The Native back end: kernels compiled to SIMD code, and run on all the CPU's cores. */
#pragma once

#include "core/runtime/backend.h"

extern const Backend native_backend;
