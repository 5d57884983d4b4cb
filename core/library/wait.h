/* A wait that an interrupt ends. */
#pragma once

#include "core/vm/vm.h"

/* The time is on the clock of monotonic_seconds. Gives unit, or VALUE_RAISED on an interrupt. */
Value wait_until(Vm *vm, double time);
