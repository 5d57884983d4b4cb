/* Finding the divergent loops that need no mask of the lanes that are still in them.
 *
 *     while not found && k < n
 *       found = found || …
 *
 * A lane that has left would fail the condition again, so that alone is the mask. It halves the masks that a loop with
 * an early exit carries, and AVX-512 has registers for only seven. */
#include "backends/native/plan/plan.h"

enum { MAX_CONDITION_DEPTH = 4 };

typedef struct Loop {
    const Plan *plan;
    const Gang *gang;
    const IrNode *node;
} Loop;

static bool reads(const Loop *loop, const IrNode *node, const IrNode *variable) {
    return node->op == IR_GET && node->args[0] == variable && node->id > loop->node->id;
}

/* Whether the loop leaves the variable of a lane that has left as it is; or, of a flag, at least leaves it true. */
static bool keeps(const Loop *loop, const IrNode *variable, bool only_if_true) {
    for (uint32_t id = loop->node->id; id < loop->node->end; id++) {
        const IrNode *node = loop->plan->facts[id].node;
        if (node->op != IR_SET || node->args[0] != variable || loop->gang->behaviours[id].is_blended)
            continue;
        const IrNode *value = node->args[1];
        if (!only_if_true || value->op != IR_OR ||
            !(reads(loop, value->args[0], variable) || reads(loop, value->args[1], variable)))
            return false;
    }
    return true;
}

static bool is_frozen(const Loop *loop, const IrNode *node, int depth) {
    if (node->id < loop->node->id || node->op == IR_CONST)
        return true;
    if (node->op == IR_GET)
        return keeps(loop, node->args[0], false);
    for (int i = 0; i < ir_operand_count(node); i++)
        if (depth == MAX_CONDITION_DEPTH || !is_frozen(loop, node->args[i], depth + 1))
            return false;
    return true;
}

/* A conjunct that all the lanes share ends the loop for them all. */
static bool stays_false(const Loop *loop, const IrNode *test, int depth) {
    if (stride_is_uniform(loop->gang->behaviours[test->id].stride) || test->id < loop->node->id)
        return true;
    if (test->op == IR_AND && depth < MAX_CONDITION_DEPTH)
        return stays_false(loop, test->args[0], depth + 1) && stays_false(loop, test->args[1], depth + 1);
    if (test->op == IR_NOT && reads(loop, test->args[0], test->args[0]->args[0]))
        return keeps(loop, test->args[0]->args[0], true);
    return is_frozen(loop, test, depth);
}

bool plan_condition_is_mask(const Plan *plan, const Gang *gang, const IrNode *loop) {
    for (size_t i = 0; i < loop->other.count; i++) {
        const IrNode *node = loop->other.items[i];
        if (ir_op_class(node->op) > IR_INPUT && node->op != IR_GET)
            return false;
    }
    return plan_is_main_gang(plan, gang) && stays_false(&(Loop){plan, gang, loop}, loop->args[0], 0);
}
