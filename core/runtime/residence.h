/* Where a storage's current bytes are, and moving all of them to where they are needed.
 *
 * False means diag says why. */
#pragma once

#include "core/runtime/vector.h"

/* Its current copy on that device; or, for NULL, on any, and by choice on the selected one. NULL if there is none. */
Copy *residence_current_copy(const Storage *storage, const Device *device);
/* Whether only devices have the bytes; and whether nobody has. */
bool residence_is_away(const Storage *storage);
bool residence_is_lost(const Storage *storage);

/* Gives it host memory, unless it has some. */
bool residence_provide_host(Storage *storage, Diag *diag);
/* Makes the host's copy current. */
bool residence_bring_home(Storage *storage, Diag *diag);
/* Makes the vectors current on an open device, and gives each one's buffer. To make room it collects, then moves other
 * vectors back to the host. */
bool residence_acquire(Runtime *runtime, Device *device, Vector *const *vectors, size_t count, LaunchVector *buffers,
                       Diag *diag);
/* Brings a range of a storage that is away to the host's memory, whose copy is still stale as a whole. */
bool residence_download(Storage *storage, ByteRange range, Diag *diag);
/* Uploads what is unsent, as is done anyway before a copy is next used. */
bool residence_flush(Storage *storage, Diag *diag);

/* A device that acquired it may have written it, or for NULL the host has; so every other copy is stale. */
void residence_mark_written(Storage *storage, const Device *device);
/* After an abandoned launch, which may yet write some of the copy: that is dropped, unless it is the only current one.
 */
void residence_mark_spoiled(Storage *storage, const Device *device);
/* All its bytes are now zeros, which takes no work until somebody needs them. */
void residence_mark_cleared(Storage *storage);

/* Frees its memory on the host and on every device, and leaves it cleared. */
void residence_release(Storage *storage);
/* Drops the copies on a lost device, and counts the vectors that only it held. */
size_t residence_forget_device(Runtime *runtime, const Device *device);
