/* The steps of ir_finish that have files of their own. */
#pragma once

#include "core/ir/ir.h"

/* Drops the nodes that have no effect on what the kernel does. */
void ir_prune(IrKernel *kernel);
/* Asserts that operands are visible and well typed. */
void ir_validate(const IrKernel *kernel);
/* Sets each loop's trip_count. */
void ir_find_trip_counts(IrKernel *kernel);

/* A lower bound for a node's variance. */
typedef IrVariance IrVarianceBound(const IrKernel *kernel, const IrNode *node);
/* Sets each node's variance. `least` may be NULL. */
void ir_find_variance(IrKernel *kernel, IrVarianceBound *least);
