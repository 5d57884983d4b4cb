/* Running a kernel's IR on a device. */
#pragma once

#include "core/runtime/geometry.h"
#include "core/runtime/vector.h"

typedef struct LaunchRequest {
    Device *device;
    const IrKernel *ir; /* made for the geometry's block */
    Geometry geometry;
    const IrBits *scalars;  /* one for each of ir->params */
    Vector *const *vectors; /* one for each IR_VECTOR memory, by its slot; a collection must not free them */
    Span site;              /* where the user wrote the launch */
    bool *is_checked;       /* whether the kernel has had its check for races; NULL if it is to have none */
} LaunchRequest;

/* Returns when the kernel has ended and its output is with the sink. A fault is always LAUNCH_REPORTED, and a refusal
 * LAUNCH_FAILED; after those and LAUNCH_LOST, diag says why. An interrupt before the kernel began is LAUNCH_FAILED too.
 */
LaunchResult runtime_launch(Runtime *runtime, const LaunchRequest *request, Diag *diag);

/* Makes a vector current on a device, as a launch there would. False means diag says why. */
bool runtime_send_vector(Runtime *runtime, Device *device, Vector *vector, Diag *diag);
