/* Counting the turns of while loops that constants alone control, such as a reduction's `while !s > 0 … s := !s / 2`.
 * Such a loop is run here, on the values that are known. */
#include "core/ir/eval.h"
#include "core/ir/finish.h"

#include <stdlib.h>

enum { MAX_TURNS = 64 };

/* By node id; of an IR_LOCAL, its current value. */
typedef struct Known {
    bool is_known;
    IrBits bits;
} Known;

static void forget_assigned(void *known, IrNode *node) {
    if (node->op == IR_SET)
        ((Known *)known)[node->args[0]->id].is_known = false;
}

static void forget_inside(Known *known, const IrNode *control) {
    ir_walk(&control->body, forget_assigned, known);
    ir_walk(&control->other, forget_assigned, known);
}

static Known evaluate(const Known *known, const IrNode *node) {
    if (node->op == IR_CONST)
        return (Known){true, node->bits};
    if (node->op == IR_LOCAL || node->op == IR_GET)
        return known[node->args[0]->id];
    if (ir_op_class(node->op) != IR_PURE)
        return (Known){0};
    IrBits operands[3] = {0};
    for (int i = 0; i < ir_operand_count(node); i++) {
        if (!known[node->args[i]->id].is_known)
            return (Known){0};
        operands[i] = known[node->args[i]->id].bits;
    }
    return (Known){true, ir_eval(node->op, node->type, node->args[0]->type, operands[0], operands[1], operands[2])};
}

static void step(Known *known, const IrNode *node) {
    if (node->op == IR_SET)
        known[node->args[0]->id] = known[node->args[1]->id];
    else if (ir_op_class(node->op) == IR_CONTROL)
        forget_inside(known, node);
    else
        known[node->id] = evaluate(known, node);
}

static void run_block(Known *known, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++)
        step(known, block->items[i]);
}

static uint8_t count_turns(Known *known, const IrNode *loop) {
    for (int turns = 0; turns <= MAX_TURNS; turns++) {
        run_block(known, &loop->other);
        Known condition = known[loop->args[0]->id];
        if (!condition.is_known || !condition.bits)
            return condition.is_known ? MAX(turns, 1) : 0;
        run_block(known, &loop->body);
    }
    return 0;
}

static void search_block(Known *known, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++) {
        IrNode *node = block->items[i];
        if (node->op == IR_WHILE)
            node->max_turns = count_turns(known, node);
        step(known, node);
        if (ir_op_class(node->op) != IR_CONTROL)
            continue;
        search_block(known, &node->other);
        forget_inside(known, node);
        search_block(known, &node->body);
        forget_inside(known, node);
    }
}

void ir_count_turns(IrKernel *kernel) {
    Known *known = memory_alloc(kernel->node_count * sizeof *known);
    search_block(known, &kernel->body);
    free(known);
}

double ir_known_turns(const IrNode *loop) {
    if (loop->op == IR_WHILE || loop->args[0]->op != IR_CONST || loop->args[1]->op != IR_CONST)
        return loop->max_turns;
    double distance =
        (double)ir_bits_int(loop->type, loop->args[1]->bits) - (double)ir_bits_int(loop->type, loop->args[0]->bits);
    return MAX(distance * loop->step + 1, 1);
}
