/* Warp operations, for a gang that is one warp. */
#pragma once

#include "backends/native/emit/lanes.h"

Lanes emit_shuffle(Emitter *emitter, const IrNode *node);
Lanes emit_ballot(Emitter *emitter, const IrNode *node);
