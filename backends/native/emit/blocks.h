/* Kernels whose threads cooperate. */
#pragma once

#include "backends/native/emit/emitter.h"

/* The kernel's body, for the block at `block`. */
void emit_cooperative_block(Emitter *emitter, const IrBlock *block);
