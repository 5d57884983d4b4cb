/* Work done in a child process: for a compiler that can be neither interrupted nor refused memory, as LLVM cannot.
 *
 * The child is a fork, so it reads all that the caller can, but for host values and vectors. Whatever it does ends with
 * it, save the bytes that it gives back. An interrupt kills it, and so does a machine that is running out of memory. */
#pragma once

#include "core/base/sink.h"

/* Appends its result to `out`. False means diag says why. */
typedef bool IsolatedWork(void *context, Buffer *out, Diag *diag);

typedef enum Isolation {
    ISOLATION_DONE,
    ISOLATION_FAILED,        /* the work failed or crashed, or was interrupted: diag says which */
    ISOLATION_OUT_OF_MEMORY, /* diag says so */
} Isolation;

/* Of a diagnostic, only the message comes back. The interrupt may be NULL. Where the system refuses a process, the work
 * is done in this one. */
Isolation isolate(IsolatedWork *work, void *context, const Interrupt *interrupt, Buffer *out, Diag *diag);

/* A child has only the thread that forked it, and would wait for ever for a lock that another had held. So a background
 * thread goes between these two while it uses a library that isolated work does. One thread at a time may. */
void isolation_hold_off(void);
void isolation_allow(void);
