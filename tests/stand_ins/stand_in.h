/* Stand-ins for devices that we lack, so that any program or random kernel can be tried for them unchanged.
 *
 * Each takes every kernel through as much of the real route as can be had without the hardware, and leaves the rest of
 * the launch to Native. What became of each kernel is a line of the file that STAND_IN_LOG names. */
#pragma once

#include "core/runtime/backend.h"

extern const Backend metal_stand_in, radv_stand_in, offline_stand_in;

/* A device's state. */
typedef struct StandIn {
    Device native;
    Device vulkan; /* of radv_stand_in */
} StandIn;

/* A program. Its parts are made at its first launch, which has the IR from before it was specialised. */
typedef struct StandInProgram {
    Program *native;
    struct MetalLibrary *metal;
} StandInProgram;

/* One that has every capability. */
Device stand_in_device(const Backend *backend, IrTarget target);
bool stand_in_open(Device *device, Diag *diag);
void stand_in_close(Device *device);
void stand_in_destroy(Device *device, Program *handle);
/* Runs the launch on Native. */
LaunchResult stand_in_execute(Device *device, const Command *command, Diag *diag);

void stand_in_log(const char *outcome, const char *kernel);
/* Gives the text to a shell command as the file $SOURCE. False means diag has all that the command printed. */
bool stand_in_run_compiler(const char *command, const char *text, Diag *diag);
