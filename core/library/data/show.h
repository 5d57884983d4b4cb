/* What Display's pictures share with its tables and charts. */
#pragma once

#include "core/display/range.h"
#include "core/library/arguments.h"

/* An optional ~range. Without it the range is empty. */
bool read_range(Vm *vm, const char *who, Value option, Range *range);

/* Sends the bundle to the front end, unless an interrupt may have cut it short, and releases its buffers. */
Value show_bundle(Vm *vm, Bundle *bundle, ShowMode mode);
