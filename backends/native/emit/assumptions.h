/* Testing the plan's guesses. */
#pragma once

#include "backends/native/emit/lanes.h"

/* For how many lanes, from the gang's first, an assumed node behaves as was assumed: its horizon, as an int64. */
LLVMValueRef assumptions_horizon(Emitter *emitter, const IrNode *node);
/* A node's value with its likely stride, and an i1 that says whether that is right for this gang. */
Lanes assumptions_speculate(Emitter *emitter, const IrNode *node, LLVMValueRef *holds);
/* Such a node's true value, computed again here. */
Lanes assumptions_recompute(Emitter *emitter, const IrNode *node);
