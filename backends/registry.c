/* The back ends of this build. */
#include "backends/cuda/cuda.h"
#include "backends/interpreter/interpreter.h"
#include "backends/native/native.h"
#include "backends/opencl/opencl.h"
#include "backends/source/metal.h"
#include "backends/vulkan/vulkan.h"

/* The devices' ids follow this order. */
const Backend *const backend_registry[] = {
    &cuda_backend, &opencl_backend, &vulkan_backend, &native_backend, &interpreter_backend, &metal_source, NULL,
};
