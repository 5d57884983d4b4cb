/* The last rewriting of a kernel's IR before it is planned: optimise it, and turn guards into branches. */
#include "backends/native/plan/steps.h"
#include "core/ir/rewrite.h"

const IrTarget native_target = {
    .is_vectorised = true,
    .has_checks = true,
    .leaves_at_fault = true,
    .has_warp_ops = true,
    .needs_warps_in_rows = true, /* since a gang is then a warp */
    .has_float32_atomics = true,
    .has_other_float_atomics = true,
    .has_float64_atomics = true,
    .has_bytes = true,
    .max_expansion = MAX_EXPANSION,
};

static IrNode *lower_guard(IrRewriter *rewriter, const IrNode *old) {
    if (!old->guard)
        return rewrite_keep(rewriter, old);
    IrBuilder *builder = &rewriter->builder;
    IrNode *result = old->type == IR_VOID ? NULL : ir_local(builder, NULL, ir_const(builder, old->type, 0));
    IrBlock *outer = ir_enter_if(builder, rewritten(rewriter, old->guard));
    IrNode *access = rewrite_keep(rewriter, old);
    access->guard = NULL;
    if (result)
        ir_set(builder, result, access);
    ir_leave(builder, outer);
    return result ? ir_get(builder, result) : NULL;
}

IrKernel *plan_prepare(Arena *arena, const IrKernel *kernel, const Goal *goal) {
    if (goal->effort == EFFORT_FULL) {
        IrKernel *copy = ir_copy(arena, kernel);
        if (goal_fixes_params(goal))
            copy = ir_fix_params(arena, copy, &goal->fixed);
        kernel = plan_widen_loops(arena, ir_optimise(arena, copy, &native_target));
    } else if (kernel->has_calls && !ir_keeps_calls(kernel, &native_target)) {
        kernel = ir_expand_calls(arena, ir_copy(arena, kernel));
    }
    IrRewriter rewriter;
    rewrite_begin(&rewriter, arena, kernel, lower_guard);
    return rewrite_finish(&rewriter);
}
