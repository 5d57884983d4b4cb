/* The tests that a compiled kernel makes of itself: checks, and polls of the stop flags. */
#pragma once

#include "backends/native/emit/lanes.h"

void emit_check(Emitter *emitter, const IrNode *node);
/* For a check that is made later: the first notes an active thread, which the second then reports. That returns from
 * the kernel. */
void emit_note_thread(Emitter *emitter);
void emit_noted_fault(Emitter *emitter, uint32_t site, LLVMValueRef index, LLVMValueRef length);
/* At the top of each iteration of a loop. At the bottom LLVM would sink arithmetic past it, and spill what that reads.
 */
void emit_poll(Emitter *emitter, const IrNode *loop);
/* Ends LLVM's block, with a poll of the stop flag. */
void emit_block_break(Emitter *emitter);
