/* Trip counts. A while loop that constants alone control, such as a reduction's `while !s > 0 … s := !s / 2`, is run
 * here, on the values that are known. */
#include "core/ir/analysis/finish.h"
#include "core/ir/analysis/loops.h"
#include "core/ir/eval.h"

#include <stdlib.h>

enum { MAX_SIMULATED_TRIPS = 64 };

int64_t ir_count_between(const IrNode *first, const IrNode *last, int step) {
    if (first->op != IR_CONST || last->op != IR_CONST)
        return -1;
    __int128 distance = (__int128)ir_bits_int(last->type, last->bits) - ir_bits_int(first->type, first->bits);
    return (int64_t)MIN(MAX(distance * step + 1, 0), INT64_MAX);
}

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
    return (Known){true, ir_eval_node(node, operands)};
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

static int64_t simulate(Known *known, const IrNode *loop) {
    for (int trips = 0; trips <= MAX_SIMULATED_TRIPS; trips++) {
        run_block(known, &loop->other);
        Known condition = known[loop->args[0]->id];
        if (!condition.is_known || !condition.bits)
            return condition.is_known ? trips : -1;
        run_block(known, &loop->body);
    }
    return -1;
}

static void search_block(Known *known, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++) {
        IrNode *node = block->items[i];
        if (node->op == IR_WHILE)
            node->trip_count = simulate(known, node);
        else if (node->op == IR_FOR)
            node->trip_count = ir_count_between(node->args[0], node->args[1], node->step);
        step(known, node);
        if (ir_op_class(node->op) != IR_CONTROL)
            continue;
        search_block(known, &node->other);
        forget_inside(known, node);
        search_block(known, &node->body);
        forget_inside(known, node);
    }
}

void ir_find_trip_counts(IrKernel *kernel) {
    Known *known = memory_alloc(kernel->node_count * sizeof *known);
    search_block(known, &kernel->body);
    free(known);
}
