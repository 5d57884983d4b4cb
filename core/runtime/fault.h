/* Wording what went wrong inside a kernel, alike for every device. */
#pragma once

#include "core/runtime/backend.h"

/* From a status whose `faulted` is set. A fault in the library's own kernel is put at the user's `call`. */
void fault_report(const Launch *launch, const Status *status, Span call, Diag *diag);

/* Appends "thread 3 of block 1", with as many coordinates as the launch has axes. */
void fault_describe_thread(const Launch *launch, const int32_t block[3], const int32_t thread[3], Buffer *out);
