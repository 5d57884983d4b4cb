/* Where an access goes, and moving scalars or whole vectors there. */
#pragma once

#include "backends/native/emit/lanes.h"

/* One load, store or atomic being emitted. */
typedef struct Access {
    Emitter *emitter;
    LLVMBuilderRef builder;
    const IrNode *node;
    const Lanes *index, *value; /* only a store has a value */
    IrType type;
    unsigned size; /* of a scalar in memory */
} Access;

Access access_describe(Emitter *emitter, const IrNode *node);
/* Where an access goes for an index that is in bounds, or for a vector of them. */
LLVMValueRef access_address(Emitter *emitter, const IrNode *node, LLVMValueRef index);
/* For an index with a small stride along x, either way. */
LLVMValueRef access_lane_address(const Access *access, int row, int lane);
/* For an index that each row shares. A row with no active lane gets 0, which is in bounds since another row's is. */
LLVMValueRef access_row_index(const Access *access, int row);

/* That many scalars, as memory holds them. */
LLVMValueRef access_fetch(const Access *access, LLVMValueRef address, unsigned lanes);
/* Stores a scalar or a vector as the node's memory holds it. */
void access_put(Emitter *emitter, const IrNode *node, LLVMValueRef address, LLVMValueRef value);
/* The same for the active lanes of a part. A load gives 0 in the others. */
LLVMValueRef access_fetch_masked(const Access *access, LLVMValueRef address, LLVMValueRef mask);
void access_put_masked(const Access *access, LLVMValueRef address, LLVMValueRef value, LLVMValueRef mask);
/* Each active lane's element. */
LLVMValueRef access_gather(const Access *access, LLVMValueRef indices, LLVMValueRef mask);
/* The same for words of a wider type, which start that many scalars after the access's own. */
LLVMValueRef access_gather_wider(const Access *access, LLVMTypeRef type, LLVMValueRef indices, int scalars,
                                 LLVMValueRef mask);
/* Marks an instruction as touching the node's memory. */
void access_mark(Emitter *emitter, const IrNode *node, LLVMValueRef instruction);
