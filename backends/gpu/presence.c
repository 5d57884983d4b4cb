/* Looking for a GPU without loading a driver. */
#include "backends/gpu/presence.h"

#include "core/base/platform.h"

#include <stdlib.h>

bool gpu_may_be_present(void) {
    return platform_has_gpu_device_file() || getenv("OCL_ICD_VENDORS") || getenv("VK_DRIVER_FILES") ||
           getenv("VK_ICD_FILENAMES");
}
