/* The host's side of Printf in kernels. The log's layout is in core/ir/status.h. */
#pragma once

#include "core/runtime/vector.h"

/* Empties the log before a launch, first making it if *log is NULL. */
bool print_log_reset(Runtime *runtime, Vector **log, Diag *diag);
/* Writes what the kernel printed, by block and then by thread, and warns of what did not fit. */
void print_log_write(Vector *log, const IrKernel *ir, Sink *sink);
