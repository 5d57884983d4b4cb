/* The Vulkan back end: GLSL, compiled by shaderc and run as a compute shader. */
#pragma once

#include "core/runtime/backend.h"

extern const Backend vulkan_backend;
