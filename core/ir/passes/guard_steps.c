/* Versioning a loop whose counter might wrap. A launch cannot prove that it does not when the limit comes from memory,
 * as where a warp walks a sparse row, and until that is known it is no counted loop.
 *
 *     while j < n { ...; j = j + 32 }   =>   if n - j >= 0 and n <= max_int - 32 { the loop, with a safe update }
 *                                            else { the loop as it was }
 *
 * The passes that follow count the first version, hoist its checks and unroll it. */
#include "core/ir/analysis/cost.h"
#include "core/ir/analysis/loops.h"
#include "core/ir/passes/pass.h"
#include "core/ir/tuning.h"

typedef struct StepGuard {
    IrRewriter rewriter;
    const IrNode *safe_update; /* in the version being built */
    int64_t growth_left;
} StepGuard;

/* The head runs once more, to find the limit. */
static bool head_only_computes(const IrNode *loop) {
    for (size_t i = 0; i < loop->other.count; i++)
        if (ir_op_class(loop->other.items[i]->op) > IR_READ && loop->other.items[i]->op != IR_CHECK)
            return false;
    return true;
}

static bool needs_guard(const IrNode *loop, const IrInduction *induction) {
    int64_t stride = ir_constant_step(induction) * (induction->rises ? 1 : -1);
    if (induction->test != loop->args[0] || induction->update->is_safe || induction->variable->type != IR_INT32)
        return false;
    bool may_wrap = stride > 1 || (stride == 1 && induction->is_inclusive);
    return may_wrap && stride <= INT32_MAX && head_only_computes(loop) && !holds_loop(loop) &&
           team_of(loop) == TEAM_THREAD;
}

static IrNode *cannot_wrap(IrRewriter *rewriter, const IrInduction *induction) {
    IrBuilder *builder = &rewriter->builder;
    IrNode *first = ir_get(builder, rewritten(rewriter, induction->variable));
    IrNode *limit = rewritten(rewriter, induction->limit);
    bool rises = induction->rises;
    IrNode *furthest = ir_int(builder, IR_INT32, (rises ? INT32_MAX : INT32_MIN) - ir_constant_step(induction));
    IrNode *distance = ir_binary(builder, IR_SUB, rises ? limit : first, rises ? first : limit);
    IrNode *has_room = ir_binary(builder, IR_LE, rises ? limit : furthest, rises ? furthest : limit);
    return both_hold(builder, has_room, ir_binary(builder, IR_LE, ir_int32(builder, 0), distance));
}

static IrNode *guard_node(IrRewriter *rewriter, const IrNode *old) {
    StepGuard *guard = (StepGuard *)rewriter;
    IrBuilder *builder = &rewriter->builder;
    if (old == guard->safe_update) {
        rewrite_keep(rewriter, old)->is_safe = true;
        return NULL;
    }
    IrInduction induction;
    if (!ir_find_induction(rewriter->old, old, &induction) || !needs_guard(old, &induction))
        return rewrite_keep(rewriter, old);
    int64_t size = ir_tree_cost(&ir_size_costs, old);
    if (size > MIN(guard->growth_left, (int64_t)VERSIONED_LOOP_BUDGET))
        return rewrite_keep(rewriter, old);
    guard->growth_left -= size;
    rewrite_block(rewriter, &old->other);
    IrNode *branch = ir_emit(builder, IR_IF, IR_VOID, cannot_wrap(rewriter, &induction), NULL, NULL);
    IrBlock *outer = ir_enter(builder, &branch->body);
    guard->safe_update = induction.update;
    rewrite_keep(rewriter, old);
    guard->safe_update = NULL;
    ir_enter(builder, &branch->other);
    rewrite_keep(rewriter, old)->is_cold = true;
    ir_leave(builder, outer);
    return NULL;
}

IrKernel *pass_guard_steps(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    (void)target;
    StepGuard guard = {.growth_left = KERNEL_VERSIONING_BUDGET};
    rewrite_begin(&guard.rewriter, arena, kernel, guard_node);
    return rewrite_finish(&guard.rewriter);
}
