/* Testing the plan's guesses. */
#pragma once

#include "backends/native/emit/lanes.h"

/* For how many lanes, from the gang's first, an assumed node behaves as was assumed: its horizon, as an int64. */
LLVMValueRef assumptions_horizon(Emitter *emitter, const IrNode *node);
/* A node's value with its likely stride, and an i1 that says whether that is right for this gang. */
Lanes assumptions_speculate(Emitter *emitter, const IrNode *node, LLVMValueRef *holds);
/* A node's true value. If it has a likely stride it is computed again here, so that the first time can be dropped. */
Lanes assumptions_recompute(Emitter *emitter, const IrNode *node);
