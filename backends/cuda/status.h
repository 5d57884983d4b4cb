/* How a kernel reads the stop flag and claims the status, without upsetting its loops. */
#pragma once

#include "backends/llvm/unit.h"

/* The flag's value. Outside a loop, it may be some milliseconds old. */
LLVMValueRef cuda_emit_poll(LlvmUnit *unit, LLVMValueRef flag, bool is_in_loop);
/* Does the atomic exchange of the status's `faulted` with 1. The thread that gets 0 also sets the alarm. */
LLVMValueRef cuda_emit_claim(LlvmUnit *unit, const IrNode *exchange, LLVMValueRef faulted, LLVMValueRef alarm,
                             bool has_receipt);
/* The end of a kernel, which every thread reaches. Unless `receipt` is null, the last block sets that int32 of the
 * host's. The blocks are counted in the word after the status. */
void cuda_emit_receipt(LlvmUnit *unit, LLVMValueRef status, LLVMValueRef receipt);
