/* A program's first launch on a driver that runs on the CPU. PoCL and lavapipe make their machine code only then, which
 * may take minutes, so that launch is a job (jobs.h). */
#pragma once

#include "core/runtime/runtime.h"

static inline bool device_compiles_at_launch(const Device *device) {
    return !device->is_gpu && device->backend->buffer_create;
}

/* As a COMMAND_LAUNCH. False means that it was abandoned, as diag says: the kernel may still start, and stop at
 * once, and until then the device is not to be called (see runtime_await_device). */
bool first_launch_run(Runtime *runtime, Device *device, Program *program, const Launch *launch, Status *status,
                      LaunchResult *result, Diag *diag);
