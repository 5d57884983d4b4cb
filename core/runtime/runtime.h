/* The runtime: a session's devices, the selected one, and the programs compiled for them.
 *
 * A back end's driver is loaded only when a question needs it. */
#pragma once

#include "core/base/account.h"
#include "core/runtime/backend.h"

typedef struct Runtime Runtime;

Runtime *runtime_create(const Backend *const *backends, Sink *sink, Interrupt *interrupt);
/* After every vector is gone. It waits for abandoned jobs. */
void runtime_destroy(Runtime *runtime);
/* For a session that waits for its user: starts the compilers in the background. At most once. */
void runtime_warm(Runtime *runtime);
/* For a session inside another program, before any device is opened: devices then share that program's memory. */
void runtime_become_guest(Runtime *runtime);
/* In the child of a fork, before any other call. Only the devices that need no driver go on working. */
void runtime_after_fork(Runtime *runtime);
/* Vectors are charged to it, and so should be whatever else competes with them for memory. */
Account *runtime_account(Runtime *runtime);
/* Called when memory runs out, to free the vectors that nothing reaches. */
void runtime_set_collector(Runtime *runtime, void (*collect)(void *context), void *context);

/* These load the back ends in order, as far as they must. Devices last as long as the runtime. */
size_t runtime_device_count(Runtime *runtime);
/* NULL past the last one. */
Device *runtime_device_at(Runtime *runtime, size_t id);
size_t runtime_device_id(Runtime *runtime, const Device *device);

/* By id, by back end ("cuda"), or by words of its name in any order and case. NULL means diag says why. */
Device *runtime_find_device(Runtime *runtime, const char *query, Diag *diag);
/* Until one is selected: a discrete GPU, else an integrated one, else Native. */
Device *runtime_selected_device(Runtime *runtime);
void runtime_select_device(Runtime *runtime, Device *device);
/* Where a launch runs that asks for `wanted`, or for no device if that is NULL. */
Device *runtime_launch_device(Runtime *runtime, Device *wanted);
/* Until it is set to NULL, every launch runs on the device that can profile, and adds to the profile. Gives the profile
 * that was set before. */
Profile *runtime_set_profile(Runtime *runtime, Profile *profile);
/* Whether a kernel's first small launch is also checked for races. At first it is. */
void runtime_set_race_checks(Runtime *runtime, bool are_on);

/* Waits for the kernels that are still running unseen. Whoever reads a clock or ends a cell calls it first. */
void runtime_finish(Runtime *runtime);
/* At the end of a cell: gives the system back the memory that was kept for new vectors. */
void runtime_rest(Runtime *runtime);

/* Whether work that an interrupt abandoned is still going on. It may be reading any kernel's IR. */
bool runtime_has_abandoned_jobs(Runtime *runtime);

/* A line for each device; `verbose` adds capabilities, and why a back end is absent. */
void runtime_describe_devices(Runtime *runtime, bool verbose, Buffer *out);

/* What programs are told of a device: text, or else a number or a flag. */
typedef struct DeviceFact {
    const char *name, *text;
    int64_t number;
    bool is_flag;
} DeviceFact;
void runtime_each_device_fact(Runtime *runtime, size_t id, void (*visit)(void *context, DeviceFact fact),
                              void *context);

/* Appends the kernel in a language that some back end writes, or in "ir". It loads no driver. */
bool runtime_show_kernel(Runtime *runtime, const IrKernel *ir, const char *language, Buffer *out, Diag *diag);
