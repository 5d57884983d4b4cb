/* Copying and filling views, wherever their elements are.
 *
 * False or NULL means diag says why. After an interrupt, each element of the target is either new or as it was. */
#pragma once

#include "core/runtime/vector.h"

/* Between two views of one shape, as if all of the source were read first. Kinds that differ are converted. */
bool vector_assign(const Vector *target, const Vector *source, Diag *diag);
/* The same for `count` elements from a flat index of each, whatever their shapes. */
bool vector_blit(const Vector *target, int32_t target_start, const Vector *source, int32_t start, int32_t count,
                 Diag *diag);
bool vector_fill(const Vector *target, const void *element, Diag *diag);
/* A new vector, and so a contiguous one, with the same shape and elements. */
Vector *vector_copy(const Vector *source, Diag *diag);
