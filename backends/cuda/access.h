/* Loads, stores and atomics, as CUDA's emitter makes them. */
#pragma once

#include "backends/cuda/emitter.h"

/* Under the node's guard, if it has one. Gives its result, or NULL if it has none that is used. */
LLVMValueRef cuda_emit_access(Emitter *emitter, const IrNode *node);

/* A load from a read-only vector, without a branch. It gives 0 unless the condition and the node's guard hold. */
LLVMValueRef cuda_emit_load_when(Emitter *emitter, const IrNode *load, LLVMValueRef condition);
