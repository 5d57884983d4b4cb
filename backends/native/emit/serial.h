/* What must be done one lane at a time. */
#pragma once

#include "backends/native/emit/address.h"

typedef struct LaneReader {
    const Lanes *lanes;
    LLVMValueRef copy; /* NULL if the value follows from the lane's number */
} LaneReader;

LaneReader serial_reader(Emitter *emitter, const Lanes *lanes, int scratch);
LLVMValueRef serial_read(Emitter *emitter, const LaneReader *reader, LLVMValueRef lane);

/* One lane's store or atomic. It gives the old value, if the node has a result. */
typedef LLVMValueRef LaneUpdate(Emitter *, const IrNode *, LLVMValueRef address, LLVMValueRef b, LLVMValueRef c);

/* Each active lane updates its element, or else `place`. A quick update is worth unrolling. */
void serial_update(Emitter *emitter, const IrNode *node, const Lanes *index, LLVMValueRef place, LaneUpdate *update,
                   bool is_quick);
/* The old values that the latest serial_update found, if the node's result is used. */
Lanes serial_results(Emitter *emitter, const IrNode *node);
/* If every lane may be active, that case gets an unrolled loop of its own. */
void serial_store(Emitter *emitter, const IrNode *node, const Lanes *index, bool may_be_full);
