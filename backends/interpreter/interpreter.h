/* The Interpreter: the device that defines what the IR means, and finds races and uninitialised reads. */
#pragma once

#include "core/runtime/backend.h"

extern const Backend interpreter_backend;
