/* If-conversion: a short branch that only computes and assigns variables becomes selects.
 *
 *     if c { set left, w - 1 }      =>      set left, select c, w - 1, get left
 *
 * Folding then forwards the variable, so an index that was adjusted in a `ref` looks just like one that an `if`
 * expression chose. A branch that all threads take together stays, since skipping it costs nothing. On a GPU so
 * does the exit of a small loop: a thread that jumps out has no need of selects to keep its variables. */
#include "core/ir/analysis/cost.h"
#include "core/ir/analysis/exits.h"
#include "core/ir/passes/pass.h"
#include "core/ir/tuning.h"

typedef struct IfConverter {
    IrRewriter rewriter;
    bool is_simt;
    const IrNode *loop; /* the innermost, if its exits are to stay */
    IrNode *active;     /* the conjunction of the conditions that have been flattened; NULL outside any */
} IfConverter;

/* Takes the block's cost from the budget. False if that runs out, or the block does more than compute. */
static bool may_speculate(const IrBlock *block, int *budget) {
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        bool is_variable = node->op == IR_LOCAL || node->op == IR_GET || node->op == IR_SET;
        if (ir_op_class(node->op) > IR_INPUT && !is_variable && node->op != IR_IF)
            return false;
        *budget -= node->op == IR_SET ? 1 : ir_cost(&ir_cpu_costs, node);
        if (*budget < 0 || !may_speculate(&node->body, budget) || !may_speculate(&node->other, budget))
            return false;
    }
    return true;
}

static void flatten(IfConverter *converter, const IrNode *old) {
    IrRewriter *rewriter = &converter->rewriter;
    IrBuilder *builder = &rewriter->builder;
    IrNode *outer = converter->active, *condition = rewritten(rewriter, old->args[0]);
    converter->active = both_hold(builder, outer, condition);
    rewrite_block(rewriter, &old->body);
    converter->active = both_hold(builder, outer, ir_unary(builder, IR_NOT, condition));
    rewrite_block(rewriter, &old->other);
    converter->active = outer;
}

static bool should_flatten(const IfConverter *converter, const IrNode *branch) {
    if (converter->active)
        return true;
    int budget = SPECULATION_BUDGET;
    return branch->variance != IR_UNIFORM && may_speculate(&branch->body, &budget) &&
           may_speculate(&branch->other, &budget) && !(converter->loop && ir_exit_arm(converter->loop, branch));
}

static IrNode *convert_loop(IfConverter *converter, const IrNode *old) {
    const IrNode *outer = converter->loop;
    bool keeps_exits = converter->is_simt && ir_tree_cost(&ir_size_costs, old) <= PARTIAL_UNROLL_BUDGET;
    converter->loop = keeps_exits ? old : NULL;
    IrNode *loop = rewrite_keep(&converter->rewriter, old);
    converter->loop = outer;
    return loop;
}

static IrNode *convert_node(IrRewriter *rewriter, const IrNode *old) {
    IfConverter *converter = (IfConverter *)rewriter;
    IrBuilder *builder = &rewriter->builder;
    if (ir_op_is_loop(old->op))
        return convert_loop(converter, old);
    if (old->op == IR_IF && should_flatten(converter, old)) {
        flatten(converter, old);
        return NULL;
    }
    if (old->op != IR_SET || !converter->active)
        return rewrite_when_active(rewriter, old, &converter->active);
    IrNode *variable = rewritten(rewriter, old->args[0]), *value = rewritten(rewriter, old->args[1]);
    ir_set(builder, variable, ir_ternary(builder, IR_SELECT, converter->active, value, ir_get(builder, variable)));
    return NULL;
}

IrKernel *pass_if_convert(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    IfConverter converter = {.is_simt = target->is_simt};
    rewrite_begin(&converter.rewriter, arena, kernel, convert_node);
    return rewrite_finish(&converter.rewriter);
}
