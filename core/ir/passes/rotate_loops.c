/* Loop rotation: a tail recursion that ends in several ways becomes a loop with its test in the head.
 *
 *     while get again {                       while { r = ...; } !(r > 256) && !(n == 1000) {
 *       set again, false                        step
 *       r = ...                               }
 *       if r > 256 { far }            =>      r = ...
 *       else if n == 1000 { near }            if r > 256 { far } else if n == 1000 { near }
 *       else { step; set again, true } }
 *
 * Lanes leave such a loop at different times, and a gang would run an exit's code whenever any lane does, and pay for
 * every branch's mask in each iteration. Now the exits run once, for all lanes together.
 *
 * All that comes before the tests may only compute and read variables, so the head can repeat it, and the copy after
 * the loop takes the exit that the last head found. Each exit, and the step, still stands in one place. */
#include "core/ir/analysis/cost.h"
#include "core/ir/passes/pass.h"
#include "core/ir/tuning.h"

/* Which copy of the old body is being made. */
typedef enum Part { PART_STEP, PART_EXITS } Part;

static bool sets_flag(const IrNode *node, const IrNode *flag, bool value) {
    return node->op == IR_SET && node->args[0] == flag && node->args[1]->op == IR_CONST &&
           node->args[1]->bits == (IrBits)value;
}

static int count_assignments(const IrBlock *block, const IrNode *flag) {
    int count = 0;
    for (size_t i = 0; i < block->count; i++)
        count += ir_count_assignments(block->items[i], flag);
    return count;
}

/* Whether the block is the step: the end of the way that goes on. */
static bool is_step(const IrBlock *block, const IrNode *flag) {
    for (size_t i = 0; i < block->count; i++)
        if (sets_flag(block->items[i], flag, true))
            return true;
    return false;
}

static bool only_computes(const IrNode *node, const IrNode *flag) {
    return ir_op_class(node->op) <= IR_INPUT || node->op == IR_LOCAL || (node->op == IR_GET && node->args[0] != flag);
}

/* The place of the branch that leads to the step, or the block's length if there is none. */
static size_t find_test(const IrBlock *block, const IrNode *flag) {
    size_t at = 0;
    while (at < block->count && !(block->items[at]->op == IR_IF && ir_count_assignments(block->items[at], flag) > 0))
        at++;
    return at;
}

static const IrBlock *arm_that_goes_on(const IrNode *test, const IrNode *flag) {
    return count_assignments(&test->body, flag) > 0 ? &test->body : &test->other;
}

/* What follows a test hands its result outwards, and is copied into both parts. What precedes an inner test is computed
 * in the head and again in the step, so it must be cheap enough for if-conversion and folding to merge the two. */
static bool leads_to_step(const IrBlock *block, const IrNode *flag, bool is_outermost) {
    if (!is_outermost && is_step(block, flag))
        return true;
    size_t test = find_test(block, flag);
    bool is_cleared = !is_outermost;
    int cost = 0;
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        if (i < test && sets_flag(node, flag, false))
            is_cleared = true;
        else if (i != test && !only_computes(node, flag) && !(i > test && node->op == IR_SET))
            return false;
        cost += i < test && !is_outermost ? ir_cost(&ir_cpu_costs, node) : 0;
    }
    return test < block->count && is_cleared && cost <= SPECULATION_BUDGET &&
           leads_to_step(arm_that_goes_on(block->items[test], flag), flag, false);
}

/* The variable that the loop runs on, if it has the form above; else NULL. */
static const IrNode *find_flag(const IrNode *loop) {
    if (loop->op != IR_WHILE || loop->variance == IR_UNIFORM || loop->args[0]->op != IR_GET || loop->other.count != 1 ||
        loop->other.items[0] != loop->args[0])
        return NULL;
    const IrNode *flag = loop->args[0]->args[0];
    return count_assignments(&loop->body, flag) == 2 && leads_to_step(&loop->body, flag, true) ? flag : NULL;
}

/* Sets `goes_on` if the tests lead to the step. */
static void emit_tests(IrRewriter *rewriter, const IrBlock *block, const IrNode *flag, IrNode *goes_on) {
    IrBuilder *builder = &rewriter->builder;
    if (is_step(block, flag)) {
        ir_set(builder, goes_on, ir_bool(builder, true));
        return;
    }
    size_t at = find_test(block, flag);
    for (size_t i = 0; i < at; i++)
        if (block->items[i]->op != IR_SET)
            rewrite_node(rewriter, block->items[i]);
    const IrNode *test = block->items[at];
    const IrBlock *arm = arm_that_goes_on(test, flag);
    IrNode *condition = rewritten(rewriter, test->args[0]);
    builder->span = test->span;
    IrBlock *outer = ir_enter_if(builder, arm == &test->body ? condition : ir_unary(builder, IR_NOT, condition));
    emit_tests(rewriter, arm, flag, goes_on);
    ir_leave(builder, outer);
}

/* The block as it runs when the tests lead to the step, or when they do not. */
static void emit_part(IrRewriter *rewriter, const IrBlock *block, const IrNode *flag, Part part) {
    if (is_step(block, flag)) {
        if (part == PART_STEP)
            rewrite_block(rewriter, block);
        return;
    }
    size_t at = find_test(block, flag);
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        if (i != at) {
            rewrite_node(rewriter, node);
        } else if (part == PART_STEP) {
            emit_part(rewriter, arm_that_goes_on(node, flag), flag, part);
        } else {
            rewriter->builder.span = node->span;
            IrNode *test = rewrite_control(rewriter, node);
            const IrBlock *arm = arm_that_goes_on(node, flag);
            bool is_first = arm == &node->body;
            rewrite_block_into(rewriter, is_first ? &node->other : &node->body, is_first ? &test->other : &test->body);
            IrBlock *outer = ir_enter(&rewriter->builder, is_first ? &test->body : &test->other);
            emit_part(rewriter, arm, flag, part);
            ir_leave(&rewriter->builder, outer);
        }
    }
}

static IrNode *rotate_node(IrRewriter *rewriter, const IrNode *old) {
    const IrNode *flag = find_flag(old);
    if (!flag)
        return rewrite_keep(rewriter, old);
    IrBuilder *builder = &rewriter->builder;
    rewrite_block(rewriter, &old->other);
    builder->span = old->span;
    IrNode *is_entered = rewritten(rewriter, old->args[0]);
    IrBlock *outer = ir_enter_if(builder, is_entered);
    IrNode *loop = rewrite_control(rewriter, old);

    IrBlock *around = ir_enter(builder, &loop->other);
    IrNode *goes_on = ir_local(builder, NULL, ir_bool(builder, false));
    emit_tests(rewriter, &old->body, flag, goes_on);
    loop->args[0] = ir_get(builder, goes_on);
    ir_enter(builder, &loop->body);
    emit_part(rewriter, &old->body, flag, PART_STEP);
    ir_leave(builder, around);

    emit_part(rewriter, &old->body, flag, PART_EXITS);
    ir_leave(builder, outer);
    return NULL;
}

IrKernel *pass_rotate_loops(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    (void)target;
    IrRewriter rewriter;
    rewrite_begin(&rewriter, arena, kernel, rotate_node);
    return rewrite_finish(&rewriter);
}
