/* Copying between two views of one shape: the loops that it needs, and running them in the host's memory. */
#pragma once

#include "core/array/view.h"
#include "core/base/sink.h"

/* The same two views, with as few axes as will do and the target's shortest stride last. Each element of the target
 * still has the same element of the source at its index. They must not be empty. */
void strided_simplify(Vector *target, Vector *source);

/* `to` and `from` are where the two storages begin. The views must share no element, unless both are contiguous. Kinds
 * that differ are one type on the host, and are converted. False if it was interrupted. */
bool strided_copy(const Interrupt *interrupt, void *to, const Vector *target, const void *from, const Vector *source);
