/* Range analysis: what bounds a kernel's integers, and what follows from that in one launch. */
#pragma once

#include "core/ir/analysis/range.h"

/* One launch, or all those whose grid and integer scalars lie within these. */
typedef struct IrLaunchRanges {
    const Range *grid;    /* by axis */
    const Range *scalars; /* by parameter; a float's is ignored */
} IrLaunchRanges;

/* Says for each node, by id, whether it is a check that cannot fail in the launch, an operation that `is_safe`, or a
 * loop that `is_brief`. All loops are if the launch does fewer than `brief_work` operations; if it does more, those
 * with few iterations are; and with a `brief_work` of 0, none. Returns a bound on the operations, which may be
 * infinite. */
double ir_prove(const IrKernel *kernel, const IrLaunchRanges *launch, double brief_work, bool *proved);

/* By id, the range of each integer or bool in any launch, in the threads that compute it. A variable or a counter has
 * its type's whole range here, though each read of a variable has its own. */
Range *ir_find_ranges(Arena *arena, const IrKernel *kernel);
