/* Putting proofs to use: dropping checks, and marking operations as safe.
 *
 * A proof is about one place in the kernel. So the condition of a proved check is taken as true from there to the
 * end of its block, which frees the accesses that it guards, and nowhere else. */
#include "core/ir/passes/pass.h"

typedef struct Fact {
    const IrNode *holds;
    IrNode *computed; /* what the condition stands for outside the fact's block */
} Fact;

typedef struct Simplifier {
    IrRewriter rewriter;
    const bool *proved;
    bool leaves_at_fault;
    LIST(Fact) facts;
} Simplifier;

static void assume(Simplifier *simplifier, const IrNode *check) {
    IrRewriter *rewriter = &simplifier->rewriter;
    const IrNode *holds = check->args[0];
    LIST_PUSH(rewriter->builder.arena, &simplifier->facts, (Fact){holds, rewritten(rewriter, holds)});
    rewriter->results[holds->id] = ir_bool(&rewriter->builder, true);
}

static void forget_facts(Simplifier *simplifier, size_t kept) {
    while (simplifier->facts.count > kept) {
        Fact fact = simplifier->facts.items[--simplifier->facts.count];
        simplifier->rewriter.results[fact.holds->id] = fact.computed;
    }
}

static IrNode *simplify_control(Simplifier *simplifier, const IrNode *old) {
    IrRewriter *rewriter = &simplifier->rewriter;
    size_t known = simplifier->facts.count;
    IrNode *node = NULL;
    if (old->op == IR_IF && rewritten(rewriter, old->args[0])->op != IR_CONST) {
        node = rewrite_control(rewriter, old);
        rewrite_block_into(rewriter, &old->body, &node->body);
        forget_facts(simplifier, known);
        rewrite_block_into(rewriter, &old->other, &node->other);
    } else {
        node = rewrite_keep(rewriter, old);
    }
    if (simplifier->proved && simplifier->proved[old->id])
        node->is_brief = true;
    forget_facts(simplifier, known);
    return node;
}

static IrNode *simplify_node(IrRewriter *rewriter, const IrNode *old) {
    Simplifier *simplifier = (Simplifier *)rewriter;
    if (ir_op_class(old->op) == IR_CONTROL)
        return simplify_control(simplifier, old);
    if (old->op == IR_THREAD_ID && rewriter->old->block[old->index] == 1)
        return ir_int32(&rewriter->builder, 0);
    bool is_proved = simplifier->proved && simplifier->proved[old->id];
    if (old->op == IR_CHECK && (is_proved || simplifier->leaves_at_fault)) {
        if (!is_proved)
            rewrite_keep(rewriter, old);
        assume(simplifier, old);
        return NULL;
    }
    return is_proved ? rewrite_as_safe(rewriter, old) : rewrite_keep(rewriter, old);
}

IrKernel *pass_simplify(Arena *arena, const IrKernel *kernel, const IrTarget *target, const IrVariant *variant) {
    Simplifier simplifier = {.proved = variant->proved, .leaves_at_fault = target->leaves_at_fault};
    rewrite_begin(&simplifier.rewriter, arena, kernel, simplify_node);
    simplifier.rewriter.builder.kernel->vectors_are_distinct = variant->vectors_are_distinct;
    return rewrite_finish(&simplifier.rewriter);
}
