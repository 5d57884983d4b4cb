/* What the Interpreter compiles: a kernel's tree, and a register for each of its results. */
#pragma once

#include "core/ir/ir.h"

typedef struct Plan {
    Arena arena;
    const IrKernel *ir;  /* its names, spans and sites belong to a kernel that may be gone, and are never read */
    uint32_t *registers; /* by node id; a register is used again after its value's last use */
    uint32_t register_count;
    uint32_t depth; /* of the deepest nest of branches and loops */
} Plan;

Plan *plan_create(const IrKernel *ir);
void plan_destroy(Plan *plan);
