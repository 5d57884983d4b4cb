/* Compiling a kernel for the values of its small parameters. With channels = 3:
 *
 *     for c = 0 to channels - 1                      for c = 0 to 2
 *       load v[i * channels + c]          =>           load v[i * 3 + c]
 *
 * The other passes can then unroll the loop, and see the stride. */
#include "core/ir/passes/pass.h"

#include <stdlib.h>

/* What a value is an operand of, through any pure operations. */
enum { IN_INDEX = 1, IN_SHAPE = 2 };

static void list_node(void *nodes, IrNode *node) {
    ((const IrNode **)nodes)[node->id] = node;
}

/* Whether the operand sets a trip count, or how an index changes from thread to thread. */
static bool is_shape(const IrNode *node, int operand, bool is_in_index) {
    if (ir_op_is_loop(node->op))
        return true;
    if (node->type != IR_INT32 || node->variance == IR_UNIFORM || node->args[operand]->variance != IR_UNIFORM)
        return false;
    switch (node->op) {
    case IR_DIV:
    case IR_REM: return operand == 1;
    case IR_MUL:
    case IR_SHL:
    case IR_LSR:
    case IR_ASR:
    case IR_AND:
    case IR_XOR: return is_in_index;
    default: return false;
    }
}

static void add_param(IrFixedParams *params, uint32_t index) {
    for (int i = 0; i < params->count; i++)
        if (params->indices[i] == index)
            return;
    if (params->count < IR_MAX_FIXED_PARAMS)
        params->indices[params->count++] = index;
}

IrFixedParams ir_find_shaping_params(const IrKernel *kernel) {
    const IrNode **nodes = memory_alloc((kernel->node_count + 1) * sizeof *nodes);
    uint8_t *uses = memory_alloc(kernel->node_count + 1);
    ir_walk(&kernel->body, list_node, nodes);
    for (uint32_t id = 0; id < kernel->node_count; id++) /* a while comes before its condition */
        if (nodes[id]->op == IR_WHILE)
            uses[nodes[id]->args[0]->id] = IN_SHAPE;
    IrFixedParams params = {0};
    for (uint32_t id = kernel->node_count; id-- > 0;) {
        const IrNode *node = nodes[id];
        if (node->op == IR_PARAM && node->type == IR_INT32 && (uses[id] & IN_SHAPE))
            add_param(&params, node->index);
        for (int i = 0; i < ir_operand_count(node); i++) {
            uint8_t *use = &uses[node->args[i]->id];
            *use |= ir_op_class(node->op) == IR_PURE ? uses[id] : 0;
            *use |= node->memory && i == 0 ? IN_INDEX : 0;
            *use |= is_shape(node, i, uses[id] & IN_INDEX) ? IN_SHAPE : 0;
        }
    }
    free(nodes);
    free(uses);
    return params;
}

typedef struct Fixer {
    IrRewriter rewriter;
    const IrFixedParams *params;
} Fixer;

static IrNode *fix_param(IrRewriter *rewriter, const IrNode *old) {
    const IrFixedParams *params = ((Fixer *)rewriter)->params;
    for (int i = 0; old->op == IR_PARAM && i < params->count; i++)
        if (params->indices[i] == old->index && params->values[i] != 0)
            return ir_int32(&rewriter->builder, params->values[i]);
    return rewrite_keep(rewriter, old);
}

IrKernel *ir_fix_params(Arena *arena, IrKernel *kernel, const IrFixedParams *params) {
    Fixer fixer = {.params = params};
    rewrite_begin(&fixer.rewriter, arena, kernel, fix_param);
    IrKernel *fixed = rewrite_finish(&fixer.rewriter);
    return undoes_proofs(kernel, fixed) ? kernel : fixed;
}
