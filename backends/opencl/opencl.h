/* The OpenCL back end: OpenCL C, built by whichever drivers the ICD loader finds. */
#pragma once

#include "core/runtime/backend.h"

extern const Backend opencl_backend;
