/* Atomics, which are locked only where another worker may see the memory. */
#pragma once

#include "backends/native/emit/lanes.h"

Lanes atomic_emit(Emitter *emitter, const IrNode *node, const Lanes *index);
