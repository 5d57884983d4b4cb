/* Polls: long loops read the stop flag now and then. Each team of threads has fuel, counted in the units of
 * ir_size_costs. When it runs out they read the flag: that refills it, or leaves it negative, which ends every long
 * loop. The bookkeeping is kept out of the iterations themselves.
 *
 * A for loop is strip-mined:
 *
 *     for i = a to b { body }   =>   while more { for i = next to the strip's end { body }; pay; advance }
 *
 * On a GPU a small while loop is unrolled, with its test before each copy, and pays only after the last. So a loop that
 * ends after a few iterations, such as a rejection sampler's, never pays at all:
 *
 *     while c { body }          =>   while more { more = false; if c { body; if c { body; pay; more = has fuel } } }
 *
 * Any other while loop pays for each iteration. */
#include "core/ir/passes/pass.h"

#include "core/ir/analysis/cost.h"
#include "core/ir/status.h"
#include "core/ir/tuning.h"

enum { FULL_TANK = POLL_INTERVAL - 1 };

typedef struct PollPass {
    IrRewriter rewriter;
    const IrTarget *target;
    IrNode *fuel[TEAM_COUNT];
    int loop_depth;
    int64_t growth_left;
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

/* Leaves the builder in the branch that polls, and returns the block that holds that. */
static IrBlock *pay_and_enter_poll(PollPass *pass, Team team, IrNode *cost) {
    IrBuilder *builder = &pass->rewriter.builder;
    ir_set(builder, pass->fuel[team], ir_binary(builder, IR_SUB, ir_get(builder, pass->fuel[team]), cost));
    IrBlock *outer = ir_enter_if(builder, ir_unary(builder, IR_NOT, has_fuel(pass, team)));
    ir_set(builder, pass->fuel[team], refuelled(builder, team));
    return outer;
}

/* Its work, rounded up to a power of two. */
static int32_t price_of_iteration(const IrNode *loop) {
    int32_t price = 1;
    for (int64_t work = ir_iteration_work(loop); price < work && price < POLL_INTERVAL;)
        price *= 2;
    return price;
}

/* A whole strip uses up all the fuel, so only a thread that has just polled can have another strip to run. Its length
 * is the same in every thread, which keeps a warp in step, and a power of two, which unrolls without a remainder. */
static void strip_mine(PollPass *pass, const IrNode *old, Team team) {
    IrRewriter *rewriter = &pass->rewriter;
    IrBuilder *builder = &rewriter->builder;
    bool rises = old->step > 0;
    IrNode *first = rewritten(rewriter, old->args[0]), *last = rewritten(rewriter, old->args[1]);
    IrNode *has_iterations = ir_binary(builder, IR_LE, rises ? first : last, rises ? last : first);
    IrNode *next = ir_local(builder, "next", first);
    IrNode *more = ir_local(builder, "more", ir_binary(builder, IR_AND, has_iterations, has_fuel(pass, team)));
    IrBlock *outer = ir_enter_while(builder, more);

    /* The distance to the loop's end wraps to a negative when it is huge. */
    int32_t price = price_of_iteration(old);
    IrNode *from = ir_get(builder, next), *most_steps = ir_int(builder, old->type, POLL_INTERVAL / price - 1);
    IrNode *distance = ir_binary(builder, IR_SUB, rises ? last : from, rises ? from : last);
    IrNode *is_far = ir_binary(builder, IR_OR, ir_binary(builder, IR_LT, most_steps, distance),
                               ir_binary(builder, IR_LT, distance, ir_int(builder, old->type, 0)));
    IrNode *steps = ir_ternary(builder, IR_SELECT, is_far, most_steps, distance);
    IrNode *to = ir_binary(builder, rises ? IR_ADD : IR_SUB, from, steps);

    IrNode *loop = rewrite_control(rewriter, old);
    loop->name = old->name;
    loop->args[0] = from;
    loop->args[1] = to;
    rewrite_block_into(rewriter, &old->body, &loop->body);

    IrNode *iterations =
        ir_binary(builder, IR_ADD, ir_cast(builder, IR_CONVERT, IR_INT32, steps), ir_int32(builder, 1));
    ir_set(builder, more, ir_bool(builder, false));
    pay_and_enter_poll(pass, team, ir_binary(builder, IR_MUL, iterations, ir_int32(builder, price)));
    ir_set(builder, next, ir_binary(builder, IR_ADD, to, ir_int(builder, old->type, old->step)));
    ir_set(builder, more, ir_binary(builder, IR_AND, is_far, has_fuel(pass, team)));
    ir_leave(builder, outer);
}

/* A loop inside another starts often, so its first iterations are also peeled. */
static void pay_after_copies(PollPass *pass, const IrNode *old, int copies) {
    IrBuilder *builder = &pass->rewriter.builder;
    IrBlock *outer = builder->block;
    IrNode *more = enter_unrolled_while(&pass->rewriter, old, copies, pass->loop_depth > 1);
    ir_leave(builder, pay_and_enter_poll(pass, TEAM_THREAD, ir_int32(builder, copies * price_of_iteration(old))));
    ir_set(builder, more, has_fuel(pass, TEAM_THREAD));
    ir_leave(builder, outer);
}

static void pay_each_iteration(PollPass *pass, const IrNode *old, Team team) {
    IrRewriter *rewriter = &pass->rewriter;
    IrBuilder *builder = &rewriter->builder;
    IrNode *loop = rewrite_control(rewriter, old);
    IrBlock *outer = ir_enter(builder, &loop->other);
    rewrite_block(rewriter, &old->other);
    loop->args[0] = ir_binary(builder, IR_AND, rewritten(rewriter, old->args[0]), has_fuel(pass, team));
    ir_enter(builder, &loop->body);
    rewrite_block(rewriter, &old->body);
    pay_and_enter_poll(pass, team, ir_int32(builder, price_of_iteration(old)));
    ir_leave(builder, outer);
}

/* A processor predicts the branch round a poll, so there it is not worth any copies. */
static void poll_while(PollPass *pass, const IrNode *old, Team team) {
    int copies = pass->target->is_simt ? take_copies_of_while(old, MAX_LOOP_COPIES, &pass->growth_left) : 1;
    if (copies > 1)
        pay_after_copies(pass, old, copies);
    else
        pay_each_iteration(pass, old, team);
}

static IrNode *poll_node(IrRewriter *rewriter, const IrNode *old) {
    PollPass *pass = (PollPass *)rewriter;
    if (!ir_op_is_loop(old->op))
        return rewrite_keep(rewriter, old);
    IrNode *kept = NULL;
    pass->loop_depth++;
    if (ir_loop_is_short(old))
        kept = rewrite_keep(rewriter, old);
    else if (old->op == IR_FOR)
        strip_mine(pass, old, team_of(old));
    else
        poll_while(pass, old, team_of(old));
    pass->loop_depth--;
    return kept;
}

IrKernel *pass_polls(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    PollPass pass = {.target = target, .growth_left = KERNEL_UNROLL_BUDGET};
    rewrite_begin(&pass.rewriter, arena, kernel, poll_node);
    IrBuilder *builder = &pass.rewriter.builder;
    /* Fuel that no loop uses is pruned. A thread starts by polling, so that later blocks of a stopped launch are
     * quick; for a team that would cost barriers. */
    pass.fuel[TEAM_THREAD] = ir_local(builder, "fuel", refuelled(builder, TEAM_THREAD));
    pass.fuel[TEAM_WARP] = ir_local(builder, "warp_fuel", ir_int32(builder, FULL_TANK));
    pass.fuel[TEAM_BLOCK] = ir_local(builder, "block_fuel", ir_int32(builder, FULL_TANK));
    return rewrite_finish(&pass.rewriter);
}
