/* A loop over a window, whose bounds are a constant distance apart, is counted from 0 and then offered for unrolling.
 *
 *     for j = y - 1 to y + 1 { body }   =>   if y - 1 <= y + 1 { for k = 0 to 2 { j = y - 1 + k; body } }
 *
 * The test fails only where a bound has wrapped. This follows `unroll`, whose folding shows the distance. In lanes a
 * distance that all threads share will do, as from x - r to x + r: that loop then needs no mask. */
#include "core/ir/analysis/affine.h"
#include "core/ir/passes/pass.h"

typedef struct Rebaser {
    IrRewriter rewriter;
    const IrTarget *target;
} Rebaser;

static IrNode *bound(const IrNode *loop, bool is_greatest) {
    return loop->args[is_greatest == (loop->step > 0)];
}

static IrAffine distance_of(const IrNode *loop) {
    IrNode difference = {.op = IR_SUB, .type = IR_INT32, .args = {bound(loop, true), bound(loop, false)}};
    IrAffine form = ir_affine(&difference, NULL);
    return form.count == 1 && form.terms[0].node == &difference ? (IrAffine){.constant = -1} : form;
}

static bool is_over_window(const IrNode *loop, const IrTarget *target) {
    if (loop->op != IR_FOR || loop->type != IR_INT32 || loop->trip_count >= 0 || loop->is_cold)
        return false;
    IrAffine distance = distance_of(loop);
    for (int i = 0; i < distance.count; i++)
        if (distance.terms[i].node->variance != IR_UNIFORM)
            return false;
    return distance.count == 0 ? distance.constant >= 0
                               : target->is_vectorised && loop->args[0]->variance != IR_UNIFORM;
}

typedef struct WindowSearch {
    const IrTarget *target;
    bool is_found;
} WindowSearch;

static void find_window(void *context, IrNode *node) {
    WindowSearch *search = context;
    search->is_found |= is_over_window(node, search->target);
}

bool has_window_loops(const IrKernel *kernel, const IrTarget *target) {
    WindowSearch search = {.target = target};
    ir_walk(&kernel->body, find_window, &search);
    return search.is_found;
}

static IrNode *rebase_node(IrRewriter *rewriter, const IrNode *old) {
    if (!is_over_window(old, ((Rebaser *)rewriter)->target))
        return rewrite_keep(rewriter, old);
    IrBuilder *builder = &rewriter->builder;
    IrNode *least = rewritten(rewriter, bound(old, false)), *greatest = rewritten(rewriter, bound(old, true));
    IrBlock *outer = ir_enter_if(builder, ir_binary(builder, IR_LE, least, greatest));
    IrAffine distance = distance_of(old);
    /* An unknown distance may pass max_int, which only a count from min_int has room for. */
    IrNode *from = ir_int32(builder, distance.count ? INT32_MIN : 0);
    IrNode *to = ir_binary(builder, IR_ADD, from, ir_int32(builder, distance.constant));
    for (int i = 0; i < distance.count; i++) {
        IrNode *factor = ir_int32(builder, distance.terms[i].factor);
        to = ir_binary(builder, IR_ADD, to,
                       ir_binary(builder, IR_MUL, rewritten(rewriter, distance.terms[i].node), factor));
    }
    IrNode *loop = rewrite_control(rewriter, old);
    loop->args[0] = from;
    loop->args[1] = to;
    loop->step = 1;
    ir_enter(builder, &loop->body);
    IrNode *steps = distance.count ? ir_binary(builder, IR_SUB, loop, from) : loop;
    IrNode *counter =
        ir_emit(builder, old->step > 0 ? IR_ADD : IR_SUB, IR_INT32, old->step > 0 ? least : greatest, steps, NULL);
    counter->is_safe = distance.count == 0;
    counter->name = old->name;
    rewriter->results[old->id] = counter;
    rewrite_block(rewriter, &old->body);
    ir_leave(builder, outer);
    return NULL;
}

IrKernel *pass_rebase_loops(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    Rebaser rebaser = {.target = target};
    rewrite_begin(&rebaser.rewriter, arena, kernel, rebase_node);
    return pass_unroll(arena, rewrite_finish(&rebaser.rewriter), target);
}
