/* The convergence check: all the threads that a barrier or warp operation waits for must reach it together. */
#include "core/kernel/lower/state.h"

enum { MAX_TRACE_STEPS = 64 };

/* The innermost branch or loop around a place that some of a block's threads may not take, and that some of a warp's
 * may not. */
typedef struct Splits {
    const IrNode *block, *warp;
} Splits;

static const IrNode *most_varying_operand(const IrNode *node) {
    const IrNode *most = NULL;
    for (int i = 0; i < ir_operand_count(node); i++)
        if (!most || node->args[i]->variance > most->variance)
            most = node->args[i];
    return most && most->variance >= node->variance ? most : NULL;
}

/* Follows the condition back to where its variance begins. */
static void note_cause(Lower *lower, const IrNode *control) {
    const IrNode *node = control;
    const char *name = NULL;
    for (int step = 0;
         step < MAX_TRACE_STEPS && node->op != IR_ATOMIC && node->op != IR_LOCAL && most_varying_operand(node);
         step++) {
        node = most_varying_operand(node);
        name = name ? name : node->name;
    }
    if (!name)
        return;
    if (node->op == IR_LOCAL && node->name)
        diag_note(lower->diag, "%s varies: it is given a value that does, or is set under a condition that does",
                  node->name);
    else if (node->op == IR_ATOMIC)
        diag_note(lower->diag, "%s comes from an atomic, which gives each thread another value", name);
    else
        diag_note(lower->diag, "%s depends on the thread's position", name);
}

static void recall_calls(Lower *lower, const IrNode *node) {
    for (size_t i = 0; i < lower->meetings.count; i++)
        if (lower->meetings.items[i].node == node)
            lower->calls = lower->meetings.items[i].calls;
}

static void refuse(Lower *lower, const IrNode *node, const IrNode *control) {
    bool is_barrier = node->op == IR_BARRIER;
    const char *team = is_barrier ? "block" : "warp", *what = is_barrier ? "barrier" : "warp operation";
    recall_calls(lower, node);
    if (!lower_fail(lower, node->span,
                    "divergent %s: only some threads of a %s may reach it, and they would wait for the others for ever",
                    what, team))
        return;
    diag_label(lower->diag, control->span,
               control->op == IR_IF ? "this condition may differ between the threads of a %s"
                                    : "this loop may run longer for some threads of a %s",
               team);
    note_cause(lower, control);
    if (control->op == IR_IF)
        diag_hint(lower->diag, "end the branch before the %s, and test the condition again after it", what);
    else
        diag_hint(lower->diag,
                  "give every thread the same number of iterations, and put an `if` around the work inside");
    if (!is_barrier)
        diag_note(lower->diag, "whole warps share a test of `global_idx_x / 32` or `thread_idx_y`, and one such as "
                               "`thread_idx_x < 32 * k`, where block_dim_x is a multiple of 32");
}

static void check_block(Lower *lower, const IrBlock *block, Splits splits) {
    for (size_t i = 0; i < block->count && !lower->has_failed; i++) {
        const IrNode *node = block->items[i], *split = node->op == IR_BARRIER ? splits.block : splits.warp;
        if (ir_op_class(node->op) == IR_SYNC && split)
            refuse(lower, node, split);
        if (ir_op_class(node->op) != IR_CONTROL)
            continue;
        Splits inner = {node->variance > IR_UNIFORM ? node : splits.block,
                        node->variance > IR_PER_WARP ? node : splits.warp};
        check_block(lower, &node->other, inner);
        check_block(lower, &node->body, inner);
    }
}

static void refuse_users_cooperation(void *context, IrNode *node) {
    Lower *lower = context;
    const char *what = node->op == IR_BARRIER                             ? "a barrier"
                       : ir_op_class(node->op) == IR_SYNC                 ? "a warp operation"
                       : node->memory && node->memory->space == IR_SHARED ? "shared memory"
                                                                          : NULL;
    if (!what || !span_is_users(node->span))
        return;
    recall_calls(lower, node);
    if (lower_fail(lower, node->span, "the function runs for each element on its own, so it cannot use %s", what))
        diag_hint(lower->diag, "threads work together in a `let%%kernel` of your own, launched with ~grid and ~block");
}

void check_independence(Lower *lower) {
    ir_walk(&lower->lowered->ir->body, refuse_users_cooperation, lower);
}

void check_convergence(Lower *lower) {
    check_block(lower, &lower->lowered->ir->body, (Splits){0});
}
