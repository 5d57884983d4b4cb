/* A while loop, or a tail recursion, that only counts becomes a for loop. Later passes then meet one form.
 *
 *     while get i < n {                   first = get i
 *       body                              if first < n {
 *       set i, get i + 4          =>        for k = 0 to (n - 1 - first) / 4 {
 *     }                                       set i, first + 4 k; body; set i, get i + 4 } }
 *
 * A step of one to an exclusive limit cannot wrap. Any other loop needs the launch's proof that it does not. The head
 * runs once before the loop, for the limit, and again in each iteration, for the body to use; so all that it does but
 * compute must be invariant, and folding then removes the second copy. */
#include "core/ir/analysis/loops.h"
#include "core/ir/passes/pass.h"

typedef struct LoopCounter {
    IrRewriter rewriter;
    const IrTarget *target;
} LoopCounter;

static bool head_may_repeat(const IrKernel *kernel, const IrNode *loop) {
    for (size_t i = 0; i < loop->other.count; i++) {
        const IrNode *node = loop->other.items[i];
        if (node->op == IR_CHECK ? !ir_is_invariant(kernel, node->args[0], loop) : ir_op_class(node->op) > IR_READ)
            return false;
    }
    return true;
}

/* A step that is not a constant costs a division, which a GPU's thread would pay for in full. */
static bool should_count(const LoopCounter *counter, const IrNode *loop, const IrInduction *induction) {
    int64_t step = ir_constant_step(induction);
    bool cannot_wrap = step == (induction->rises ? 1 : -1) && !induction->is_inclusive;
    return induction->test == loop->args[0] && (cannot_wrap || induction->update->is_safe) &&
           (step != 0 || (counter->target->is_vectorised && ir_is_computed_before(induction->step, loop))) &&
           head_may_repeat(counter->rewriter.old, loop);
}

/* Emits the for loop, enters its body, and returns the variable's value in that iteration. */
static IrNode *enter_for(IrRewriter *rewriter, const IrNode *old, const IrInduction *induction) {
    IrBuilder *builder = &rewriter->builder;
    IrType type = induction->variable->type;
    int direction = induction->rises ? 1 : -1;
    IrNode *first = ir_get(builder, rewritten(rewriter, induction->variable));
    IrNode *last = rewritten(rewriter, induction->limit);
    if (!induction->is_inclusive)
        last = ir_binary(builder, IR_SUB, last, ir_int(builder, type, direction));
    bool has_unit_step = ir_constant_step(induction) == direction;
    IrNode *stride = rewrite_before(rewriter, induction->step, old);
    if (induction->subtracts == induction->rises)
        stride = ir_unary(builder, IR_NEG, stride);
    IrNode *from = first, *to = last;
    if (!has_unit_step) {
        IrNode *distance = ir_binary(builder, IR_SUB, induction->rises ? last : first, induction->rises ? first : last);
        from = ir_int(builder, type, 0);
        to = ir_binary(builder, IR_DIV, distance, stride);
    }
    IrNode *loop = ir_emit(builder, IR_FOR, type, from, to, NULL);
    loop->step = has_unit_step ? direction : 1;
    loop->name = has_unit_step ? induction->variable->name : NULL;
    loop->unroll = old->unroll;
    loop->is_brief = old->is_brief;
    ir_enter(builder, &loop->body);
    if (has_unit_step)
        return loop;
    return ir_binary(builder, induction->rises ? IR_ADD : IR_SUB, first, ir_binary(builder, IR_MUL, loop, stride));
}

static IrNode *count_node(IrRewriter *rewriter, const IrNode *old) {
    IrInduction induction;
    if (!ir_find_induction(rewriter->old, old, &induction) || !should_count((LoopCounter *)rewriter, old, &induction))
        return rewrite_keep(rewriter, old);
    IrBuilder *builder = &rewriter->builder;
    rewrite_block(rewriter, &old->other);
    builder->span = old->span;
    IrBlock *outer = ir_enter_if(builder, rewritten(rewriter, old->args[0]));
    ir_set(builder, rewritten(rewriter, induction.variable), enter_for(rewriter, old, &induction));
    rewrite_block(rewriter, &old->other);
    rewrite_block(rewriter, &old->body);
    ir_leave(builder, outer);
    return NULL;
}

IrKernel *pass_count_loops(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    LoopCounter counter = {.target = target};
    rewrite_begin(&counter.rewriter, arena, kernel, count_node);
    return rewrite_finish(&counter.rewriter);
}
