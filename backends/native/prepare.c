/* The last rewriting of a kernel's IR before it is planned. */
#include "backends/native/plan.h"

#include "core/kernel/ir/rewrite.h"

static IrNode *lower_guard(IrRewriter *rewriter, const IrNode *old) {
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

static IrNode *prepare_node(IrRewriter *rewriter, const IrNode *old) {
    return old->guard ? lower_guard(rewriter, old) : rewrite_keep(rewriter, old);
}

IrKernel *native_prepare(Arena *arena, const IrKernel *kernel) {
    IrRewriter rewriter;
    rewrite_begin(&rewriter, arena, kernel, prepare_node);
    return rewrite_finish(&rewriter);
}
