/* Devices as host values. */
#pragma once

#include "core/runtime/backend.h"
#include "core/vm/vm.h"

Value handle_of_device(Vm *vm, Device *device);
Device *handle_device(Value device);
