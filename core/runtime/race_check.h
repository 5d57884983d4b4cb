/* The check that a kernel gets at its first small launch: a run on the Interpreter, over copies of what it writes. */
#pragma once

#include "core/runtime/launch.h"

/* Warns of a race or of a read of uninitialised shared memory, and has no other effect that a program can see. It sets
 * *request->is_checked, unless the launch is too large for it, or is about to fail. */
void race_check(Runtime *runtime, const LaunchRequest *request);
