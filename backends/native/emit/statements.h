/* The code of one gang. */
#pragma once

#include "backends/native/emit/lanes.h"

void emit_statement(Emitter *emitter, const IrNode *node);
void emit_block(Emitter *emitter, const IrBlock *block);
/* A branch or loop that the whole gang takes together. `contents` emits its blocks, and `operand` gives its scalars. */
void emit_uniform_control(Emitter *emitter, const IrNode *node, void (*contents)(Emitter *, const IrBlock *),
                          LLVMValueRef (*operand)(Emitter *, const IrNode *));
