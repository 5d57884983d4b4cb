/* Accesses whose lanes are a few scalars apart, or run backwards, as masked moves of whole vectors. */
#pragma once

#include "backends/native/emit/address.h"

bool sparse_is_possible(const Access *access);
/* One part, as memory holds it. */
LLVMValueRef sparse_load(const Access *access, int row, int column, LLVMValueRef mask);
void sparse_store(const Access *access);
