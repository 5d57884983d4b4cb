/* Appending to the plan's queue, by way of the worker's own batch. These do nothing if there is no queue. */
#pragma once

#include "backends/native/emit/emitter.h"

void queue_begin(Emitter *emitter);
/* For a node that is queued: the atomic, a check of its slot, or a store there. */
void queue_emit(Emitter *emitter, const IrNode *node);
/* Moves the batch to the queue. It returns from the kernel, with a fault, if there is no room. */
void queue_flush(Emitter *emitter);
