/* Finding the values that whole warps share although their operands vary, such as `global_idx_x / 32`. */
#pragma once

#include "core/ir/ir.h"

/* Zero but for the kernel at first; release the arena at the end. */
typedef struct WarpUniformity {
    const IrKernel *kernel;
    Arena arena;
    struct ThreadValues *values; /* by node id */
    int tables;                  /* how many of those have been filled */
} WarpUniformity;

/* It reads the variances of the node's operands. In a kernel without warp operations nobody asks, so it says no. */
bool is_warp_uniform(WarpUniformity *analysis, const IrNode *node);
