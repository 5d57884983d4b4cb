/* Hoisting checks out of loops, by versioning. An index that moves by a constant in each iteration is in bounds
 * throughout if it is at both ends; a launch cannot prove that when the ends come from memory, as in a sparse row.
 *
 *     for j = a to b {                    if a <= b {
 *       check j < n               =>        if a < n and b < n { for j = a to b { use v[j] } }
 *       use v[j]                            else { the loop as it was } }
 *     }
 *
 * Only checks that every iteration makes are hoisted, so only a thread that is going to fail runs the second version.
 * That version finds its first fault, after exactly the effects that come before it.
 *
 * A while loop's cursors are treated alike, with their first values and their limits as the ends. There the second
 * version also runs for a thread whose limit is out of bounds, but which stops short of it. */
#include "core/ir/analysis/affine.h"
#include "core/ir/analysis/cost.h"
#include "core/ir/analysis/loops.h"
#include "core/ir/passes/pass.h"
#include "core/ir/tuning.h"

#include <stdlib.h>

typedef struct Hoister {
    IrRewriter rewriter;
    const IrTarget *target;
    bool *is_assumed; /* by old id: the conditions that hold in the version being built */
    int64_t growth_left;
} Hoister;

static bool reads_memory(const IrNode *node, const IrNode *loop) {
    if (node->id < loop->id)
        return false;
    bool reads = node->op == IR_LOAD;
    for (int i = 0; i < ir_operand_count(node); i++)
        reads = reads || reads_memory(node->args[i], loop);
    return reads;
}

/* Where a thread leaves at a fault, a load has no guard, and may not pass the check that protects it. A while loop is
 * not known to have a first iteration, so nothing that it computes may go before it. */
static bool may_precede(const Hoister *hoister, const IrNode *node, const IrNode *loop) {
    if (loop->op == IR_WHILE)
        return node->id < loop->id || node->op == IR_CONST;
    return ir_is_invariant(hoister->rewriter.old, node, loop) &&
           !(hoister->target->leaves_at_fault && reads_memory(node, loop));
}

/* An invariant that the loop's first iteration would compute, computed here instead. */
static IrNode *precompute(IrRewriter *rewriter, const IrNode *node, const IrNode *loop) {
    if (!node || node->id < loop->id)
        return rewritten(rewriter, node);
    for (int i = 0; i < ir_operand_count(node); i++)
        precompute(rewriter, node->args[i], loop);
    precompute(rewriter, node->guard, loop);
    return rewriter->results[node->id] = rewrite_keep(rewriter, node);
}

/* Whether the node is a for loop's counter, or a while loop's cursor. */
static bool has_ends(const Hoister *hoister, const IrNode *node, const IrNode *loop) {
    if (loop->op == IR_FOR)
        return node == loop && loop->type == IR_INT32;
    IrCursor cursor;
    return ir_find_cursor(hoister->rewriter.old, loop, node, &cursor) && may_precede(hoister, cursor.limit, loop);
}

/* The least and the greatest value of such a node, and a condition on which they are that, or NULL. */
typedef struct Ends {
    IrNode *values[2], *condition;
} Ends;

static Ends ends_of(IrRewriter *rewriter, const IrNode *node, const IrNode *loop) {
    IrCursor cursor;
    if (loop->op == IR_FOR || !ir_find_cursor(rewriter->old, loop, node, &cursor))
        return (Ends){
            {rewritten(rewriter, loop->args[loop->step < 0]), rewritten(rewriter, loop->args[loop->step > 0])}, NULL};
    IrBuilder *builder = &rewriter->builder;
    IrNode *first = ir_get(builder, rewritten(rewriter, cursor.variable));
    IrNode *limit = precompute(rewriter, cursor.limit, loop);
    IrNode *last = ir_binary(builder, cursor.rises ? IR_SUB : IR_ADD, limit, ir_int32(builder, !cursor.is_inclusive));
    if (cursor.rises)
        return (Ends){{first, last}, ir_binary(builder, IR_LE, last, ir_int32(builder, INT32_MAX - cursor.reach))};
    return (Ends){{last, first}, ir_binary(builder, IR_LE, ir_int32(builder, INT32_MIN + cursor.reach), last)};
}

/* Whether the statement checks an invariant, or an index that is an invariant plus a multiple of one such node. */
static bool may_hoist(const Hoister *hoister, const IrNode *statement, const IrNode *loop) {
    if (statement->op != IR_CHECK)
        return false;
    const IrNode *holds = statement->args[0];
    if (may_precede(hoister, holds, loop))
        return true;
    if (holds->op != IR_BELOW || holds->args[0]->type != IR_INT32 || !may_precede(hoister, holds->args[1], loop))
        return false;
    IrAffine index = ir_affine(holds->args[0], NULL);
    int moving = 0;
    for (int i = 0; i < index.count; i++) {
        if (has_ends(hoister, index.terms[i].node, loop))
            moving++;
        else if (!may_precede(hoister, index.terms[i].node, loop))
            return false;
    }
    return moving <= 1;
}

