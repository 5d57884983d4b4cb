/* Hints for accesses that the processor would not foresee. */
#pragma once

#include "backends/native/emit/address.h"

void prefetch_beside(Emitter *emitter, const IrNode *access, const Lanes *index);
/* Before the first block, and where threads cooperate as each one starts. */
void prefetch_begin(Emitter *emitter);
void prefetch_next_block(Emitter *emitter);
/* For one column of a square gang, which starts at that address. */
void prefetch_down_column(Emitter *emitter, const IrNode *access, LLVMValueRef address);
