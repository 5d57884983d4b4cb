/* The convergence check: all the threads that a barrier or warp operation waits for must reach it together. */
#include "core/kernel/lower/exits.h"

enum { MAX_TRACE_STEPS = 64, SHOWN_EXITS = 3 };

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

/* Restores the calls that led to the node, for a message. Gives the collective that it is a part of, or NULL. */
static const Intrinsic *recall_meeting(Lower *lower, const IrNode *node) {
    for (size_t i = 0; i < lower->meetings.count; i++) {
        if (lower->meetings.items[i].node == node) {
            lower->calls = lower->meetings.items[i].calls;
            return lower->meetings.items[i].collective;
        }
    }
    return NULL;
}

static bool is_for_block(const Intrinsic *collective) {
    return collective && (collective->detail & COLLECTIVE_BLOCK);
}

/* Whether the value varies without any variable having to. */
static bool varies_at_source(const IrNode *node, IrVariance shared, int *steps_left) {
    if (node->variance <= shared || node->op == IR_GET || --*steps_left < 0)
        return false;
    bool varies = node->op == IR_THREAD_ID || node->op == IR_ATOMIC;
    for (int i = 0; !varies && i < ir_operand_count(node); i++)
        varies = varies_at_source(node->args[i], shared, steps_left);
    return varies;
}

/* The innermost branch around the exit whose condition varies by more than that; or NULL. */
static const IrNode *varying_branch(const Exit *exit, IrVariance shared, bool at_source) {
    for (size_t i = 0; i < EXIT_CONDITIONS && exit->branches[i]; i++) {
        const IrNode *branch = exit->branches[i];
        int steps_left = MAX_TRACE_STEPS;
        if (branch->variance > shared && (!at_source || varies_at_source(branch, shared, &steps_left)))
            return branch;
    }
    return NULL;
}

static void label_exit(Lower *lower, const Exit *exit, const char *team) {
    diag_label(lower->diag, exit->span, "only some threads of a %s may take this %s", team, exit->word);
    const CallChain *outermost = exit->calls;
    while (outermost && outermost->outer)
        outermost = outermost->outer;
    if (outermost && span_is_users(outermost->span) && !span_contains(outermost->span, lower->diag->span))
        diag_label(lower->diag, outermost->span, "the %s comes from this call", exit->word);
}

static bool label_varying_exits(Lower *lower, const Skip *skip, IrVariance shared, bool at_source, const char *team) {
    size_t shown = 0;
    for (size_t i = 0; i < skip->exits.count && shown < SHOWN_EXITS; i++) {
        const IrNode *branch = varying_branch(skip->exits.items[i], shared, at_source);
        if (!branch)
            continue;
        label_exit(lower, skip->exits.items[i], team);
        if (shown++ == 0)
            note_cause(lower, branch);
    }
    return shown > 0;
}

/* Shows the exits for which the control stands, where only some threads take them. False if there is none. */
static bool show_exits(Lower *lower, const IrNode *control, IrVariance shared, const char *team) {
    const Skip *skip = lower->skips.items, *end = skip + lower->skips.count;
    while (skip < end && skip->control != control)
        skip++;
    if (skip == end)
        return false;
    /* One exit that varies makes its loop's counter vary, and with it every other exit that tests the counter. */
    if (label_varying_exits(lower, skip, shared, true, team) || label_varying_exits(lower, skip, shared, false, team))
        return true;
    /* No exit has a condition that varies. Either one is in a loop that does, or they are not the cause at all. */
    for (size_t i = 0; i < skip->exits.count; i++) {
        if (skip->exits.items[i]->destination->flag->variance > shared && control->op == IR_IF) {
            label_exit(lower, skip->exits.items[i], team);
            return true;
        }
    }
    return false;
}

static void show_control(Lower *lower, const IrNode *control, const char *team) {
    diag_label(lower->diag, control->span,
               control->op == IR_IF ? "this condition may differ between the threads of a %s"
                                    : "this loop may run longer for some threads of a %s",
               team);
    note_cause(lower, control);
}

static void refuse(Lower *lower, const IrNode *node, const IrNode *control) {
    const Intrinsic *collective = recall_meeting(lower, node);
    bool is_barrier = node->op == IR_BARRIER || is_for_block(collective);
    const char *team = is_barrier ? "block" : "warp", *what = is_barrier ? "barrier" : "warp operation";
    if (!lower_fail(lower, node->span,
                    "divergent %s: only some threads of a %s may reach it, and they would wait for the others for ever",
                    what, team))
        return;
    bool is_skipped = show_exits(lower, control, is_barrier ? IR_UNIFORM : IR_PER_WARP, team);
    if (!is_skipped)
        show_control(lower, control, team);
    if (collective && control->op == IR_IF)
        diag_hint(lower->diag,
                  "every thread calls %s, and one with nothing to add gives a neutral value, as in "
                  "`%s (+) (if i < n then v.(i) else 0)`",
                  collective->name, collective->name);
    else if (is_skipped)
        diag_hint(lower->diag, "keep every thread going until after the %s, and put an `if` around its work", what);
    else if (control->op == IR_IF)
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
    const Intrinsic *collective = recall_meeting(lower, node);
    what = collective ? collective->name : what;
    if (lower_fail(lower, node->span, "the function runs for each element on its own, so it cannot use %s", what))
        diag_hint(lower->diag, "threads work together in a `let%%kernel` of your own, launched with ~grid and ~block");
}

void check_independence(Lower *lower) {
    ir_walk(&lower->lowered->ir->body, refuse_users_cooperation, lower);
}

void check_convergence(Lower *lower) {
    check_block(lower, &lower->lowered->ir->body, (Splits){0});
}
