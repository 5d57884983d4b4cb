/* The tests that a compiled kernel makes of itself: checks, and polls of the stop flags. */
#pragma once

#include "backends/native/emit/lanes.h"

void emit_check(Emitter *emitter, const IrNode *node);
/* For each iteration of a loop. */
void emit_poll(Emitter *emitter, const IrNode *loop);
/* Ends LLVM's block, with a poll of the stop flag. */
void emit_block_break(Emitter *emitter);
