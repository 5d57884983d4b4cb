/* Devices as host values. */
#pragma once

#include "core/runtime/backend.h"
#include "core/vm/value.h"

Device *handle_device(Value device);
Value handle_of_device(Vm *vm, Device *device);
