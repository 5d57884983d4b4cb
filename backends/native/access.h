/* What the files that emit loads and stores share. */
#pragma once

#include "backends/native/emitter.h"

/* The most scalars from one lane's to the next that are worth moving as whole vectors. */
enum { MAX_PICKED_STRIDE = 4 };

/* One load or store being emitted. */
typedef struct Access {
    Emitter *emitter;
    LLVMBuilderRef builder;
    const IrNode *node;
    const Lanes *index, *value; /* a load has no value */
    IrType type;
    unsigned size; /* of a scalar in memory */
} Access;

/* access.c */
Access access_describe(Emitter *emitter, const IrNode *node);
/* The index is taken as signed. */
LLVMValueRef access_element(Emitter *emitter, LLVMValueRef base, LLVMValueRef index, uint64_t stride);
/* For an index with a small step along x. */
LLVMValueRef access_lane_address(const Access *access, int row, int lane);
/* For an index that each row shares. A row with no active lane gets 0, which is in bounds since another row's is. */
LLVMValueRef access_row_index(const Access *access, int row);
/* That many scalars, as memory holds them. */
LLVMValueRef access_fetch(const Access *access, LLVMValueRef address, unsigned lanes);

/* rearrange.c, for gangs with every lane active. A part is picked from one load of all that lies between its lanes. */
LLVMValueRef rearrange_pick(const Access *access, int row, int column, int stride);
/* Whether memory runs down the columns of a square gang, so that it is read or written whole and then turned. */
bool rearrange_can_turn(const Access *access);
Lanes rearrange_load_turned(const Access *access);
void rearrange_store_turned(const Access *access);

/* storage.c, for private arrays. */
void storage_clear(Emitter *emitter, const IrMemory *memory);
/* Loads or stores at an index that each row shares. */
Lanes storage_access_rows(const Access *access);
/* Each lane's element as an index into all the threads' copies together. */
Lanes storage_index(const Access *access);
