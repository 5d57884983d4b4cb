/* Loads, stores and atomics. */
#pragma once

#include "backends/native/emit/lanes.h"

/* Does an IR_LOAD, IR_STORE, IR_ATOMIC or IR_CLEAR. */
Lanes access_emit(Emitter *emitter, const IrNode *node);
