/* The host's access to a part of a storage that lives on a device, without moving the rest.
 *
 * A read downloads a window around its range, and a write is sent to the device, together with any that adjoin it.
 * Nobody can tell whether more will follow, so their costs are added up, and once they reach a share of the whole
 * storage's, that comes home instead. A peek between launches thus costs microseconds, and a loop over every element
 * little more than one bulk copy. False means diag says why. */
#pragma once

#include "core/runtime/vector.h"

/* Moving this many bytes takes about as long as starting a transfer and waiting for it, some 10 microseconds. A
 * storage that is no larger always moves whole. */
enum { TRANSFER_LATENCY_BYTES = 256 << 10 };
/* The least that a read downloads. It costs no more than one element, and covers a few neighbours or a short row. */
enum { WINDOW_BYTES = 4096 };

/* Makes those bytes of the host's copy current, until the next call for this storage. */
bool range_fetch(Storage *storage, ByteRange range, Diag *diag);

/* The caller sets the first three fields, and writes the host's copy between the two calls. */
typedef struct RangeWrite {
    Storage *storage;
    ByteRange range;
    bool is_dense;     /* it writes every byte of the range */
    Device *passed_to; /* or NULL, if the host's copy is to be the only current one */
} RangeWrite;
bool range_begin_write(RangeWrite *write, Diag *diag);
/* A write that is not complete was interrupted, and leaves each element either new or as it was. */
bool range_end_write(const RangeWrite *write, bool is_complete, Diag *diag);
