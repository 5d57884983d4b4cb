/* Running a grid of Metal's threads on one of ours. */
#pragma once

#include "core/base/diag.h"
#include "tests/stand_ins/metal/thread.h"

typedef struct Dispatch {
    void (*run_thread)(MetalThread *thread);
    bool may_wait; /* for other threads, so each needs a stack */
    const int32_t *grid, *block;
    void *const *buffers;
    const uint32_t *stop; /* no threadgroup starts once this is set; it may be NULL */
} Dispatch;

/* False means that some threads waited for others that never came. */
bool dispatch_threadgroups(const Dispatch *dispatch, Diag *diag);
