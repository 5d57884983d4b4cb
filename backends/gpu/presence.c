/* Looking for a GPU without loading a driver. */
#include "backends/gpu/presence.h"

#include <glob.h>
#include <stdlib.h>

bool gpu_may_be_present(void) {
    /* Mesa's and most others; NVIDIA's; AMD's for compute; WSL's; Arm's; Qualcomm's. */
    static const char device_files[] = "/dev/{dri/renderD*,nvidia*,kfd,dxg,mali*,kgsl*}";
    glob_t found = {0};
    bool has_device_file = glob(device_files, GLOB_BRACE | GLOB_NOSORT, NULL, &found) != GLOB_NOMATCH;
    globfree(&found);
    return has_device_file || getenv("OCL_ICD_VENDORS") || getenv("VK_DRIVER_FILES") || getenv("VK_ICD_FILENAMES");
}
