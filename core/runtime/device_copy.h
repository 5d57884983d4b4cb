/* Copies and fills within one device's memory: a command where the bytes are contiguous, and otherwise a kernel. */
#pragma once

#include "core/runtime/launch.h"

/* The kernels that have been made so far, one for each size of element and rank. {0} is empty. */
typedef struct CopyKernels {
    Arena arena;
    LIST(const IrKernel *) kernels;
} CopyKernels;

/* Whether the device can work on the view's elements where they are. */
bool device_can_copy(const Device *device, const Vector *view);

/* As vector_assign and vector_fill, for views of one kind that share no element and are not empty. They bring both
 * storages to the device. False means diag says why. */
bool device_copy(Device *device, const Vector *target, const Vector *source, Diag *diag);
bool device_fill(Device *device, const Vector *target, const void *element, Diag *diag);
