/* Range analysis: what bounds a kernel's integers, and what follows from that in one launch. */
#pragma once

#include "core/ir/analysis/range.h"

/* Says for each node, by id, whether it is a check that cannot fail in this launch, an operation that `is_safe`, or a
 * loop that `is_brief`, as all are if the launch does no more than `brief_work` operations. Returns a bound on how many
 * it does, which may be infinite. */
double ir_prove(const IrKernel *kernel, const IrBits *scalars, const int32_t grid[3], double brief_work, bool *proved);

/* By id, the range of each integer or bool in any launch, in the threads that compute it. A variable or a counter has
 * its type's whole range here, though each read of a variable has its own. */
Range *ir_find_ranges(Arena *arena, const IrKernel *kernel);
