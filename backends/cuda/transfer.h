/* Moving bytes to, from and within a CUDA device. */
#pragma once

#include "backends/cuda/context.h"

/* Any command but a launch. */
bool cuda_transfer(Device *device, const Command *command, Diag *diag);
