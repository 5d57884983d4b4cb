/* Splitting the edges from the interior, where a guard depends on the counter of a loop that stays a loop.
 *
 *     for d = -r to r {                  if 0 <= x - r and x + r < w { for d = -r to r { use v[x + d] } }
 *       if 0 <= x + d and x + d < w   =>   else { the loop as it was }
 *         use v[x + d] }
 *
 * The new test needs only a thread's position and the scalars, so Native's plan can assume it for a run of gangs, which
 * then need no masks. A GPU has nothing to gain: its guards cost a predicate each. */
#include "core/ir/analysis/affine.h"
#include "core/ir/analysis/cost.h"
#include "core/ir/passes/pass.h"
#include "core/ir/tuning.h"

#include <stdlib.h>

enum { MAX_DEPTH = 8 };

/* A comparison of a value that moves with the counters and one that does not, and its result in the interior. */
typedef struct EdgeTest {
    const IrNode *node;
    int moving;
    bool result;
} EdgeTest;

typedef struct Splitter {
    IrRewriter rewriter;
    const IrNode *nest;
    LIST(EdgeTest) tests;
    bool is_in_interior;
    int64_t growth_left;
} Splitter;

/* Whether it comes from the position and the scalars alone, and can be computed before the nest. */
static bool is_positional(const IrNode *node, const IrNode *nest, int depth) {
    if (ir_op_class(node->op) != IR_PURE)
        return ir_op_class(node->op) == IR_INPUT;
    bool holds = depth < MAX_DEPTH && (node->id < nest->id || node->type == IR_INT32) && node->op != IR_CALL;
    for (int i = 0; holds && i < ir_operand_count(node); i++)
        holds = is_positional(node->args[i], nest, depth + 1);
    return holds;
}

static bool is_counter(const IrNode *node, const IrNode *nest) {
    return node->op == IR_FOR && node->id >= nest->id && is_positional(node->args[0], nest, 0) &&
           is_positional(node->args[1], nest, 0);
}

static bool moves_with_a_counter(const IrNode *node, const IrNode *nest) {
    IrAffine form = ir_affine(node, NULL);
    int counters = 0;
    for (int i = 0; i < form.count; i++) {
        if (is_counter(form.terms[i].node, nest))
            counters++;
        else if (!is_positional(form.terms[i].node, nest, 0))
            return false;
    }
    return counters == 1;
}

/* The interior is taken to be where all of a conjunction holds, and none of a disjunction. */
static void find_tests(Splitter *splitter, const IrNode *node, bool result, int depth) {
    if (depth < MAX_DEPTH && (node->op == IR_AND || node->op == IR_OR)) {
        find_tests(splitter, node->args[0], node->op == IR_AND, depth + 1);
        find_tests(splitter, node->args[1], node->op == IR_AND, depth + 1);
    } else if (depth < MAX_DEPTH && node->op == IR_NOT) {
        find_tests(splitter, node->args[0], !result, depth + 1);
    } else if ((node->op == IR_LT || node->op == IR_LE) && node->args[0]->type == IR_INT32 &&
               node->variance != IR_UNIFORM) {
        for (int moving = 0; moving < 2; moving++)
            if (moves_with_a_counter(node->args[moving], splitter->nest) &&
                is_positional(node->args[!moving], splitter->nest, 0))
                LIST_PUSH(splitter->rewriter.builder.arena, &splitter->tests, ((EdgeTest){node, moving, result}));
    }
}

static void find_guard(void *splitter, IrNode *node) {
    if (node->op == IR_IF)
        find_tests(splitter, node->args[0], node->body.count > 0, 0);
}

/* The value at the counter's least or greatest. */
static IrNode *value_at_end(Splitter *splitter, const IrAffine *form, bool is_greatest) {
    IrBuilder *builder = &splitter->rewriter.builder;
    IrNode *sum = ir_int32(builder, form->constant);
    for (int i = 0; i < form->count; i++) {
        const IrNode *node = form->terms[i].node;
        if (node->op == IR_FOR)
            node = node->args[is_greatest == (node->step > 0)];
        IrNode *value = rewrite_before(&splitter->rewriter, node, splitter->nest);
        sum = ir_binary(builder, IR_ADD, sum,
                        ir_binary(builder, IR_MUL, value, ir_int32(builder, form->terms[i].factor)));
    }
    return sum;
}

