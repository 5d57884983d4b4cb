/* Interleaved access groups. */
#pragma once

#include "backends/native/emit/address.h"

/* Whether the node's group is accessed as one here. If so its leader does that, and each load's result is in its slot.
 */
bool groups_emit(Emitter *emitter, const IrNode *node);
