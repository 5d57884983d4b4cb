/* The last rewriting of a kernel's IR before it is planned. */
#include "backends/native/plan.h"

#include "core/ir/rewrite.h"

typedef struct Preparer {
    IrRewriter rewriter;
    IrNode **originals; /* by the old id of a counter, while its twin stands in for it */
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

/* Whether the statement is the loop's only assignment to a variable from outside it, and adds a constant. */
static bool is_increment(const IrNode *node, const IrNode *loop) {
    const IrNode *local = node->args[0], *sum = node->args[1];
    if (node->op != IR_SET || local->id > loop->id || local->type != IR_INT32 || sum->op != IR_ADD)
        return false;
    const IrNode *before = sum->args[0];
    if (before->op != IR_GET || before->args[0] != local || before->id < loop->id || sum->args[1]->op != IR_CONST)
        return false;
    return ir_count_assignments(loop, local) == 1;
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

/* The lanes that are still in a loop agree on how many turns they have taken, though those that have left do not. So
 * the loop reads a twin of its counter that nothing reads afterwards, and that may therefore stay a scalar. */
static IrNode *split_counter(Preparer *preparer, const IrNode *loop) {
    IrRewriter *rewriter = &preparer->rewriter;
    IrBuilder *builder = &rewriter->builder;
    const IrNode *counter = NULL;
    for (size_t i = 0; i < loop->body.count && !counter; i++)
        counter = is_increment(loop->body.items[i], loop) ? loop->body.items[i]->args[0] : NULL;
    if (!counter)
        return rewrite_keep(rewriter, loop);
    IrNode *original = preparer->originals[counter->id] = rewritten(rewriter, counter);
    rewriter->results[counter->id] = ir_local(builder, counter->name, current_value(builder, original));
    IrNode *node = rewrite_keep(rewriter, loop);
    rewriter->results[counter->id] = original;
    preparer->originals[counter->id] = NULL;
    return node;
}

static IrNode *prepare_node(IrRewriter *rewriter, const IrNode *old) {
    Preparer *preparer = (Preparer *)rewriter;
    IrBuilder *builder = &rewriter->builder;
    if (old->op == IR_WHILE && old->variance != IR_UNIFORM)
        return split_counter(preparer, old);
    IrNode *original = old->op == IR_SET ? preparer->originals[old->args[0]->id] : NULL;
    if (original)
        ir_set(builder, original,
               ir_binary(builder, IR_ADD, ir_get(builder, original), rewritten(rewriter, old->args[1]->args[1])));
    return old->guard ? lower_guard(rewriter, old) : rewrite_keep(rewriter, old);
}

IrKernel *native_prepare(Arena *arena, const IrKernel *kernel) {
    Preparer preparer = {.originals = ARENA_ARRAY(arena, IrNode *, kernel->node_count)};
    rewrite_begin(&preparer.rewriter, arena, kernel, prepare_node);
    return rewrite_finish(&preparer.rewriter);
}
