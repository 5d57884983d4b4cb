/* The tables of costs, and their sums over the tree. */
#include "core/ir/analysis/cost.h"

#include "core/ir/tuning.h"

const IrCosts ir_size_costs = {{
    [IR_COST_SIMPLE] = 1,
    [IR_COST_CONSTANT_DIVISION] = 1,
    [IR_COST_DIVISION] = 1,
    [IR_COST_LOCAL_ACCESS] = 1,
    [IR_COST_VECTOR_ACCESS] = 1,
    [IR_COST_LOCAL_ATOMIC] = 4,
    [IR_COST_VECTOR_ATOMIC] = 4,
}};

/* From the throughputs of recent x86 cores, which start two simple operations on vectors in a cycle. A locked
 * instruction takes about 20 cycles. */
const IrCosts ir_cpu_costs = {{
    [IR_COST_SIMPLE] = 1,
    [IR_COST_CONSTANT_DIVISION] = 4,
    [IR_COST_DIVISION] = 10,
    [IR_COST_LOCAL_ACCESS] = 1,
    [IR_COST_VECTOR_ACCESS] = 2,
    [IR_COST_LOCAL_ATOMIC] = 4,
    [IR_COST_VECTOR_ATOMIC] = 40,
}};

/* At worst every access is scattered, and every thread aims an atomic at one place. */
const IrCosts ir_gpu_costs = {{
    [IR_COST_SIMPLE] = 1,
    [IR_COST_CONSTANT_DIVISION] = 1,
    [IR_COST_DIVISION] = 1,
    [IR_COST_LOCAL_ACCESS] = 4,
    [IR_COST_VECTOR_ACCESS] = 64,
    [IR_COST_LOCAL_ATOMIC] = 128,
    [IR_COST_VECTOR_ATOMIC] = 1 << 13,
}};

static IrCostKind kind_of(const IrNode *node) {
    switch (node->op) {
    case IR_CONST:
    case IR_LOCAL:
    case IR_GET:
    case IR_SET:
    case IR_RETURN: return IR_COST_FREE;
    case IR_DIV:
    case IR_REM:
        return ir_type_is_integer(node->type) && node->args[1]->op == IR_CONST ? IR_COST_CONSTANT_DIVISION
                                                                               : IR_COST_DIVISION;
    case IR_SQRT: return IR_COST_DIVISION;
    case IR_LOAD:
    case IR_STORE:
    case IR_CLEAR: return node->memory->space == IR_VECTOR ? IR_COST_VECTOR_ACCESS : IR_COST_LOCAL_ACCESS;
    case IR_ATOMIC: return node->memory->space == IR_VECTOR ? IR_COST_VECTOR_ATOMIC : IR_COST_LOCAL_ATOMIC;
    default: return ir_op_class(node->op) == IR_INPUT ? IR_COST_FREE : IR_COST_SIMPLE;
    }
}

/* A callee's loop counts in full, also for its size, since it is unrolled once the call has been expanded. */
static int callee_cost(const IrCosts *costs, const IrBlock *block) {
    int cost = 0;
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        int times = node->op == IR_FOR ? (int)node->trip_count : 1;
        cost += ir_cost(costs, node) + times * (callee_cost(costs, &node->body) + callee_cost(costs, &node->other));
    }
    return cost;
}

int ir_cost(const IrCosts *costs, const IrNode *node) {
    if (node->op == IR_CALL)
        return callee_cost(costs, &node->callee->body);
    int cost = costs->of[kind_of(node)];
    /* Clearing is one instruction to compile, but takes the time of a store to each element. */
    return node->op == IR_CLEAR && costs != &ir_size_costs ? cost * (int)node->memory->length : cost;
}

int64_t ir_block_cost(const IrCosts *costs, const IrBlock *block) {
    int64_t cost = 0;
    for (size_t i = 0; i < block->count; i++)
        cost += ir_tree_cost(costs, block->items[i]);
    return cost;
}

int64_t ir_tree_cost(const IrCosts *costs, const IrNode *node) {
    return ir_cost(costs, node) + ir_block_cost(costs, &node->body) + ir_block_cost(costs, &node->other);
}

static bool is_short(const IrNode *loop, int64_t iteration_work) {
    return loop->trip_count >= 0 && loop->trip_count <= SHORT_LOOP_WORK / iteration_work;
}

int64_t ir_iteration_work(const IrNode *loop) {
    return 1 + ir_block_work(&loop->body) + ir_block_work(&loop->other);
}

int64_t ir_block_work(const IrBlock *block) {
    int64_t work = 0;
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        if (ir_op_class(node->op) != IR_CONTROL) {
            work += ir_cost(&ir_size_costs, node);
            continue;
        }
        int64_t once = ir_iteration_work(node);
        if (ir_op_is_loop(node->op) && is_short(node, once))
            work += once * MAX(node->trip_count, 1);
        else
            work += node->is_brief ? MAX(once, (int64_t)BRIEF_LOOP_WORK) : once;
    }
    return work;
}

bool ir_loop_is_short(const IrNode *loop) {
    return loop->is_brief || (loop->trip_count >= 0 && is_short(loop, ir_iteration_work(loop)));
}
