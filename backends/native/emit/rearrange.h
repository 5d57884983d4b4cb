/* Accesses that move whole vectors and shuffle them. All are for gangs with every lane active. */
#pragma once

#include "backends/native/emit/address.h"

/* A part is picked from one load of all that lies between its lanes. */
LLVMValueRef rearrange_pick(const Access *access, int row, int column, int stride);
/* If the statements begin by storing every field of consecutive records, does that at once, and says how many did. */
size_t rearrange_store_records(Emitter *emitter, IrNode *const *statements, size_t count);
/* Whether memory runs down the columns of a square gang, so that it is read or written whole and then transposed. */
bool rearrange_can_transpose(const Access *access);
Lanes rearrange_load_transposed(const Access *access);
void rearrange_store_transposed(const Access *access);
