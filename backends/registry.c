/* The back ends of this build. */
#include "backends/interpreter/interpreter.h"
#include "core/runtime/backend.h"

/* In the order CUDA, OpenCL, Vulkan, Native, Interpreter, which the devices' ids follow. */
const Backend *const backend_registry[] = {
    &interpreter_backend,
    NULL,
};
