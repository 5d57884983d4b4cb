/* Running a kernel written in another language. Its code is unchecked, but its arguments and sizes are not. */
#pragma once

#include "core/runtime/geometry.h"
#include "core/runtime/vector.h"

/* A vector, or else a number. */
typedef struct ForeignArgument {
    Vector *vector; /* a collection must not free it */
    IrType type;    /* the number's own width, which counts only where the driver does not tell the parameter's */
    int64_t integer;
    double real;
} ForeignArgument;

typedef struct ForeignRequest {
    Device *device;
    ForeignCode code;
    LaunchSizes sizes;
    const ForeignArgument *arguments;
    size_t argument_count;
    bool injects_lengths; /* each vector is followed by its length */
} ForeignRequest;

/* Returns when the kernel has ended. After LAUNCH_FAILED and LAUNCH_LOST, diag says why. */
LaunchResult runtime_launch_foreign(Runtime *runtime, const ForeignRequest *request, Diag *diag);
