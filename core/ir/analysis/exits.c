/* Follows a flag of the loop's condition through one iteration, along the paths that take a given arm. */
#include "core/ir/analysis/exits.h"

/* How deep in a chain of conjuncts a flag is looked for. */
enum { MAX_CONJUNCT_DEPTH = 4 };

typedef struct Flag {
    const IrNode *variable;
    bool last_value; /* the one that ends the loop */
} Flag;

/* What holds at some point of the iteration. */
typedef struct Progress {
    bool will_end, has_taken_arm;
} Progress;

static Progress follow(Flag flag, const IrBlock *arm, const IrBlock *block, Progress progress) {
    progress.has_taken_arm |= block == arm;
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        if (node->op == IR_SET && node->args[0] == flag.variable) {
            progress.will_end = node->args[1]->op == IR_CONST && (node->args[1]->bits != 0) == flag.last_value;
        } else if (node->op == IR_IF) {
            Progress body = follow(flag, arm, &node->body, progress), other = follow(flag, arm, &node->other, progress);
            if (body.has_taken_arm != other.has_taken_arm)
                progress = body.has_taken_arm ? body : other;
            else
                progress.will_end = body.will_end && other.will_end;
        } else if (ir_op_is_loop(node->op) && ir_count_assignments(node, flag.variable) > 0) {
            progress.will_end = false;
        }
    }
    return progress;
}

static bool fails_after(const IrNode *loop, const IrNode *test, const IrBlock *arm, int depth) {
    if (test->op == IR_AND)
        return depth < MAX_CONJUNCT_DEPTH &&
               (fails_after(loop, test->args[0], arm, depth + 1) || fails_after(loop, test->args[1], arm, depth + 1));
    const IrNode *read = test->op == IR_NOT ? test->args[0] : test;
    if (read->op != IR_GET || read->id < loop->id)
        return false;
    Flag flag = {.variable = read->args[0], .last_value = test->op == IR_NOT};
    return follow(flag, arm, &loop->body, (Progress){0}).will_end;
}

static bool head_only_reads(const IrNode *loop) {
    for (size_t i = 0; i < loop->other.count; i++)
        if (ir_op_class(loop->other.items[i]->op) > IR_READ)
            return false;
    return true;
}

const IrBlock *ir_exit_arm(const IrNode *loop, const IrNode *branch) {
    if (loop->op != IR_WHILE || !head_only_reads(loop))
        return NULL;
    bool body_exits = fails_after(loop, loop->args[0], &branch->body, 0);
    if (body_exits == fails_after(loop, loop->args[0], &branch->other, 0))
        return NULL;
    return body_exits ? &branch->body : &branch->other;
}

static const IrNode *closing_assignment(const IrBlock *block, const IrNode *variable) {
    const IrNode *last = block->count ? block->items[block->count - 1] : NULL;
    if (!last || last->op != IR_IF)
        return last && last->op == IR_SET && last->args[0] == variable ? last : NULL;
    const IrNode *found = closing_assignment(&last->body, variable);
    return found ? found : closing_assignment(&last->other, variable);
}

const IrNode *ir_repeat_of(const IrNode *loop) {
    if (loop->op != IR_WHILE || loop->other.count != 1 || loop->other.items[0] != loop->args[0] ||
        loop->args[0]->op != IR_GET)
        return NULL;
    const IrNode *variable = loop->args[0]->args[0], *clearing = NULL;
    for (size_t i = 0; i < loop->body.count && !clearing; i++)
        if (loop->body.items[i]->op == IR_SET && loop->body.items[i]->args[0] == variable)
            clearing = loop->body.items[i];
    if (!clearing || clearing->args[1]->op != IR_CONST || clearing->args[1]->bits != 0)
        return NULL;
    const IrNode *repeat = closing_assignment(&loop->body, variable);
    return repeat != clearing && ir_count_assignments(loop, variable) == 2 ? repeat : NULL;
}
