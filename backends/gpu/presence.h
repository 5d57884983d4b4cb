/* Whether it is worth loading OpenCL's and Vulkan's drivers to look for a GPU. Those that run on the CPU take 60 MB. */
#pragma once

#include <stdbool.h>

/* False only if the system has no GPU's device file, and the user has named no drivers. */
bool gpu_may_be_present(void);
