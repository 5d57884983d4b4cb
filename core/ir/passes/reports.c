/* Checks as plain code. The first thread to fail claims the status before it asks the others to stop, so that the
 * fault reported is never one that stopping caused. It adds its position when it ends, which keeps each check small. */
#include "core/ir/passes/pass.h"
#include "core/ir/status.h"

typedef struct ReportPass {
    IrRewriter rewriter;
    IrNode *is_culprit;
} ReportPass;

static void report(IrBuilder *builder, size_t offset, int element, IrNode *value) {
    ir_store(builder, status_address(builder, offset + element * sizeof(int32_t)), value);
}

static IrNode *lower_check(IrRewriter *rewriter, const IrNode *old) {
    if (old->op != IR_CHECK)
        return rewrite_keep(rewriter, old);
    IrBuilder *builder = &rewriter->builder;
    IrBlock *outer = ir_enter_if(builder, ir_unary(builder, IR_NOT, rewritten(rewriter, old->args[0])));
    IrNode *one = ir_int32(builder, 1);
    IrNode *claimed =
        ir_atomic(builder, IR_ATOMIC_EXCHANGE, status_address(builder, offsetof(Status, faulted)), one, NULL);
    ir_enter_if(builder, ir_binary(builder, IR_NE, claimed, one));
    report(builder, offsetof(Status, site), 0, ir_int32(builder, old->index));
    report(builder, offsetof(Status, values), 0, rewritten(rewriter, old->args[1]));
    report(builder, offsetof(Status, values), 1, rewritten(rewriter, old->args[2]));
    report(builder, offsetof(Status, stop), 0, one);
    ir_set(builder, ((ReportPass *)rewriter)->is_culprit, ir_bool(builder, true));
    ir_leave(builder, outer);
    return NULL;
}

IrKernel *pass_reports(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    (void)target;
    ReportPass pass;
    rewrite_begin(&pass.rewriter, arena, kernel, lower_check);
    IrBuilder *builder = &pass.rewriter.builder;
    pass.is_culprit = ir_local(builder, "failed_first", ir_bool(builder, false));
    rewrite_block(&pass.rewriter, &kernel->body);
    ir_enter_if(builder, ir_get(builder, pass.is_culprit));
    for (int axis = 0; axis < 3; axis++) {
        report(builder, offsetof(Status, block), axis, ir_input(builder, IR_BLOCK_ID, axis));
        report(builder, offsetof(Status, thread), axis, ir_input(builder, IR_THREAD_ID, axis));
    }
    ir_finish(builder->kernel);
    return builder->kernel;
}
