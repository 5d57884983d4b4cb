/* Warp operations through shared memory, for devices whose own subgroups may not be 32 wide.
 *
 * An exchange needs barriers, which the whole block must reach. So where only some warps take a branch or loop that
 * holds a warp operation, all threads go through it, and each effect is conditional on the thread being `active`. */
#include "core/ir/passes/pass.h"

typedef struct WarpPass {
    IrRewriter rewriter;
    IrNode *active; /* NULL where the control flow is the user's own */
} WarpPass;

static IrMemory *publish(IrBuilder *builder, IrNode *word) {
    IrMemory *scratch = scratch_memory(builder, ir_block_threads(builder->kernel));
    ir_barrier(builder);
    ir_store(builder, (IrAddress){.memory = scratch, .index = ir_thread_rank(builder)}, word);
    ir_barrier(builder);
    return scratch;
}

static IrNode *read_lane(IrBuilder *builder, IrMemory *scratch, IrNode *lane) {
    IrNode *first = ir_binary(builder, IR_AND, ir_thread_rank(builder), ir_int32(builder, -IR_WARP_SIZE));
    /* An inactive thread's lane may be anything. */
    lane = ir_binary(builder, IR_AND, lane, ir_int32(builder, IR_WARP_SIZE - 1));
    return ir_load(builder, IR_INT32, (IrAddress){.memory = scratch, .index = ir_binary(builder, IR_ADD, first, lane)});
}

static IrNode *shuffle_word(IrBuilder *builder, IrNode *word, IrNode *lane) {
    return read_lane(builder, publish(builder, word), lane);
}

static IrNode *ballot(IrBuilder *builder, IrNode *vote) {
    IrMemory *scratch = publish(builder, ir_pack(builder, vote));
    IrNode *bits = ir_int32(builder, 0);
    for (int i = 0; i < IR_WARP_SIZE; i++) {
        IrNode *lane = ir_int32(builder, i);
        bits = ir_binary(builder, IR_OR, bits, ir_binary(builder, IR_SHL, read_lane(builder, scratch, lane), lane));
    }
    return bits;
}

static IrNode *holds_in_any_warp(IrBuilder *builder, IrNode *condition) {
    IrMemory *scratch = publish(builder, ir_pack(builder, condition));
    IrNode *any = ir_int32(builder, 0);
    for (int first = 0; first < ir_block_threads(builder->kernel); first += IR_WARP_SIZE) {
        IrAddress vote = {.memory = scratch, .index = ir_int32(builder, first)};
        any = ir_binary(builder, IR_OR, any, ir_load(builder, IR_INT32, vote));
    }
    return ir_binary(builder, IR_NE, any, ir_int32(builder, 0));
}

static IrNode *and_active(WarpPass *pass, IrNode *condition) {
    return both_hold(&pass->rewriter.builder, pass->active, condition);
}

static void rewrite_when(WarpPass *pass, IrNode *active, const IrBlock *block) {
    IrNode *outer = pass->active;
    pass->active = active;
    rewrite_block(&pass->rewriter, block);
    pass->active = outer;
}

static void flatten_if(WarpPass *pass, const IrNode *old) {
    IrNode *condition = rewritten(&pass->rewriter, old->args[0]);
    rewrite_when(pass, and_active(pass, condition), &old->body);
    rewrite_when(pass, and_active(pass, ir_unary(&pass->rewriter.builder, IR_NOT, condition)), &old->other);
}

static void flatten_while(WarpPass *pass, const IrNode *old) {
    IrBuilder *builder = &pass->rewriter.builder;
    IrNode *looping = ir_local(builder, "looping", and_active(pass, ir_bool(builder, true)));
    IrNode *loop = ir_emit(builder, IR_WHILE, IR_VOID, NULL, NULL, NULL);
    IrBlock *outer = ir_enter(builder, &loop->other);
    IrNode *was_looping = ir_get(builder, looping);
    rewrite_when(pass, was_looping, &old->other);
    IrNode *goes_on = ir_binary(builder, IR_AND, was_looping, rewritten(&pass->rewriter, old->args[0]));
    ir_set(builder, looping, goes_on);
    loop->args[0] = holds_in_any_warp(builder, goes_on);
    ir_enter(builder, &loop->body);
    rewrite_when(pass, goes_on, &old->body);
    ir_leave(builder, outer);
}

static void flatten_for(WarpPass *pass, const IrNode *old) {
    IrRewriter *rewriter = &pass->rewriter;
    IrBuilder *builder = &rewriter->builder;
    IrNode *first = rewritten(rewriter, old->args[0]), *last = rewritten(rewriter, old->args[1]);
    IrNode *has_turns = ir_binary(builder, IR_LE, old->step > 0 ? first : last, old->step > 0 ? last : first);
    IrNode *counter = ir_local(builder, old->name, first);
    IrNode *looping = ir_local(builder, "looping", and_active(pass, has_turns));
    IrNode *loop = ir_emit(builder, IR_WHILE, IR_VOID, NULL, NULL, NULL);
    IrBlock *outer = ir_enter(builder, &loop->other);
    IrNode *goes_on = ir_get(builder, looping);
    loop->args[0] = holds_in_any_warp(builder, goes_on);
    ir_enter(builder, &loop->body);
    IrNode *count = rewriter->results[old->id] = ir_get(builder, counter);
    rewrite_when(pass, goes_on, &old->body);
    ir_set(builder, looping, ir_binary(builder, IR_AND, goes_on, ir_binary(builder, IR_NE, count, last)));
    ir_set(builder, counter, ir_binary(builder, IR_ADD, count, ir_int(builder, old->type, old->step)));
    ir_leave(builder, outer);
}

static IrNode *emulate_node(IrRewriter *rewriter, const IrNode *old) {
    WarpPass *pass = (WarpPass *)rewriter;
    if (old->op == IR_SHUFFLE)
        return move_by_words(&rewriter->builder, rewritten(rewriter, old->args[0]), shuffle_word,
                             rewritten(rewriter, old->args[1]));
    if (old->op == IR_BALLOT)
        return ballot(&rewriter->builder, rewritten(rewriter, old->args[0]));
    bool may_split_block = ir_op_class(old->op) == IR_CONTROL && (pass->active || old->variance != IR_UNIFORM);
    if (!may_split_block || team_of(old) != TEAM_WARP)
        return rewrite_when_active(rewriter, old, &pass->active);
    if (old->op == IR_IF)
        flatten_if(pass, old);
    else if (old->op == IR_WHILE)
        flatten_while(pass, old);
    else
        flatten_for(pass, old);
    return NULL;
}

IrKernel *pass_warps(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    (void)target;
    WarpPass pass = {0};
    rewrite_begin(&pass.rewriter, arena, kernel, emulate_node);
    return rewrite_finish(&pass.rewriter);
}
