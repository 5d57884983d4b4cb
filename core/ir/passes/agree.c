/* Keeping waiting threads together.
 *
 * The convergence check has shown that the threads at a barrier or warp operation agree on every condition above it,
 * in a launch that goes well. But a racy read may give them different values, and so may a loop that each leaves when
 * it happens to see the stop flag. A GPU would then hang, so such conditions are taken from the team's first thread. */
#include "core/ir/passes/pass.h"

#include "core/ir/analysis/cost.h"
#include "core/ir/analysis/finish.h"

static Team team_of_block(const IrBlock *block) {
    Team team = TEAM_THREAD;
    for (size_t i = 0; i < block->count && team < TEAM_BLOCK; i++) {
        Team needed = team_of(block->items[i]);
        team = MAX(team, needed);
    }
    return team;
}

Team team_of(const IrNode *node) {
    if (ir_op_class(node->op) == IR_SYNC)
        return node->op == IR_BARRIER ? TEAM_BLOCK : TEAM_WARP;
    Team body = team_of_block(&node->body), other = team_of_block(&node->other);
    return MAX(body, other);
}

static IrNode *word_from_first_thread(IrBuilder *builder, IrNode *word, IrNode *is_first) {
    IrAddress cell = {.memory = scratch_memory(builder, 1), .index = ir_int32(builder, 0), .guard = is_first};
    ir_barrier(builder);
    ir_store(builder, cell, word);
    ir_barrier(builder);
    cell.guard = NULL;
    return ir_load(builder, IR_INT32, cell);
}

static IrNode *word_from_lane(IrBuilder *builder, IrNode *word, IrNode *lane) {
    return ir_emit(builder, IR_SHUFFLE, IR_INT32, word, lane, NULL);
}

IrNode *team_broadcast(IrBuilder *builder, Team team, IrNode *value) {
    if (team == TEAM_THREAD)
        return value;
    IrNode *zero = ir_int32(builder, 0);
    if (team == TEAM_WARP)
        return move_by_words(builder, value, word_from_lane, zero);
    return move_by_words(builder, value, word_from_first_thread,
                         ir_binary(builder, IR_EQ, ir_thread_rank(builder), zero));
}

bool others_may_write(const IrKernel *kernel, const IrMemory *memory) {
    bool is_written = memory->is_written || (memory->space == IR_VECTOR && !kernel->vectors_are_distinct);
    return is_written && memory->space != IR_PRIVATE;
}

static IrVariance variance_at_worst(const IrKernel *kernel, const IrNode *node) {
    if (node->op == IR_LOAD)
        return others_may_write(kernel, node->memory) ? IR_VARYING : IR_UNIFORM;
    if (!ir_op_is_loop(node->op) || ir_loop_is_short(node))
        return IR_UNIFORM;
    Team team = team_of(node);
    return team == TEAM_BLOCK ? IR_UNIFORM : team == TEAM_WARP ? IR_PER_WARP : IR_VARYING;
}

static bool agrees(Team team, const IrNode *value) {
    return team == TEAM_THREAD || value->variance <= (team == TEAM_BLOCK ? IR_UNIFORM : IR_PER_WARP);
}

static void find_disagreement(void *found, IrNode *node) {
    if (ir_op_class(node->op) != IR_CONTROL)
        return;
    Team team = team_of(node);
    for (int i = 0; i < ir_operand_count(node); i++)
        *(bool *)found |= !agrees(team, node->args[i]);
}

bool threads_may_disagree(IrKernel *kernel) {
    bool found = false;
    if (kernel->has_barriers || kernel->has_warp_ops) {
        ir_find_variance(kernel, variance_at_worst);
        ir_walk(&kernel->body, find_disagreement, &found);
        ir_find_variance(kernel, NULL);
    }
    return found;
}

static IrNode *agreed(IrRewriter *rewriter, Team team, const IrNode *old) {
    IrNode *value = rewritten(rewriter, old);
    return agrees(team, old) ? value : team_broadcast(&rewriter->builder, team, value);
}

static IrNode *agree_on_control(IrRewriter *rewriter, const IrNode *old) {
    Team team = ir_op_class(old->op) == IR_CONTROL ? team_of(old) : TEAM_THREAD;
    if (team == TEAM_THREAD)
        return rewrite_keep(rewriter, old);
    IrNode *operands[2] = {NULL, NULL};
    for (int i = 0; old->op != IR_WHILE && i < ir_operand_count(old); i++)
        operands[i] = agreed(rewriter, team, old->args[i]);
    IrNode *node = rewrite_control(rewriter, old);
    IrBlock *outer = ir_enter(&rewriter->builder, &node->other);
    rewrite_block(rewriter, &old->other);
    node->args[0] = old->op == IR_WHILE ? agreed(rewriter, team, old->args[0]) : operands[0];
    node->args[1] = operands[1];
    ir_leave(&rewriter->builder, outer);
    rewrite_block_into(rewriter, &old->body, &node->body);
    return node;
}

IrKernel *pass_agree(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    (void)target;
    ir_find_variance(kernel, variance_at_worst);
    IrRewriter rewriter;
    rewrite_begin(&rewriter, arena, kernel, agree_on_control);
    return rewrite_finish(&rewriter);
}
