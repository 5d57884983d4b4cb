/* Merging stores: where both arms of a branch end by storing to one element, a single store follows the branch.
 *
 *     if c { store v[i], a } else { store v[i], b }   =>   if c { set x, a } else { set x, b }; store v[i], get x
 *
 * In lanes that is one plain store in place of two masked ones, and what is left of the branch often becomes a select.
 */
#include "core/ir/passes/pass.h"

enum { MAX_MERGED_STORES = 8, MAX_INDEX_DEPTH = 6 };

typedef struct Merger {
    IrRewriter rewriter;
    IrNode **variables; /* by the id of an old store: what it assigns instead, or NULL */
    bool has_merged;
} Merger;

/* Whether two nodes are one expression of values from before the branch. */
static bool are_alike(const IrNode *a, const IrNode *b, const IrNode *branch, int depth) {
    if (a == b && a->id < branch->id)
        return true;
    if (a->op != b->op || a->type != b->type || a->callee || ir_op_class(a->op) > IR_INPUT || depth == MAX_INDEX_DEPTH)
        return false;
    if (a->op == IR_CONST)
        return a->bits == b->bits;
    if (ir_op_class(a->op) == IR_INPUT)
        return a->index == b->index;
    for (int i = 0; i < ir_operand_count(a); i++)
        if (!are_alike(a->args[i], b->args[i], branch, depth + 1))
            return false;
    return true;
}

static bool have_one_place(const IrNode *a, const IrNode *b, const IrNode *branch) {
    return a->memory == b->memory && a->offset == b->offset && a->args[1]->type == b->args[1]->type && !a->guard &&
           !b->guard && are_alike(a->args[0], b->args[0], branch, 0);
}

/* Whether an earlier store may be put off until after the node. A fault leaves vectors partly written in any case. */
static bool lets_stores_pass(const Merger *merger, const IrNode *node) {
    if (node->op == IR_LOAD)
        return ir_is_read_only(merger->rewriter.old, node->memory);
    return ir_op_class(node->op) <= IR_INPUT || node->op == IR_LOCAL || node->op == IR_GET || node->op == IR_SET ||
           node->op == IR_CHECK || merger->variables[node->id];
}

static const IrNode *last_effect(const Merger *merger, const IrBlock *block) {
    for (size_t i = block->count; i-- > 0;)
        if (!lets_stores_pass(merger, block->items[i]))
            return block->items[i];
    return NULL;
}

/* If every way through the node ends by storing to one place that is known before `branch`, one of those stores. */
static const IrNode *common_store(const Merger *merger, const IrNode *node, const IrNode *branch) {
    if (!node || node->op != IR_IF)
        return node && node->op == IR_STORE ? node : NULL;
    const IrNode *a = common_store(merger, last_effect(merger, &node->body), branch);
    const IrNode *b = a ? common_store(merger, last_effect(merger, &node->other), branch) : NULL;
    return b && have_one_place(a, b, branch) ? a : NULL;
}

static void redirect(Merger *merger, const IrNode *node, IrNode *variable) {
    if (node->op == IR_STORE) {
        merger->variables[node->id] = variable;
        return;
    }
    redirect(merger, last_effect(merger, &node->body), variable);
    redirect(merger, last_effect(merger, &node->other), variable);
}

static void merge_branch(Merger *merger, const IrNode *branch) {
    IrRewriter *rewriter = &merger->rewriter;
    IrBuilder *builder = &rewriter->builder;
    const IrNode *stores[MAX_MERGED_STORES]; /* the last first */
    int count = 0;
    for (; count < MAX_MERGED_STORES && (stores[count] = common_store(merger, branch, branch)); count++)
        redirect(merger, branch, ir_local(builder, NULL, ir_const(builder, stores[count]->args[1]->type, 0)));
    merger->has_merged |= count > 0;
    rewrite_keep(rewriter, branch);
    while (count-- > 0) {
        const IrNode *store = stores[count];
        rewrite_before(rewriter, store->args[0], branch);
        ir_store(builder, rewritten_address(rewriter, store), ir_get(builder, merger->variables[store->id]));
    }
}

static IrNode *merge_node(IrRewriter *rewriter, const IrNode *old) {
    Merger *merger = (Merger *)rewriter;
    if (old->op == IR_IF && old->variance != IR_UNIFORM)
        merge_branch(merger, old);
    else if (merger->variables[old->id])
        ir_set(&rewriter->builder, merger->variables[old->id], rewritten(rewriter, old->args[1]));
    else
        return rewrite_keep(rewriter, old);
    return NULL;
}

IrKernel *pass_merge_stores(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    Merger merger = {.variables = ARENA_ARRAY(arena, IrNode *, kernel->node_count)};
    rewrite_begin(&merger.rewriter, arena, kernel, merge_node);
    IrKernel *merged = rewrite_finish(&merger.rewriter);
    return merger.has_merged ? pass_fold(arena, pass_if_convert(arena, merged, target), target) : kernel;
}
