/* Which loads of a short branch are made before it, under a predicate. */
#pragma once

#include "core/ir/ir.h"

/* Those of the arm's own nodes that are to go first, in their order: loads from read-only vectors, and what computes
 * their indices and guards. All but the loads may be run by any thread. */
IrBlock cuda_find_early_loads(Arena *arena, const IrKernel *kernel, const IrBlock *arm);
