/* Loads whose lanes probably lie close together, as whole vectors and a permutation. */
#pragma once

#include "backends/native/emit/address.h"

/* One part, as memory holds it. Lanes that prove to be far apart are gathered. */
LLVMValueRef window_load(const Access *access, int row, int column, LLVMValueRef mask);
