/* Accesses that move whole vectors and shuffle them. All need every lane to be active. */
#pragma once

#include "backends/native/emit/address.h"

/* A part is picked from one load of all that lies between its lanes. */
LLVMValueRef rearrange_pick(const Access *access, int row, int column, int stride);
/* The same for one field of the records, of `stride` scalars each, that a part has from `start` on. */
LLVMValueRef rearrange_pick_field(const Access *access, LLVMValueRef start, int stride, int field);
/* Transposes each square that a power of two of parts make with as many neighbouring lanes. */
void rearrange_transpose(Emitter *emitter, LLVMValueRef *rows, int count);
/* Whether memory runs down the columns of a square gang, so that it is read or written whole and then transposed. */
bool rearrange_can_transpose(const Access *access);
Lanes rearrange_load_transposed(const Access *access);
void rearrange_store_transposed(const Access *access);
