/* Hiding arithmetic that may wrap from NVIDIA's compilers, behind a zero that they cannot see to be one.
 *
 * Their assembler, which every route to those GPUs ends in, takes the absolute value of an integer to be at least 0,
 * though that of min_int is min_int; and the compilers before it turn any spelling of one into its instruction. Their
 * OpenCL compiler also works out an address in 64 bits from the terms of an index, as if their sum could not wrap. */
#include "core/ir/passes/pass.h"

typedef struct DisguisePass {
    IrRewriter rewriter;
    const IrTarget *target;
    bool is_needed;
} DisguisePass;

static const IrNode *negated_operand(const IrNode *node) {
    if (!ir_type_is_integer(node->type))
        return NULL;
    if (node->op == IR_SUB && node->args[0]->op == IR_CONST && node->args[0]->bits == 0)
        return node->args[1];
    return node->op == IR_NEG || node->op == IR_ABS ? node->args[0] : NULL;
}

static bool hides_index(const IrTarget *target, const IrNode *node) {
    return target->splits_indices && node->memory && node->args[0] && node->args[0]->op != IR_CONST &&
           node->memory->space == IR_VECTOR;
}

static IrNode *hidden_zero(IrBuilder *builder, IrType type) {
    IrNode *zero = ir_binary(builder, IR_ASR, ir_input(builder, IR_GRID_SIZE, 0), ir_int32(builder, 31));
    zero->name = "zero";
    return ir_cast(builder, IR_CONVERT, type, zero);
}

static IrNode *disguise_node(IrRewriter *rewriter, const IrNode *old) {
    IrBuilder *builder = &rewriter->builder;
    if (hides_index(((DisguisePass *)rewriter)->target, old)) {
        IrNode *index = ir_binary(builder, IR_XOR, rewritten(rewriter, old->args[0]), hidden_zero(builder, IR_INT32));
        IrNode *access = rewrite_keep(rewriter, old);
        access->args[0] = index;
        return access;
    }
    IrNode *operand = rewritten(rewriter, negated_operand(old));
    if (!operand)
        return rewrite_keep(rewriter, old);
    IrNode *negation = ir_binary(builder, IR_SUB, hidden_zero(builder, old->type), operand);
    return old->op == IR_ABS ? ir_binary(builder, IR_MAX, operand, negation) : negation;
}

static void find_need(void *context, IrNode *node) {
    DisguisePass *pass = context;
    pass->is_needed |= negated_operand(node) || hides_index(pass->target, node);
}

IrKernel *pass_work_around(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    DisguisePass pass = {.target = target};
    ir_walk(&kernel->body, find_need, &pass);
    if (!pass.is_needed)
        return kernel;
    rewrite_begin(&pass.rewriter, arena, kernel, disguise_node);
    return rewrite_finish(&pass.rewriter);
}
