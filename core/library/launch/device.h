/* Devices as host values. */
#pragma once

#include "core/runtime/backend.h"
#include "core/vm/value.h"

Device *handle_device(Value device);
