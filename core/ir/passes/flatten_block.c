/* A block as one row of threads, each of which works out where it would have been. */
#include "core/ir/passes/pass.h"

static IrNode *locate_thread(IrRewriter *rewriter, const IrNode *old) {
    if (old->op != IR_THREAD_ID)
        return rewrite_keep(rewriter, old);
    IrBuilder *builder = &rewriter->builder;
    IrNode *id = ir_input(builder, IR_THREAD_ID, 0);
    for (uint32_t axis = 0; axis < old->index; axis++)
        id = ir_binary(builder, IR_DIV, id, ir_int32(builder, rewriter->old->block[axis]));
    return ir_binary(builder, IR_REM, id, ir_int32(builder, rewriter->old->block[old->index]));
}

IrKernel *pass_flatten_block(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    (void)target;
    IrRewriter rewriter;
    rewrite_begin(&rewriter, arena, kernel, locate_thread);
    int32_t *block = rewriter.builder.kernel->block;
    block[0] = ir_block_threads(kernel);
    block[1] = block[2] = 1;
    return rewrite_finish(&rewriter);
}
