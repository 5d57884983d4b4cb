/* Hiding negations from NVIDIA's assembler, which every route to those GPUs ends in.
 *
 * It takes the absolute value of an integer to be at least 0, though that of min_int is min_int, and the compilers
 * before it turn any spelling of one into its instruction. So a negation subtracts from a zero that they cannot see. */
#include "core/kernel/ir/passes/pass.h"

static const IrNode *negated_operand(const IrNode *node) {
    if (!ir_type_is_integer(node->type))
        return NULL;
    if (node->op == IR_SUB && node->args[0]->op == IR_CONST && node->args[0]->bits == 0)
        return node->args[1];
    return node->op == IR_NEG || node->op == IR_ABS ? node->args[0] : NULL;
}

static IrNode *hide_negation(IrRewriter *rewriter, const IrNode *old) {
    IrNode *operand = rewritten(rewriter, negated_operand(old));
    if (!operand)
        return rewrite_keep(rewriter, old);
    IrBuilder *builder = &rewriter->builder;
    IrNode *zero = ir_binary(builder, IR_ASR, ir_input(builder, IR_GRID_SIZE, 0), ir_int32(builder, 31));
    zero->name = "zero";
    IrNode *negation = ir_binary(builder, IR_SUB, ir_cast(builder, IR_CONVERT, old->type, zero), operand);
    return old->op == IR_ABS ? ir_binary(builder, IR_MAX, operand, negation) : negation;
}

static void find_negation(void *found, IrNode *node) {
    *(bool *)found |= negated_operand(node) != NULL;
}

IrKernel *pass_negations(Arena *arena, IrKernel *kernel) {
    bool found = false;
    ir_walk(&kernel->body, find_negation, &found);
    if (!found)
        return kernel;
    IrRewriter rewriter;
    rewrite_begin(&rewriter, arena, kernel, hide_negation);
    return rewrite_finish(&rewriter);
}
