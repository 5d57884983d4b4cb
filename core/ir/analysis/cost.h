/* The cost model: what an operation takes, from a table for each purpose. Every decision that weighs code asks here. */
#pragma once

#include "core/ir/ir.h"

typedef enum IrCostKind {
    IR_COST_FREE, /* constants, inputs and variables, which live in registers */
    IR_COST_SIMPLE,
    IR_COST_CONSTANT_DIVISION, /* of integers: a product and some shifts */
    IR_COST_DIVISION,          /* any other, or a square root */
    IR_COST_LOCAL_ACCESS,      /* to a shared or private array */
    IR_COST_VECTOR_ACCESS,
    IR_COST_LOCAL_ATOMIC,
    IR_COST_VECTOR_ATOMIC,
    IR_COST_KIND_COUNT,
} IrCostKind;

typedef struct IrCosts {
    int of[IR_COST_KIND_COUNT];
} IrCosts;

/* The size of code, which is also what it takes to compile. */
extern const IrCosts ir_size_costs;
/* A processor's time, in simple operations, whether on scalars or on whole vectors. */
extern const IrCosts ir_cpu_costs;
/* A bound on a GPU's time, in simple operations. */
extern const IrCosts ir_gpu_costs;

/* Of the node itself, without its blocks. A call costs what its callee does. */
int ir_cost(const IrCosts *costs, const IrNode *node);
/* Of every node in the block, or in the branch or loop, once each. */
int64_t ir_block_cost(const IrCosts *costs, const IrBlock *block);
int64_t ir_tree_cost(const IrCosts *costs, const IrNode *node);
/* The size of the work in one run of a block of a finished kernel. A short loop counts in full, and any other for one
 * iteration. */
int64_t ir_block_work(const IrBlock *block);
/* The same for one iteration of a loop. It is at least 1. */
int64_t ir_iteration_work(const IrNode *loop);
/* Whether constants alone, or this launch's proofs, show that a loop ends too soon to need an interrupt. */
bool ir_loop_is_short(const IrNode *loop);
