/* One element of a vector: between its bytes and a host value. */
#pragma once

#include "core/vm/vm.h"

Value element_load(Vm *vm, const Kind *kind, const void *element);
/* Rounds floats, and keeps the low bits of a narrow integer. On an int field that does not fit it raises, and stores
 * nothing. */
Value element_store(Vm *vm, const Kind *kind, void *element, Value value);
/* As `compare` orders the values that they hold. */
int element_compare(const Kind *kind, const void *left, const void *right);
