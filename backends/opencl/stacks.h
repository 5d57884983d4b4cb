/* The stacks of a driver's threads. PoCL keeps the private arrays of a whole block on one, without checking that they
 * fit, and starts its threads with the process's default size as it first lists its devices. */
#pragma once

#include <stddef.h>

/* These two go around any call that may start a driver. The first gives the size that the second puts back. */
size_t stacks_enlarge(void);
void stacks_restore(size_t size);
/* The bytes of private arrays that fit on a thread started now. */
size_t stacks_room(void);
