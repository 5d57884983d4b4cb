/* Launching a loaded CUDA function. */
#pragma once

#include "backends/cuda/program.h"

LaunchResult cuda_launch(Device *device, Program *program, const Launch *launch, Status *status, Diag *diag);
LaunchResult cuda_launch_foreign(Device *device, Program *program, const ForeignLaunch *launch, Diag *diag);
