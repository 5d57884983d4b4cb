/* A kernel as its author would have written it in C: no index or divisor is checked, and only hashes wrap.
 *
 *     ok = below i, a_length;  check #0 ok
 *     x = load a[i] when ok                     =>     x = load a[i]
 *
 * That changes what a faulty kernel does, so the result is only ever shown. */
#include "core/ir/eval.h"
#include "core/ir/passes/pass.h"

enum { LARGEST_PLAIN_CONSTANT = 1 << 20 };

static bool is_arithmetic(const IrNode *node) {
    return node->op == IR_ADD || node->op == IR_SUB || node->op == IR_MUL;
}

/* Hashes wrap on purpose, which C leaves undefined for signed integers. */
static bool is_of_a_hash(const IrNode *node) {
    if (node->op == IR_CONST) {
        int64_t value = ir_bits_int(node->type, node->bits);
        return value > LARGEST_PLAIN_CONSTANT || value < -LARGEST_PLAIN_CONSTANT;
    }
    return is_arithmetic(node) && !node->is_safe;
}

static IrNode *drop_check(IrRewriter *rewriter, const IrNode *old) {
    if (old->op == IR_CHECK) {
        /* A table that is computed, and not loaded, clamps its index by the same test. */
        if (old->args[0]->op == IR_BELOW)
            rewriter->results[old->args[0]->id] = ir_bool(&rewriter->builder, true);
        return NULL;
    }
    if (old->guard) {
        IrNode unguarded = *old;
        unguarded.guard = NULL;
        return rewrite_keep(rewriter, &unguarded);
    }
    bool divides = old->op == IR_DIV || old->op == IR_REM;
    bool is_plain_sum = is_arithmetic(old) && !is_of_a_hash(rewritten(rewriter, old->args[0])) &&
                        !is_of_a_hash(rewritten(rewriter, old->args[1]));
    return ir_type_is_integer(old->type) && (divides || is_plain_sum) ? rewrite_as_safe(rewriter, old)
                                                                      : rewrite_keep(rewriter, old);
}

IrKernel *ir_drop_checks(Arena *arena, const IrKernel *kernel) {
    IrRewriter rewriter;
    rewrite_begin(&rewriter, arena, kernel, drop_check);
    rewriter.builder.kernel->is_unchecked = true;
    return rewrite_finish(&rewriter);
}
