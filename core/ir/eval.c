/* Evaluating a pure node, which for a call means running its callee. */
#include "core/ir/eval.h"

typedef struct Frame {
    const IrBits *arguments;
    IrBits *values; /* by node id */
    IrBits result;
} Frame;

static void run_block(Frame *frame, const IrBlock *block);

static void run_node(Frame *frame, const IrNode *node) {
    IrBits operands[3] = {0}, *value = &frame->values[node->id];
    for (int i = 0; i < ir_operand_count(node); i++)
        operands[i] = frame->values[node->args[i]->id];
    switch (node->op) {
    case IR_CONST: *value = node->bits; break;
    case IR_PARAM: *value = frame->arguments[node->index]; break;
    case IR_LOCAL:
    case IR_GET: *value = operands[0]; break;
    case IR_SET: frame->values[node->args[0]->id] = operands[1]; break;
    case IR_IF: run_block(frame, operands[0] ? &node->body : &node->other); break;
    case IR_FOR:
        for (int64_t done = 0; done < node->trip_count; done++) {
            *value = ir_int_bits(node->type, operands[0] + done * node->step);
            run_block(frame, &node->body);
        }
        break;
    case IR_RETURN: frame->result = operands[0]; break;
    default: *value = ir_eval_node(node, operands);
    }
}

static void run_block(Frame *frame, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++)
        run_node(frame, block->items[i]);
}

IrBits ir_eval_node(const IrNode *node, const IrBits operands[3]) {
    if (node->op != IR_CALL)
        return ir_eval(node->op, node->type, node->args[0]->type, operands[0], operands[1], operands[2]);
    Frame frame = {.arguments = operands, .values = memory_alloc(node->callee->node_count * sizeof(IrBits))};
    run_block(&frame, &node->callee->body);
    free(frame.values);
    return frame.result;
}
