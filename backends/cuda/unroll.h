/* How far to unroll each loop. LLVM's own limits for this target are far below those of NVIDIA's compiler. */
#pragma once

#include "backends/llvm/unit.h"

/* Marks the branch that goes back to the loop's start. */
void cuda_ask_to_unroll(LlvmUnit *unit, const IrNode *loop, LLVMValueRef latch);
