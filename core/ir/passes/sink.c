/* Sinking: a division or square root that only one arm of a select needs goes back under a branch.
 *
 *     r = sqrt d                          t = local -1
 *     t = select d > 0, b - r, -1   =>    if d > 0 { set t, b - sqrt d }
 *
 * On a GPU these take some ten instructions, and call a far slower routine for just the operands that the condition is
 * usually there to keep away: zero, negative or not finite. */
#include "core/ir/analysis/cost.h"
#include "core/ir/passes/pass.h"

/* How many operations may lie between the slow one and the select. */
enum { MAX_DEPTH = 16 };

typedef struct Sinker {
    IrRewriter rewriter;
    /* By old id. */
    uint32_t *uses;
    const IrBlock **homes;
    bool *is_sunk; /* it is built where its one user is */
    bool has_sunk;
} Sinker;

bool is_slow_on_gpus(const IrNode *node) {
    return ir_op_class(node->op) == IR_PURE && ir_cost(&ir_cpu_costs, node) == ir_cpu_costs.of[IR_COST_DIVISION];
}

/* Marks the operations of the block that lead from a slow one to this value, and that nothing else uses. */
static bool sink(Sinker *sinker, const IrNode *node, const IrBlock *block, int depth) {
    if (sinker->uses[node->id] > 1 || sinker->homes[node->id] != block || ir_op_class(node->op) != IR_PURE ||
        depth > MAX_DEPTH)
        return false;
    bool is_sunk = is_slow_on_gpus(node);
    for (int i = 0; i < ir_operand_count(node); i++)
        is_sunk |= sink(sinker, node->args[i], block, depth + 1);
    return sinker->is_sunk[node->id] |= is_sunk;
}

static void examine_block(Sinker *sinker, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        sinker->homes[node->id] = block;
        for (int arm = 1; node->op == IR_SELECT && arm <= 2; arm++)
            sinker->has_sunk |= sink(sinker, node->args[arm], block, 0);
        examine_block(sinker, &node->other);
        examine_block(sinker, &node->body);
    }
}

static IrNode *build(Sinker *sinker, const IrNode *old);

static IrNode *build_operand(Sinker *sinker, const IrNode *old) {
    if (sinker->is_sunk[old->id])
        sinker->rewriter.results[old->id] = build(sinker, old);
    return rewritten(&sinker->rewriter, old);
}

static IrNode *build(Sinker *sinker, const IrNode *old) {
    IrBuilder *builder = &sinker->rewriter.builder;
    if (old->op != IR_SELECT || !(sinker->is_sunk[old->args[1]->id] || sinker->is_sunk[old->args[2]->id])) {
        for (int i = 0; i < ir_operand_count(old); i++)
            build_operand(sinker, old->args[i]);
        return rewrite_keep(&sinker->rewriter, old);
    }
    IrNode *condition = build_operand(sinker, old->args[0]);
    IrNode *result = ir_local(builder, old->name, ir_const(builder, old->type, 0));
    IrNode *branch = ir_emit(builder, IR_IF, IR_VOID, condition, NULL, NULL);
    IrBlock *outer = ir_enter(builder, &branch->body);
    ir_set(builder, result, build_operand(sinker, old->args[1]));
    ir_enter(builder, &branch->other);
    ir_set(builder, result, build_operand(sinker, old->args[2]));
    ir_leave(builder, outer);
    return ir_get(builder, result);
}

static IrNode *sink_node(IrRewriter *rewriter, const IrNode *old) {
    Sinker *sinker = (Sinker *)rewriter;
    if (sinker->is_sunk[old->id])
        return NULL;
    return old->op == IR_SELECT ? build(sinker, old) : rewrite_keep(rewriter, old);
}

IrKernel *pass_sink(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    (void)target;
    Sinker sinker = {.uses = ir_count_uses(arena, kernel),
                     .homes = ARENA_ARRAY(arena, const IrBlock *, kernel->node_count),
                     .is_sunk = ARENA_ARRAY(arena, bool, kernel->node_count)};
    examine_block(&sinker, &kernel->body);
    if (!sinker.has_sunk)
        return kernel;
    rewrite_begin(&sinker.rewriter, arena, kernel, sink_node);
    return rewrite_finish(&sinker.rewriter);
}
