/* Expanding calls: each call of a maths function becomes a copy of its callee.
 *
 *     y = rsqrt x        =>      r = sqrt x
 *                                y = div 1, r
 *
 * Until here a call is one pure operation, so analyses and passes have one node to look at, and equal calls are merged
 * whole, with any branches that they hold. Only Native generates code for a call, and only in a very long kernel. */
#include "core/ir/passes/pass.h"

#include <stdlib.h>

/* Rewrites one callee, building in the caller. */
typedef struct Expansion {
    IrRewriter rewriter;
    IrNode *arguments[3], *result;
    Span span; /* the call's, so that a profile names the user's line */
} Expansion;

static IrNode *copy_from_callee(IrRewriter *rewriter, const IrNode *old) {
    Expansion *expansion = (Expansion *)rewriter;
    rewriter->builder.span = expansion->span;
    switch (old->op) {
    case IR_PARAM: return expansion->arguments[old->index];
    case IR_RETURN: expansion->result = rewritten(rewriter, old->args[0]); return NULL;
    default: return rewrite_keep(rewriter, old);
    }
}

static IrNode *expand_node(IrRewriter *caller, const IrNode *old) {
    if (old->op != IR_CALL)
        return rewrite_keep(caller, old);
    Expansion expansion = {.span = old->span};
    expansion.rewriter = (IrRewriter){.builder = caller->builder,
                                      .rule = copy_from_callee,
                                      .old = old->callee,
                                      .results = memory_alloc(old->callee->node_count * sizeof(IrNode *))};
    for (int i = 0; i < ir_operand_count(old); i++)
        expansion.arguments[i] = rewritten(caller, old->args[i]);
    rewrite_block(&expansion.rewriter, &old->callee->body);
    free(expansion.rewriter.results);
    return expansion.result;
}

IrKernel *pass_expand_calls(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    (void)target;
    IrRewriter rewriter;
    rewrite_begin(&rewriter, arena, kernel, expand_node);
    return rewrite_finish(&rewriter);
}
