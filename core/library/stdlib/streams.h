/* Opening a file as a stream on which an interrupt ends any wait, as there may be on a named pipe or a terminal. */
#pragma once

#include "core/vm/vm.h"

#include <stdio.h>
#include <sys/types.h>

/* `flags` and `permissions` are open's, and `mode` is fopen's. The stream owns the descriptor, which fileno may not
 * know. NULL means errno says why. Opening, reading and writing all fail with EINTR on an interrupt. */
FILE *stream_open(Vm *vm, const char *path, int flags, mode_t permissions, const char *mode, int *descriptor);
