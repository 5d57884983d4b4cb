/* IR_LOCAL, IR_GET and IR_SET, for one gang. */
#pragma once

#include "backends/native/emit/lanes.h"

void local_declare(Emitter *emitter, const IrNode *node);
Lanes local_read(Emitter *emitter, const IrNode *node);
void local_assign(Emitter *emitter, const IrNode *node);
