/* The runtime's state, shared by the files of this folder alone. */
#pragma once

#include "core/base/thread.h"
#include "core/runtime/buffers.h"
#include "core/runtime/device_copy.h"
#include "core/runtime/foreign_programs.h"
#include "core/runtime/host_memory.h"
#include "core/runtime/jobs.h"
#include "core/runtime/launch_lints.h"
#include "core/runtime/programs.h"
#include "core/runtime/proofs.h"

/* What the runtime holds on an open device. */
typedef struct DeviceUse {
    ProgramCache programs;
    ForeignCache foreign;
    BufferPool buffers;
    LIST(SpareBuffer) orphans; /* of vectors that were freed while an abandoned launch owned the device */
    bool is_lost;              /* by that launch, which no one has been told yet */
} DeviceUse;

/* A back end, and what probing it found. */
typedef struct Driver {
    const Backend *backend;
    size_t place; /* in the registry */
    bool is_probed;
    DeviceList devices;
    Buffer absence;
    Backend inherited; /* what stands in for the back end in the child of a fork */
} Driver;

struct Runtime {
    Sink *sink;
    Interrupt *interrupt;
    Jobs jobs;
    pthread_t warmer;
    bool is_warming;
    void (*collect)(void *context);
    void *collect_context;

    const Backend *const *registry;
    LIST(Driver) drivers; /* those of its rows that can have devices */
    Device *selected;
    Profile *profile; /* NULL unless launches are being profiled */
    bool skips_race_checks;
    bool is_guest;

    Storage *storages;
    LIST(Storage *) shared;
    size_t vector_bytes, vector_limit; /* of all storages, wherever their elements are */
    Account account;
    HostPool host_pool;
    CopyKernels copy_kernels;

    uint64_t launch_count;
    LintMemo lints;
    ProofMemo proofs;
    Vector *print_log; /* made when a kernel first prints */
    /* Kept from launch to launch, so that a launch allocates nothing. */
    LIST(IrBits) scalars;
    LIST(Vector *) vectors;
    LIST(LaunchVector) buffers;
};

/* inherited.c. False means that the driver's absence, or diag, says that a parent process loaded it. */
bool driver_may_load(Driver *driver);
bool driver_check_inherited(Device *device, Diag *diag);

/* The one that can profile, and that finds races; NULL among back ends that have none. */
Device *runtime_checking_device(Runtime *runtime);
/* Frees the vectors that nothing reaches, which unlinks their storage. */
void runtime_collect(Runtime *runtime);
/* Before an open device is called: waits for any launch that was abandoned on it. False means diag says why, and the
 * device may then have been closed. */
bool runtime_await_device(Runtime *runtime, Device *device, Diag *diag);
/* For a device that is open, it only awaits it. */
bool runtime_open_device(Runtime *runtime, Device *device, Diag *diag);
/* Gives the result of a launch, which is LAUNCH_LOST also if it failed on a broken device. It then closes the device,
 * and adds to diag what went with it. */
LaunchResult runtime_end_launch(Runtime *runtime, Device *device, LaunchResult result, Diag *diag);
