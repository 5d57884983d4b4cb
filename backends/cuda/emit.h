/* A kernel as a function of NVIDIA's dialect of LLVM IR.
 *
 * It takes the scalars, a pointer for each vector, a pointer to the Status, the three sizes of the whole grid, and the
 * three ids of the slice's first block. With `has_alarm` it then takes a pointer to an int32 of the host's, which a
 * fault sets; and, if it also gives a receipt, a pointer to that, or null where none is wanted. */
#pragma once

#include "backends/llvm/unit.h"

/* Appends the function's name to `entry`. */
void cuda_emit(LlvmUnit *unit, const IrKernel *ir, bool has_alarm, Buffer *entry);
/* Whether it can tell the host that it has ended, which is quicker than asking the driver. That only matters to a
 * kernel that is waited for, and that may be over in microseconds. */
bool cuda_gives_receipt(const IrKernel *ir);
/* The passes' own shared array is dynamic, since a kernel's arrays may take all the 48 KiB that static ones can. */
unsigned cuda_dynamic_shared_bytes(const IrKernel *ir);
