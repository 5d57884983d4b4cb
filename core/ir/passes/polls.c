/* Stopping loops. Each team of threads has fuel, counted roughly in operations. When it runs out they read the stop
 * flag: that refills it, or leaves it negative, and no long loop starts or goes on with negative fuel.
 *
 * A loop that counts its turns runs in stretches, with the bookkeeping between them, so that the inner loop is as the
 * user wrote it. Any other loop pays for each turn. */
#include "core/ir/passes/pass.h"

#include "core/ir/analysis/cost.h"
#include "core/ir/analysis/loops.h"
#include "core/ir/status.h"

enum { FULL_TANK = 1 << 17 };

typedef struct PollPass {
    IrRewriter rewriter;
    IrNode *fuel[TEAM_COUNT];
    const IrNode *capped_test; /* of the while loop whose head is being rewritten */
    IrNode *cap;
} PollPass;

static IrNode *refuelled(IrBuilder *builder, Team team) {
    IrNode *stop =
        team_broadcast(builder, team, ir_load(builder, IR_INT32, status_address(builder, offsetof(Status, stop))));
    IrNode *goes_on = ir_binary(builder, IR_EQ, stop, ir_int32(builder, 0));
    return ir_ternary(builder, IR_SELECT, goes_on, ir_int32(builder, FULL_TANK), ir_int32(builder, -1));
}

static IrNode *has_fuel(PollPass *pass, Team team) {
    IrBuilder *builder = &pass->rewriter.builder;
    return ir_binary(builder, IR_LE, ir_int32(builder, 0), ir_get(builder, pass->fuel[team]));
}

static void pay(PollPass *pass, Team team, IrNode *turns, uint64_t work) {
    IrBuilder *builder = &pass->rewriter.builder;
    IrNode *cost = ir_binary(builder, IR_MUL, ir_cast(builder, IR_CONVERT, IR_INT32, turns), ir_int32(builder, work));
    ir_set(builder, pass->fuel[team], ir_binary(builder, IR_SUB, ir_get(builder, pass->fuel[team]), cost));
    IrBlock *outer = ir_enter_if(builder, ir_unary(builder, IR_NOT, has_fuel(pass, team)));
    ir_set(builder, pass->fuel[team], refuelled(builder, team));
    ir_leave(builder, outer);
}

/* The nearer of `to`, and `turns` steps on from `from`. Their difference wraps to a negative when it is huge. */
static IrNode *end_of_stretch(IrBuilder *builder, IrNode *from, IrNode *to, int step, int64_t turns) {
    IrNode *low = step > 0 ? from : to, *high = step > 0 ? to : from;
    IrNode *distance = ir_binary(builder, IR_SUB, high, low);
    IrNode *is_far = ir_binary(builder, IR_OR, ir_binary(builder, IR_LT, ir_int(builder, from->type, turns), distance),
                               ir_binary(builder, IR_LT, distance, ir_int(builder, from->type, 0)));
    is_far = ir_binary(builder, IR_AND, ir_binary(builder, IR_LT, low, high), is_far);
    IrNode *onward = ir_binary(builder, IR_ADD, from, ir_int(builder, from->type, step * turns));
    return ir_ternary(builder, IR_SELECT, is_far, onward, to);
}

/* A power of two, so that an unrolled stretch has no remainder. */
static int64_t turns_per_stretch(uint64_t work) {
    return (int64_t)1 << (63 - __builtin_clzll(FULL_TANK / work));
}

static void poll_for(PollPass *pass, const IrNode *old, Team team, uint64_t work) {
    IrRewriter *rewriter = &pass->rewriter;
    IrBuilder *builder = &rewriter->builder;
    IrNode *first = rewritten(rewriter, old->args[0]), *last = rewritten(rewriter, old->args[1]);
    IrNode *has_turns = ir_binary(builder, IR_LE, old->step > 0 ? first : last, old->step > 0 ? last : first);
    IrNode *next = ir_local(builder, "next", first);
    IrNode *more = ir_local(builder, "more", ir_binary(builder, IR_AND, has_turns, has_fuel(pass, team)));
    IrBlock *outer = ir_enter_while(builder, more);
    IrNode *from = ir_get(builder, next),
           *to = end_of_stretch(builder, from, last, old->step, turns_per_stretch(work) - 1);
    IrNode *loop = rewrite_control(rewriter, old);
    loop->name = old->name;
    loop->args[0] = from;
    loop->args[1] = to;
    rewrite_block_into(rewriter, &old->body, &loop->body);
    IrNode *after = ir_binary(builder, IR_ADD, to, ir_int(builder, old->type, old->step));
    pay(pass, team, ir_binary(builder, IR_SUB, old->step > 0 ? after : from, old->step > 0 ? from : after), work);
    ir_set(builder, next, after);
    ir_set(builder, more, ir_binary(builder, IR_AND, ir_binary(builder, IR_NE, to, last), has_fuel(pass, team)));
    ir_leave(builder, outer);
}

