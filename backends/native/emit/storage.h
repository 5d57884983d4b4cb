/* Storage with a copy for each lane: interleaved arrays, and the values that outlive a barrier. */
#pragma once

#include "backends/native/emit/address.h"

void storage_clear(Emitter *emitter, const IrMemory *memory);
/* Loads or stores at an index that each row shares. */
Lanes storage_access_rows(const Access *access);
/* Each lane's element as an index into all the copies together. */
Lanes storage_index(const Access *access);

/* For a node that is carried for each thread. */
Lanes storage_restore(Emitter *emitter, const IrNode *node);
void storage_save(Emitter *emitter, const IrNode *node, const Lanes *value);
