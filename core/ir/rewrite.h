/* Rewriting a kernel into a new one, node by node: the frame that every pass shares.
 *
 * A pass embeds an IrRewriter as the first member of its own state, and gives a rule for the nodes that it changes. */
#pragma once

#include "core/ir/build.h"

typedef struct IrRewriter IrRewriter;

/* Builds what replaces a node of the old kernel, and returns its result, or NULL if it has none. */
typedef IrNode *IrRule(IrRewriter *rewriter, const IrNode *old);

struct IrRewriter {
    IrBuilder builder;
    IrRule *rule;
    const IrKernel *old;
    IrNode **results; /* by the old node's id */
};

/* Starts a kernel with the old one's parameters, memories and sites, and an empty body. */
void rewrite_begin(IrRewriter *rewriter, Arena *arena, const IrKernel *old, IrRule *rule);
/* Appends the old body, rewritten, and finishes the kernel. */
IrKernel *rewrite_finish(IrRewriter *rewriter);

/* Applies the rule, building at the current place. */
void rewrite_node(IrRewriter *rewriter, const IrNode *old);
void rewrite_block(IrRewriter *rewriter, const IrBlock *old);
void rewrite_block_into(IrRewriter *rewriter, const IrBlock *old, IrBlock *into);

/* The rule that changes nothing, though it folds whatever has become constant. */
IrNode *rewrite_keep(IrRewriter *rewriter, const IrNode *old);
/* Likewise, for integer arithmetic that is known to be `is_safe`. */
IrNode *rewrite_as_safe(IrRewriter *rewriter, const IrNode *old);
/* A copy of a branch or loop with empty blocks. A while's condition is left for the caller. */
IrNode *rewrite_control(IrRewriter *rewriter, const IrNode *old);

/* What an old result has become; NULL stays NULL. */
IrNode *rewritten(const IrRewriter *rewriter, const IrNode *old);
IrAddress rewritten_address(const IrRewriter *rewriter, const IrNode *old);
