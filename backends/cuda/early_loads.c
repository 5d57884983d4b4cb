/* Early loads. Tiles get their borders, and filters their padding, in rows of short branches:
 *
 *     if left { store tile[a], load x[i - 1] }           p = load x[i - 1] when left;  if left { store tile[a], p }
 *     if right { store tile[b], load x[i + 1] }    =>    q = load x[i + 1] when right; if right { store tile[b], q }
 *
 * On the left, a warp may wait for one load before it starts the next, and each branch works out its own address. On
 * the right the loads are in one basic block, so they share what they can and are in flight together.
 *
 * Nothing writes the vector, so a load may pass any store. The index may wrap in a thread that does not take the
 * branch, though it is marked as safe. That is why this is the emitter's work and no pass: LLVM can leave such a value
 * undefined, and the IR cannot. */
#include "backends/cuda/early_loads.h"

#include "core/ir/analysis/cost.h"
#include "core/ir/passes/pass.h"
#include "core/ir/tuning.h"

/* Constants and variables cost nothing, so the budget alone does not bound the quadratic searches below. */
enum { MAX_NODES = 4 * EARLY_LOADS_BUDGET };

static bool is_operand(const IrNode *node, const IrNode *user) {
    return node == user->args[0] || node == user->args[1] || node == user->args[2] || node == user->guard;
}

/* LLVM may merge such loads into a wider one, which it cannot do for inline PTX. */
static bool loads_a_vector_twice(const IrBlock *arm) {
    for (size_t i = 0; i < arm->count; i++)
        for (size_t j = 0; j < i && arm->items[i]->op == IR_LOAD; j++)
            if (arm->items[j]->op == IR_LOAD && arm->items[j]->memory == arm->items[i]->memory &&
                arm->items[i]->memory->space == IR_VECTOR)
                return true;
    return false;
}

/* A division by a variable is slow, and may be safe only in the branch. */
static bool may_go_first(const IrKernel *kernel, const IrNode *node, bool follows_assignment) {
    switch (node->op) {
    case IR_LOAD: return ir_is_read_only(kernel, node->memory);
    case IR_GET: return !follows_assignment;
    default: return ir_op_class(node->op) <= IR_INPUT && !is_slow_on_gpus(node);
    }
}

/* The nodes that could go first, up to the arm's first branch, loop or barrier. */
static IrBlock find_movable(Arena *arena, const IrKernel *kernel, const IrBlock *arm) {
    IrBlock movable = {0}, staying = {0};
    bool follows_assignment = false;
    for (size_t i = 0; i < arm->count && ir_op_class(arm->items[i]->op) < IR_SYNC; i++) {
        IrNode *node = arm->items[i];
        bool moves = may_go_first(kernel, node, follows_assignment);
        for (size_t j = 0; j < staying.count; j++)
            moves &= !is_operand(staying.items[j], node);
        LIST_PUSH(arena, moves ? &movable : &staying, node);
        follows_assignment |= node->op == IR_SET;
    }
    return movable;
}

IrBlock cuda_find_early_loads(Arena *arena, const IrKernel *kernel, const IrBlock *arm) {
    IrBlock needed = {0}, early = {0};
    if (arm->count > MAX_NODES || ir_block_cost(&ir_size_costs, arm) > EARLY_LOADS_BUDGET || loads_a_vector_twice(arm))
        return early;
    IrBlock movable = find_movable(arena, kernel, arm);
    for (size_t i = movable.count; i-- > 0;) {
        IrNode *node = movable.items[i];
        bool is_needed = node->op == IR_LOAD;
        for (size_t j = 0; j < needed.count; j++)
            is_needed |= is_operand(node, needed.items[j]);
        if (is_needed)
            LIST_PUSH(arena, &needed, node);
    }
    for (size_t i = needed.count; i-- > 0;)
        LIST_PUSH(arena, &early, needed.items[i]);
    return early;
}