/* The head runs once more for each stretch, so it must have no effect. */
static bool head_only_computes(const IrNode *loop) {
    for (size_t i = 0; i < loop->other.count; i++)
        if (ir_op_class(loop->other.items[i]->op) > IR_READ)
            return false;
    return true;
}

static bool may_cap(const IrNode *loop, const IrInduction *induction) {
    return induction->test && induction->test->op == IR_LT && induction->rises && ir_constant_step(induction) == 1 &&
           (induction->limit->id < loop->id || !induction->limit->args[0]) && head_only_computes(loop);
}

static void poll_counted_while(PollPass *pass, const IrNode *old, const IrInduction *induction, uint64_t work) {
    IrRewriter *rewriter = &pass->rewriter;
    IrBuilder *builder = &rewriter->builder;
    IrNode *counter = rewritten(rewriter, induction->variable);
    const IrNode *old_limit = induction->limit;
    IrNode *limit = old_limit->id < old->id ? rewritten(rewriter, old_limit) : rewrite_keep(rewriter, old_limit);
    IrNode *more = ir_local(builder, "more", has_fuel(pass, TEAM_THREAD));
    IrBlock *outer = ir_enter_while(builder, more);
    IrNode *from = ir_get(builder, counter), *to = end_of_stretch(builder, from, limit, 1, turns_per_stretch(work));
    pass->capped_test = induction->test;
    pass->cap = to;
    rewrite_keep(rewriter, old);
    IrNode *reached = ir_get(builder, counter);
    pay(pass, TEAM_THREAD, ir_binary(builder, IR_SUB, reached, from), work);
    IrNode *was_capped =
        ir_binary(builder, IR_AND, ir_binary(builder, IR_EQ, reached, to), ir_binary(builder, IR_NE, to, limit));
    ir_set(builder, more, ir_binary(builder, IR_AND, was_capped, has_fuel(pass, TEAM_THREAD)));
    ir_leave(builder, outer);
}

static void poll_while(PollPass *pass, const IrNode *old, Team team, uint64_t work) {
    IrRewriter *rewriter = &pass->rewriter;
    IrBuilder *builder = &rewriter->builder;
    IrNode *loop = rewrite_control(rewriter, old);
    IrBlock *outer = ir_enter(builder, &loop->other);
    rewrite_block(rewriter, &old->other);
    loop->args[0] = ir_binary(builder, IR_AND, rewritten(rewriter, old->args[0]), has_fuel(pass, team));
    ir_enter(builder, &loop->body);
    rewrite_block(rewriter, &old->body);
    pay(pass, team, ir_int32(builder, 1), work);
    ir_leave(builder, outer);
}

static IrNode *poll_node(IrRewriter *rewriter, const IrNode *old) {
    PollPass *pass = (PollPass *)rewriter;
    if (old == pass->capped_test)
        return ir_binary(&rewriter->builder, IR_LT, rewritten(rewriter, old->args[0]), pass->cap);
    if (!ir_op_is_loop(old->op) || ir_loop_is_short(old))
        return rewrite_keep(rewriter, old);
    Team team = team_of(old);
    uint64_t work = MIN(ir_iteration_work(old), FULL_TANK);
    IrInduction induction;
    if (old->op == IR_FOR)
        poll_for(pass, old, team, work);
    else if (team == TEAM_THREAD && ir_find_induction(rewriter->old, old, &induction) && may_cap(old, &induction))
        poll_counted_while(pass, old, &induction, work);
    else
        poll_while(pass, old, team, work);
    return NULL;
}

IrKernel *pass_polls(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    (void)target;
    PollPass pass = {0};
    rewrite_begin(&pass.rewriter, arena, kernel, poll_node);
    IrBuilder *builder = &pass.rewriter.builder;
    /* Fuel that no loop uses is pruned. A thread starts by polling, so that later blocks of a stopped launch are
     * quick; for a team that would cost barriers. */
    pass.fuel[TEAM_THREAD] = ir_local(builder, "fuel", refuelled(builder, TEAM_THREAD));
    pass.fuel[TEAM_WARP] = ir_local(builder, "warp_fuel", ir_int32(builder, FULL_TANK));
    pass.fuel[TEAM_BLOCK] = ir_local(builder, "block_fuel", ir_int32(builder, FULL_TANK));
    return rewrite_finish(&pass.rewriter);
}
