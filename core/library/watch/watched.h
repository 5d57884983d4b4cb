/* Calling a function with its launches on the Interpreter. */
#pragma once

#include "core/runtime/profile.h"
#include "core/vm/vm.h"

/* Calls `function ()`, and adds its launches to the profile, which the caller releases. False means that it raised. */
bool call_watched(Vm *vm, Value function, Profile *profile);
