/* Variance: which values may differ between the threads of a block.
 *
 * A variable, or a private array, varies as much as anything stored in it and as any branch or loop between its
 * declaration and a store. Variances only rise, so passes over the tree reach a fixed point. */
#include "core/ir/analysis/finish.h"
#include "core/ir/analysis/warp_uniform.h"

#include <assert.h>
#include <stdlib.h>

typedef struct Variable {
    IrVariance variance;
    size_t depth; /* of its declaration */
} Variable;

typedef struct Analysis {
    const IrKernel *kernel;
    IrVarianceBound *least;
    Variable *locals, *arrays; /* by node id, and by memory id */
    LIST(const IrNode *) controls;
    WarpUniformity warps;
    bool has_changed;
} Analysis;

static IrVariance operand_variance(const IrNode *node) {
    IrVariance variance = node->guard ? node->guard->variance : IR_UNIFORM;
    for (int i = 0; i < ir_operand_count(node); i++)
        variance = MAX(variance, node->args[i]->variance);
    return variance;
}

static void raise_to(Analysis *analysis, IrVariance *variance, IrVariance least) {
    if (*variance < least) {
        *variance = least;
        analysis->has_changed = true;
    }
}

static void store_into(Analysis *analysis, Variable *variable, IrVariance stored) {
    for (size_t depth = variable->depth; depth < analysis->controls.count; depth++)
        stored = MAX(stored, analysis->controls.items[depth]->variance);
    raise_to(analysis, &variable->variance, stored);
}

static IrVariance variance_of(Analysis *analysis, const IrNode *node) {
    IrVariance operands = operand_variance(node);
    Variable *array = node->memory && node->memory->space == IR_PRIVATE ? &analysis->arrays[node->memory->id] : NULL;
    switch (node->op) {
    case IR_LOCAL:
        analysis->locals[node->id].depth = analysis->controls.count;
        return MAX(operands, analysis->locals[node->id].variance);
    case IR_SET: store_into(analysis, &analysis->locals[node->args[0]->id], operands); return operands;
    case IR_CLEAR:
        assert(node->memory);
        analysis->arrays[node->memory->id].depth = node->memory->escapes ? 0 : analysis->controls.count;
        return IR_UNIFORM;
    case IR_LOAD: return array ? MAX(operands, array->variance) : operands;
    case IR_STORE:
    case IR_ATOMIC:
        if (array)
            store_into(analysis, array, operands);
        return node->op == IR_ATOMIC ? IR_VARYING : operands;
    case IR_SHUFFLE: return MIN(node->args[0]->variance, MAX(node->args[1]->variance, IR_PER_WARP));
    case IR_BALLOT: return MIN(operands, IR_PER_WARP);
    default:
        if (node->op != IR_THREAD_ID && operands != IR_VARYING)
            return operands;
        return is_warp_uniform(&analysis->warps, node) ? IR_PER_WARP : IR_VARYING;
    }
}

static void analyse_block(Analysis *analysis, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++) {
        IrNode *node = block->items[i];
        IrVariance variance = variance_of(analysis, node);
        node->variance = MAX(node->variance, variance);
        if (ir_op_class(node->op) != IR_CONTROL)
            continue;
        LIST_PUSH(NULL, &analysis->controls, node);
        analyse_block(analysis, &node->other);
        /* A while's condition is computed in its head, which has just been analysed under the old variance. */
        raise_to(analysis, &node->variance, operand_variance(node));
        analyse_block(analysis, &node->body);
        analysis->controls.count--;
    }
}

static void reset_variance(void *context, IrNode *node) {
    const Analysis *analysis = context;
    node->variance = analysis->least ? analysis->least(analysis->kernel, node) : IR_UNIFORM;
}

void ir_find_variance(IrKernel *kernel, IrVarianceBound *least) {
    Analysis analysis = {
        .kernel = kernel,
        .least = least,
        .warps = {.kernel = kernel},
        .locals = memory_alloc(kernel->node_count * sizeof(Variable)),
        .arrays = memory_alloc(kernel->memories.count * sizeof(Variable)),
    };
    ir_walk(&kernel->body, reset_variance, &analysis);
    do {
        analysis.has_changed = false;
        analyse_block(&analysis, &kernel->body);
    } while (analysis.has_changed);
    arena_release(&analysis.warps.arena);
    free(analysis.locals);
    free(analysis.arrays);
    free(analysis.controls.items);
}
