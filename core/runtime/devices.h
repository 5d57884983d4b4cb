/* What a kernel needs of a device, and where it runs when the default device has not got that. */
#pragma once

#include "core/runtime/runtime.h"

/* Gives the device if it has all that the kernel uses. If not, gives Native for a launch that names no device while the
 * user has chosen none, and the first time says so in a note. Otherwise NULL, and diag says what the device lacks. */
Device *runtime_capable_device(Runtime *runtime, Device *device, bool is_named, const IrKernel *ir, Diag *diag);

/* The device that the user has selected, or NULL while it is left to the default. Selecting NULL leaves it so again. */
Device *runtime_chosen_device(Runtime *runtime);

/* Those of the back end with that name, such as "cuda"; NULL if there is no such back end. It loads no other's driver.
 */
DeviceList *runtime_backend_devices(Runtime *runtime, const char *name);
