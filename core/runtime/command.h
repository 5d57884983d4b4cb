/* Commands: all the work that an open device is ever given. Each is plain data, checked before a back end sees it. */
#pragma once

#include "core/array/view.h"
#include "core/base/sink.h"
#include "core/ir/status.h"
#include "core/runtime/foreign_code.h"
#include "core/runtime/profile.h"

/* Both are the back end's own types, behind pointers that nothing else follows. */
typedef void Program;
typedef void DeviceBuffer;

/* A vector's whole storage, as a launch passes it. */
typedef struct LaunchVector {
    DeviceBuffer *buffer; /* the host's elements, on a device without buffers of its own; NULL if empty */
    size_t size;          /* in bytes; a buffer of the device's own is padded to a multiple of 16 */
} LaunchVector;

typedef struct Launch {
    const IrKernel *ir; /* as it was before ir_specialise, with this launch's own sites */
    int32_t grid[3];    /* in blocks; none is 0, and each axis has at most 2^31 threads */
    const IrBits *scalars;
    const LaunchVector *vectors;
    Vector *const *views; /* of those, for a report that gives an element's own index; it may be NULL */
    const Interrupt *interrupt;
    double work;      /* a bound on its operations, which may be infinite */
    Profile *profile; /* for a back end that can profile: where to add the costs, or NULL */
    /* With a profile: where to add the accesses, or NULL. A race is then recorded there, and is no fault. */
    TraceLaunch *trace;
    /* Unless 0, the launch only looks for mistakes. It is done after about so many operations, wherever it has got to,
     * and takes it that fences and atomics order what they seem to. */
    uint64_t step_limit;
} Launch;

/* It fits the signature, and no size is 0. */
typedef struct ForeignLaunch {
    const Signature *signature;
    const ForeignValue *values; /* one for each parameter */
    const int32_t *grid, *block;
    const Interrupt *interrupt;
} ForeignLaunch;

/* A place in a DeviceBuffer, or in the host's memory. */
typedef struct Place {
    void *memory;
    size_t offset; /* in bytes */
} Place;

/* The size is never 0, and the two ranges do not overlap. */
typedef struct Transfer {
    Place to, from;
    size_t size;
    uint32_t word; /* what a fill repeats, in place of `from`; its offset and size are whole words */
} Transfer;

typedef enum CommandKind {
    COMMAND_LAUNCH,
    COMMAND_FOREIGN_LAUNCH, /* only for a back end with foreign languages; it reports no fault */
    /* The rest are only for a device with buffers of its own, and end in LAUNCH_DONE or LAUNCH_FAILED. */
    COMMAND_UPLOAD,
    COMMAND_DOWNLOAD,
    COMMAND_COPY,
    COMMAND_FILL,
} CommandKind;

typedef struct Command {
    CommandKind kind;
    Program *program; /* of either launch */
    Status *status;   /* where COMMAND_LAUNCH reports a fault */
    union {
        const Launch *launch;
        const ForeignLaunch *foreign;
        Transfer transfer;
    };
} Command;

typedef enum LaunchResult {
    LAUNCH_DONE,
    LAUNCH_FAULTED,  /* the status says where */
    LAUNCH_REPORTED, /* a fault that only this back end finds, such as a data race: diag describes it */
    LAUNCH_INTERRUPTED,
    LAUNCH_FAILED, /* the driver refused: diag says why */
    LAUNCH_LOST,   /* diag says why; only the destroy functions and close may follow, and they must not wait */
} LaunchResult;

/* As a message words it: "copy a vector to the device". */
static inline const char *transfer_action(CommandKind kind) {
    switch (kind) {
    case COMMAND_UPLOAD: return "copy a vector to the device";
    case COMMAND_DOWNLOAD: return "copy a vector from the device";
    case COMMAND_COPY: return "copy a vector";
    default: return "fill a vector";
    }
}

static inline void *place_on_host(Place place) {
    return (char *)place.memory + place.offset;
}