/* An index that moves by less than 2^31 in all cannot wrap round from one place in bounds to another. */
static IrNode *holds_throughout(Hoister *hoister, const IrNode *holds, const IrNode *loop) {
    IrRewriter *rewriter = &hoister->rewriter;
    IrBuilder *builder = &rewriter->builder;
    if (may_precede(hoister, holds, loop))
        return precompute(rewriter, holds, loop);
    IrAffine index = ir_affine(holds->args[0], NULL);
    IrNode *base = ir_int32(builder, index.constant);
    int32_t stride = 0;
    Ends ends = {{base, base}, NULL};
    for (int i = 0; i < index.count; i++) {
        IrTerm term = index.terms[i];
        if (has_ends(hoister, term.node, loop)) {
            stride = term.factor;
            ends = ends_of(rewriter, term.node, loop);
            continue;
        }
        IrNode *part =
            ir_binary(builder, IR_MUL, precompute(rewriter, term.node, loop), ir_int32(builder, term.factor));
        base = ir_binary(builder, IR_ADD, base, part);
    }
    IrNode *length = precompute(rewriter, holds->args[1], loop);
    IrNode *steps = ir_binary(builder, IR_SUB, ends.values[1], ends.values[0]);
    IrNode *most_steps = ir_int32(builder, (int32_t)(INT32_MAX / MAX(llabs(stride), 1)));
    IrNode *all = both_hold(builder, ends.condition, ir_binary(builder, IR_BELOW, steps, most_steps));
    for (int end = 0; end < 2; end++) {
        IrNode *offset = ir_binary(builder, IR_MUL, ends.values[end], ir_int32(builder, stride));
        all = both_hold(builder, all, ir_binary(builder, IR_BELOW, ir_binary(builder, IR_ADD, base, offset), length));
    }
    return all;
}

typedef struct SharedSearch {
    const IrNode *loop;
    bool is_found;
} SharedSearch;

static void find_shared_result(void *context, IrNode *node) {
    SharedSearch *search = context;
    if (node->op == IR_SET && node->args[0]->id < search->loop->id)
        search->is_found |= node->args[0]->variance != IR_VARYING;
    else if (node->op == IR_STORE && node->memory->space == IR_PRIVATE)
        search->is_found |= node->variance != IR_VARYING;
}

/* Threads that may take different versions would no longer be known to share what the loop computes, and a barrier's
 * condition may rest on that. */
static bool would_lose_uniformity(const IrNode *check, const IrNode *loop) {
    SharedSearch search = {.loop = loop};
    if (check->args[0]->variance > loop->variance)
        ir_walk(&loop->body, find_shared_result, &search);
    return search.is_found;
}

static IrBlock find_hoistable_checks(const Hoister *hoister, const IrNode *loop) {
    IrBlock checks = {0};
    for (size_t i = 0; i < loop->body.count; i++)
        if (may_hoist(hoister, loop->body.items[i], loop) && !would_lose_uniformity(loop->body.items[i], loop))
            LIST_PUSH(hoister->rewriter.builder.arena, &checks, loop->body.items[i]);
    return checks;
}

static void assume_checks(Hoister *hoister, const IrBlock *checks, bool is_assumed) {
    for (size_t i = 0; i < checks->count; i++)
        hoister->is_assumed[checks->items[i]->args[0]->id] = is_assumed;
}

static void make_versions(Hoister *hoister, const IrNode *loop, const IrBlock *checks) {
    IrRewriter *rewriter = &hoister->rewriter;
    IrBuilder *builder = &rewriter->builder;
    IrBlock *outer = builder->block;
    if (loop->op == IR_FOR) {
        Ends ends = ends_of(rewriter, loop, loop);
        ir_enter_if(builder, ir_binary(builder, IR_LE, ends.values[0], ends.values[1]));
    }
    IrNode *all = NULL;
    for (size_t i = 0; i < checks->count; i++)
        all = both_hold(builder, all, holds_throughout(hoister, checks->items[i]->args[0], loop));
    IrNode *branch = ir_emit(builder, IR_IF, IR_VOID, all, NULL, NULL);
    ir_enter(builder, &branch->body);
    assume_checks(hoister, checks, true);
    rewrite_keep(rewriter, loop)->name = loop->name;
    assume_checks(hoister, checks, false);
    ir_enter(builder, &branch->other);
    IrNode *checked = rewrite_keep(rewriter, loop);
    checked->name = loop->name;
    checked->is_cold = true;
    ir_leave(builder, outer);
}

static IrNode *hoist_from_node(IrRewriter *rewriter, const IrNode *old) {
    Hoister *hoister = (Hoister *)rewriter;
    if (old->op == IR_CHECK && hoister->is_assumed[old->args[0]->id])
        return NULL;
    if (old->guard && hoister->is_assumed[old->guard->id]) {
        IrNode *access = rewrite_keep(rewriter, old);
        access->guard = NULL;
        return access;
    }
    if (!ir_op_is_loop(old->op) || old->is_cold || holds_loop(old) || team_of(old) != TEAM_THREAD)
        return rewrite_keep(rewriter, old);
    int64_t size = ir_tree_cost(&ir_size_costs, old);
    IrBlock checks = {0};
    if (size <= MIN(hoister->growth_left, (int64_t)VERSIONED_LOOP_BUDGET))
        checks = find_hoistable_checks(hoister, old);
    if (checks.count == 0)
        return rewrite_keep(rewriter, old);
    hoister->growth_left -= size;
    make_versions(hoister, old, &checks);
    return NULL;
}

IrKernel *pass_hoist_checks(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    Hoister hoister = {.target = target,
                       .is_assumed = ARENA_ARRAY(arena, bool, kernel->node_count),
                       .growth_left = KERNEL_VERSIONING_BUDGET};
    rewrite_begin(&hoister.rewriter, arena, kernel, hoist_from_node);
    return rewrite_finish(&hoister.rewriter);
}
