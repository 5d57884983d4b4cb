/* Operations on vectors of 8-bit or 16-bit lanes, for the kernels that plan/short_lanes.c accepts. */
#pragma once

#include "backends/native/emit/emitter.h"

LLVMTypeRef short_lanes_type(const Emitter *emitter);
/* The nearest int32 that a 16-bit lane can hold. Compared with anything that fits, it gives the same answer. */
LLVMValueRef short_lanes_clamp(Emitter *emitter, LLVMValueRef scalar);
LLVMValueRef short_lanes_compute(Emitter *emitter, const IrNode *node, const LLVMValueRef *operands);
