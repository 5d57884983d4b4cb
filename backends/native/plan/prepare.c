/* The last rewriting of a kernel's IR before it is planned: optimise it, turn guards into branches, and split counters.
 *
 *     while get k < n && … {              twin = local get k
 *       set k, get k + 1          =>      while get twin < n && … { set k, get k + 1; set twin, get twin + 1 }
 *     }
 *
 * The lanes that are still in a loop agree on how many iterations they have taken, though those that have left do not.
 * Nothing reads the twin after the loop, so it may stay a scalar. */
#include "backends/native/plan/steps.h"
#include "core/ir/analysis/loops.h"
#include "core/ir/rewrite.h"

const IrTarget native_target = {
    .is_vectorised = true,
    .has_checks = true,
    .leaves_at_fault = true,
    .has_warp_ops = true,
    .needs_warps_in_rows = true, /* since a gang is then a warp */
    .has_float32_atomics = true,
    .has_other_float_atomics = true,
    .has_float64_atomics = true,
    .has_bytes = true,
};

typedef struct Split {
    IrNode *original; /* NULL unless a twin stands in for it */
    IrInduction induction;
} Split;

typedef struct Preparer {
    IrRewriter rewriter;
    Split **splits; /* by the old id of a variable */
} Preparer;

static IrNode *lower_guard(IrRewriter *rewriter, const IrNode *old) {
    IrBuilder *builder = &rewriter->builder;
    IrNode *result = old->type == IR_VOID ? NULL : ir_local(builder, NULL, ir_const(builder, old->type, 0));
    IrBlock *outer = ir_enter_if(builder, rewritten(rewriter, old->guard));
    IrNode *access = rewrite_keep(rewriter, old);
    access->guard = NULL;
    if (result)
        ir_set(builder, result, access);
    ir_leave(builder, outer);
    return result ? ir_get(builder, result) : NULL;
}

/* A variable varies as much as anything that it ever holds, so the value last given to it says more. */
static IrNode *current_value(IrBuilder *builder, IrNode *local) {
    for (size_t i = builder->block->count; i-- > 0;) {
        IrNode *node = builder->block->items[i];
        if (node == local || (node->op == IR_SET && node->args[0] == local))
            return node->args[node != local];
        if (ir_count_assignments(node, local) > 0)
            break;
    }
    return ir_get(builder, local);
}

static IrNode *split_counter(Preparer *preparer, const IrNode *loop) {
    IrRewriter *rewriter = &preparer->rewriter;
    IrBuilder *builder = &rewriter->builder;
    Split split;
    if (!ir_find_induction(rewriter->old, loop, &split.induction))
        return rewrite_keep(rewriter, loop);
    const IrNode *counter = split.induction.variable;
    split.original = rewritten(rewriter, counter);
    preparer->splits[counter->id] = &split;
    rewriter->results[counter->id] = ir_local(builder, counter->name, current_value(builder, split.original));
    IrNode *node = rewrite_keep(rewriter, loop);
    rewriter->results[counter->id] = split.original;
    preparer->splits[counter->id] = NULL;
    return node;
}

static IrNode *prepare_node(IrRewriter *rewriter, const IrNode *old) {
    Preparer *preparer = (Preparer *)rewriter;
    IrBuilder *builder = &rewriter->builder;
    if (old->op == IR_WHILE && old->variance != IR_UNIFORM)
        return split_counter(preparer, old);
    const Split *split = old->op == IR_SET ? preparer->splits[old->args[0]->id] : NULL;
    if (split)
        ir_set(builder, split->original,
               ir_binary(builder, old->args[1]->op, ir_get(builder, split->original),
                         rewritten(rewriter, split->induction.step)));
    return old->guard ? lower_guard(rewriter, old) : rewrite_keep(rewriter, old);
}

IrKernel *plan_prepare(Arena *arena, const IrKernel *kernel, Effort effort) {
    if (effort == EFFORT_FULL)
        kernel = plan_widen_loops(arena, ir_optimise(arena, ir_copy(arena, kernel), &native_target));
    else if (kernel->has_calls)
        kernel = ir_expand_calls(arena, ir_copy(arena, kernel));
    Preparer preparer = {.splits = ARENA_ARRAY(arena, Split *, kernel->node_count)};
    rewrite_begin(&preparer.rewriter, arena, kernel, prepare_node);
    return rewrite_finish(&preparer.rewriter);
}
