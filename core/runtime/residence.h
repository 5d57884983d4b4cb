/* Where a vector's current elements are, and moving them to where they are needed. */
#pragma once

#include "core/runtime/vector.h"

/* Makes the vectors current on an open device, and gives each one's buffer. To make room it collects, then moves other
 * vectors back to the host. */
bool residence_acquire(Runtime *runtime, Device *device, Vector *const *vectors, size_t count, LaunchVector *buffers,
                       Diag *diag);
/* The device may have written a vector that it acquired, so every other copy is stale. */
void residence_mark_written(Vector *vector, const Device *device);
/* After an abandoned launch, which may yet write some of the copy: that is dropped, unless it is the only current one.
 */
void residence_mark_spoiled(Vector *vector, const Device *device);

/* Frees the copies on every device. */
void residence_release(struct Storage *storage);
/* Drops the copies on a lost device, and counts the vectors that only it held. */
size_t residence_forget_device(Runtime *runtime, const Device *device);