/* A value that moves by less than 2^31 in all, and ends on the side where it should, has not wrapped. */
static IrNode *holds_throughout(Splitter *splitter, const EdgeTest *test) {
    IrRewriter *rewriter = &splitter->rewriter;
    IrBuilder *builder = &rewriter->builder;
    IrAffine form = ir_affine(test->node->args[test->moving], NULL);
    const IrTerm *counter = form.terms;
    while (counter->node->op != IR_FOR)
        counter++;
    IrAffine alone = {.count = 1, .terms = {{counter->node, 1}}};
    IrNode *least = value_at_end(splitter, &alone, false), *greatest = value_at_end(splitter, &alone, true);
    IrNode *most_steps = ir_int32(builder, (int32_t)(INT32_MAX / llabs(counter->factor)));
    IrNode *all = ir_binary(builder, IR_BELOW, ir_binary(builder, IR_SUB, greatest, least), most_steps);
    IrNode *low = value_at_end(splitter, &form, counter->factor < 0),
           *high = value_at_end(splitter, &form, counter->factor > 0);
    all = both_hold(builder, all, ir_binary(builder, IR_LE, low, high));
    IrNode *operands[2];
    operands[test->moving] = test->result == (test->moving == 0) ? high : low;
    operands[!test->moving] = rewrite_before(rewriter, test->node->args[!test->moving], splitter->nest);
    IrNode *at_worst = ir_binary(builder, test->node->op, operands[0], operands[1]);
    return both_hold(builder, all, test->result ? at_worst : ir_unary(builder, IR_NOT, at_worst));
}

static void make_versions(Splitter *splitter, const IrNode *nest) {
    IrBuilder *builder = &splitter->rewriter.builder;
    IrNode *all = NULL;
    for (size_t i = 0; i < splitter->tests.count; i++)
        all = both_hold(builder, all, holds_throughout(splitter, &splitter->tests.items[i]));
    IrNode *branch = ir_emit(builder, IR_IF, IR_VOID, all, NULL, NULL);
    IrBlock *outer = ir_enter(builder, &branch->body);
    splitter->is_in_interior = true;
    rewrite_keep(&splitter->rewriter, nest);
    splitter->is_in_interior = false;
    ir_enter(builder, &branch->other);
    rewrite_keep(&splitter->rewriter, nest);
    ir_leave(builder, outer);
}

static IrNode *split_node(IrRewriter *rewriter, const IrNode *old) {
    Splitter *splitter = (Splitter *)rewriter;
    for (size_t i = 0; splitter->is_in_interior && i < splitter->tests.count; i++)
        if (splitter->tests.items[i].node == old)
            return ir_bool(&rewriter->builder, splitter->tests.items[i].result);
    if (old->op != IR_FOR || splitter->nest)
        return rewrite_keep(rewriter, old);
    int64_t size = ir_tree_cost(&ir_size_costs, old);
    if (size > MIN(splitter->growth_left, (int64_t)VERSIONED_LOOP_BUDGET))
        return rewrite_keep(rewriter, old);
    splitter->nest = old;
    splitter->tests.count = 0;
    ir_walk(&old->body, find_guard, splitter);
    IrNode *kept = NULL;
    if (splitter->tests.count == 0) {
        kept = rewrite_keep(rewriter, old);
    } else {
        splitter->growth_left -= size;
        make_versions(splitter, old);
    }
    splitter->nest = NULL;
    return kept;
}

IrKernel *pass_split_edges(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    (void)target;
    Splitter splitter = {.growth_left = KERNEL_VERSIONING_BUDGET};
    rewrite_begin(&splitter.rewriter, arena, kernel, split_node);
    return rewrite_finish(&splitter.rewriter);
}
