/* The back ends of this build. */
#include "core/runtime/backend.h"

/* In the order CUDA, OpenCL, Vulkan, Native, Interpreter, which the devices' ids follow. */
const Backend *const backend_registry[] = {
    NULL,
};
