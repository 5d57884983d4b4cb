/* Putting proofs to use: dropping checks, and marking operations as safe.
 *
 * A proof is about one place in the kernel. So the condition of a proved check is taken as true from there to the
 * end of its block, which frees the accesses that it guards, and nowhere else. */
#include "core/ir/passes/pass.h"

typedef struct Fact {
    const IrNode *holds;
    IrNode *computed; /* what the condition stands for outside the fact's block */
} Fact;

typedef struct ProofPass {
    IrRewriter rewriter;
    const bool *proved;
    bool leaves_at_fault;
    LIST(Fact) facts;
} ProofPass;

static void assume(ProofPass *pass, const IrNode *check) {
    IrRewriter *rewriter = &pass->rewriter;
    const IrNode *holds = check->args[0];
    LIST_PUSH(rewriter->builder.arena, &pass->facts, (Fact){holds, rewritten(rewriter, holds)});
    rewriter->results[holds->id] = ir_bool(&rewriter->builder, true);
}

static void forget_facts(ProofPass *pass, size_t kept) {
    while (pass->facts.count > kept) {
        Fact fact = pass->facts.items[--pass->facts.count];
        pass->rewriter.results[fact.holds->id] = fact.computed;
    }
}

static IrNode *apply_to_control(ProofPass *pass, const IrNode *old) {
    IrRewriter *rewriter = &pass->rewriter;
    size_t known = pass->facts.count;
    IrNode *node = NULL;
    if (old->op == IR_IF && rewritten(rewriter, old->args[0])->op != IR_CONST) {
        node = rewrite_control(rewriter, old);
        rewrite_block_into(rewriter, &old->body, &node->body);
        forget_facts(pass, known);
        rewrite_block_into(rewriter, &old->other, &node->other);
    } else {
        node = rewrite_keep(rewriter, old);
    }
    if (pass->proved && pass->proved[old->id])
        node->is_brief = true;
    forget_facts(pass, known);
    return node;
}

static IrNode *apply_to_node(IrRewriter *rewriter, const IrNode *old) {
    ProofPass *pass = (ProofPass *)rewriter;
    if (ir_op_class(old->op) == IR_CONTROL)
        return apply_to_control(pass, old);
    if (old->op == IR_THREAD_ID && rewriter->old->block[old->index] == 1)
        return ir_int32(&rewriter->builder, 0);
    bool is_proved = pass->proved && pass->proved[old->id];
    if (old->op == IR_CHECK && (is_proved || pass->leaves_at_fault)) {
        if (!is_proved)
            rewrite_keep(rewriter, old);
        assume(pass, old);
        return NULL;
    }
    if (old->op == IR_SET) {
        rewrite_keep(rewriter, old)->is_safe = is_proved;
        return NULL;
    }
    return is_proved ? rewrite_as_safe(rewriter, old) : rewrite_keep(rewriter, old);
}

IrKernel *apply_proofs(Arena *arena, const IrKernel *kernel, const IrTarget *target, const IrVariant *variant) {
    ProofPass pass = {.proved = variant->proved, .leaves_at_fault = target->leaves_at_fault};
    rewrite_begin(&pass.rewriter, arena, kernel, apply_to_node);
    pass.rewriter.builder.kernel->vectors_are_distinct = variant->vectors_are_distinct;
    return rewrite_finish(&pass.rewriter);
}
