/* A loop over a window, whose bounds are a constant distance apart, is counted from 0 and then offered for unrolling.
 *
 *     for j = y - 1 to y + 1 { body }   =>   if y - 1 <= y + 1 { for k = 0 to 2 { j = y - 1 + k; body } }
 *
 * The test fails only where a bound has wrapped. This follows `unroll`, whose folding shows the distance. */
#include "core/ir/analysis/affine.h"
#include "core/ir/passes/pass.h"

/* The steps from the first iteration to the last, or a negative number if this is no loop over a window. */
static int32_t window_steps(const IrNode *loop) {
    int32_t steps;
    if (loop->op != IR_FOR || loop->type != IR_INT32 || loop->trip_count >= 0 || loop->is_cold ||
        !ir_constant_difference(loop->args[loop->step > 0], loop->args[loop->step < 0], &steps))
        return -1;
    return steps;
}

static void find_window(void *found, IrNode *node) {
    *(bool *)found |= window_steps(node) >= 0;
}

bool has_window_loops(const IrKernel *kernel, const IrTarget *target) {
    (void)target;
    bool found = false;
    ir_walk(&kernel->body, find_window, &found);
    return found;
}

static IrNode *rebase_node(IrRewriter *rewriter, const IrNode *old) {
    int32_t steps = window_steps(old);
    if (steps < 0)
        return rewrite_keep(rewriter, old);
    IrBuilder *builder = &rewriter->builder;
    bool rises = old->step > 0;
    IrNode *first = rewritten(rewriter, old->args[0]), *last = rewritten(rewriter, old->args[1]);
    IrBlock *outer = ir_enter_if(builder, ir_binary(builder, IR_LE, rises ? first : last, rises ? last : first));
    IrNode *from = ir_int32(builder, 0), *to = ir_int32(builder, steps);
    IrNode *loop = rewrite_control(rewriter, old);
    loop->args[0] = from;
    loop->args[1] = to;
    loop->step = 1;
    ir_enter(builder, &loop->body);
    IrNode *counter = ir_emit(builder, rises ? IR_ADD : IR_SUB, IR_INT32, first, loop, NULL);
    counter->is_safe = true;
    counter->name = old->name;
    rewriter->results[old->id] = counter;
    rewrite_block(rewriter, &old->body);
    ir_leave(builder, outer);
    return NULL;
}

IrKernel *pass_rebase_loops(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    IrRewriter rewriter;
    rewrite_begin(&rewriter, arena, kernel, rebase_node);
    return pass_unroll(arena, rewrite_finish(&rewriter), target);
}
