/* Unrolling the loops that constants do not count, and telling LLVM what to do with the others. */
#pragma once

#include "backends/llvm/unit.h"

/* Takes a kernel that has been through the pipeline, and gives another in the arena. */
IrKernel *cuda_unroll(Arena *arena, const IrKernel *kernel);
/* For such a kernel: whether it is small, and has many checked loads that could be in flight at once. The driver would
 * otherwise save registers by waiting for each in turn. */
bool cuda_wants_more_registers(const IrKernel *kernel);
/* `latch` is the branch that starts the loop's next iteration. */
void cuda_annotate_loop(LlvmUnit *unit, const IrNode *loop, LLVMValueRef latch);
