/* The back ends of this build. */
#include "backends/cuda/cuda.h"
#include "backends/interpreter/interpreter.h"
#include "backends/native/native.h"
#include "core/runtime/backend.h"

/* In the order CUDA, OpenCL, Vulkan, Native, Interpreter, which the devices' ids follow. */
const Backend *const backend_registry[] = {
    &cuda_backend,
    &native_backend,
    &interpreter_backend,
    NULL,
};
