/* Dead code removal. A node is live if it has an effect, if a live node uses it, or if it holds a live node. An
 * assignment is live only if its variable is read, and a while loop always is, since it may not end. */
#include "core/ir/analysis/finish.h"

#include <stdlib.h>

typedef struct Pruner {
    bool *is_live;
    bool has_changed;
} Pruner;

static void keep(Pruner *pruner, const IrNode *node) {
    if (node && !pruner->is_live[node->id])
        pruner->is_live[node->id] = pruner->has_changed = true;
}

static bool is_needed(const Pruner *pruner, const IrNode *node) {
    if (node->op == IR_SET)
        return pruner->is_live[node->args[0]->id];
    IrClass class = ir_op_class(node->op);
    return node->op == IR_WHILE || class == IR_SYNC || (class == IR_EFFECT && node->op != IR_LOCAL);
}

/* Goes backwards, so that one pass follows every use that is not carried round a loop. True if any node is live. */
static bool mark_block(Pruner *pruner, const IrBlock *block) {
    bool any = false;
    for (size_t i = block->count; i-- > 0;) {
        const IrNode *node = block->items[i];
        if (node->op == IR_WHILE)
            keep(pruner, node->args[0]);
        bool body_is_live = mark_block(pruner, &node->body), other_is_live = mark_block(pruner, &node->other);
        if (body_is_live || other_is_live || is_needed(pruner, node))
            keep(pruner, node);
        if (!pruner->is_live[node->id])
            continue;
        any = true;
        for (int k = 0; k < 3; k++)
            keep(pruner, node->args[k]);
        keep(pruner, node->guard);
        for (size_t k = 0; k < node->values.count; k++)
            keep(pruner, node->values.items[k]);
    }
    return any;
}

static void sweep_block(const Pruner *pruner, IrBlock *block) {
    size_t kept = 0;
    for (size_t i = 0; i < block->count; i++) {
        IrNode *node = block->items[i];
        if (!pruner->is_live[node->id])
            continue;
        sweep_block(pruner, &node->body);
        sweep_block(pruner, &node->other);
        block->items[kept++] = node;
    }
    block->count = kept;
}

void ir_prune(IrKernel *kernel) {
    Pruner pruner = {.is_live = memory_alloc(kernel->node_count * sizeof(bool))};
    do {
        pruner.has_changed = false;
        mark_block(&pruner, &kernel->body);
    } while (pruner.has_changed);
    sweep_block(&pruner, &kernel->body);
    free(pruner.is_live);
}
