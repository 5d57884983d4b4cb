/* A vector's elements, as far as the rest of the library does not need them (see handles.h). */
#pragma once

#include "core/types/kind.h"

/* As `compare` orders the values that they hold. */
int element_compare(const Kind *kind, const void *left, const void *right);
