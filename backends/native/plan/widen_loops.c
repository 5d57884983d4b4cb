/* Partial unrolling of a loop in which each thread walks along a row of its own.
 *
 *     for k = 0 to n - 1                      for q = 0 to n / 4 - 1
 *       use load a[i n + k]         =>          use load a[i n + 4 q]; … use load a[i n + 4 q + 3]
 *                                             for the rest, as before
 *
 * The copies of the load then form a group, which is four times cheaper than their gathers. */
#include "backends/native/plan/steps.h"
#include "core/ir/analysis/cost.h"
#include "core/ir/rewrite.h"

#include <stdlib.h>

typedef struct Widener {
    IrRewriter rewriter;
    const int64_t *strides;
    bool has_widened;
} Widener;

static bool walks_own_row(const Widener *widener, const IrNode *access, const IrNode *loop) {
    if ((access->op != IR_LOAD && access->op != IR_STORE) || access->memory->space != IR_VECTOR ||
        access->memory->stride != ir_access_size(access) || ir_access_size(access) * MAX_GROUP_SIZE < MIN_GROUP_BYTES ||
        (access->memory->is_read && access->memory->is_written))
        return false;
    IrAffine form = ir_affine(access->args[0], NULL);
    bool steps_by_one = false, is_apart = false;
    for (int i = 0; i < form.count; i++) {
        const IrNode *term = form.terms[i].node;
        steps_by_one |= term == loop && abs(form.terms[i].factor) == 1;
        /* A product or a loaded offset; a clamp or a remainder leaves neighbours side by side. */
        is_apart |= widener->strides[term->id] == STRIDE_VARYING && (term->op == IR_MUL || term->op == IR_LOAD);
    }
    int64_t stride = widener->strides[access->args[0]->id];
    return steps_by_one && (stride == STRIDE_VARYING ? is_apart : stride > MAX_PICKED_STRIDE);
}

static bool should_widen(const Widener *widener, const IrNode *loop) {
    if (loop->op != IR_FOR || loop->type != IR_INT32 || widener->strides[loop->args[0]->id] != 0 ||
        widener->strides[loop->args[1]->id] != 0 || ir_block_cost(&ir_size_costs, &loop->body) > MAX_WIDENED_BODY)
        return false;
    bool has_row = false;
    for (size_t i = 0; i < loop->body.count; i++) {
        const IrNode *node = loop->body.items[i];
        if (ir_op_class(node->op) >= IR_SYNC || node->op == IR_CHECK || node->op == IR_ATOMIC || node->guard)
            return false;
        has_row |= walks_own_row(widener, node, loop);
    }
    return has_row;
}

/* A loop of `count` iterations, each with that many copies of the body, which starts at the counter `first`. */
static void emit_copies(IrRewriter *rewriter, const IrNode *old, IrNode *first, IrNode *count, int copies) {
    IrBuilder *builder = &rewriter->builder;
    IrNode *zero = ir_int32(builder, 0), *last = ir_binary(builder, IR_SUB, count, ir_int32(builder, 1));
    IrNode *loop = ir_emit(builder, IR_FOR, IR_INT32, zero, last, NULL);
    loop->step = 1;
    IrBlock *outer = ir_enter(builder, &loop->body);
    first = ir_binary(builder, IR_ADD, first, ir_binary(builder, IR_MUL, loop, ir_int32(builder, copies * old->step)));
    for (int copy = 0; copy < copies; copy++) {
        rewriter->results[old->id] = ir_binary(builder, IR_ADD, first, ir_int32(builder, copy * old->step));
        rewrite_block(rewriter, &old->body);
    }
    ir_leave(builder, outer);
}

/* The counter is part of an index that is in bounds, so the trip count fits an int32. */
static IrNode *widen_node(IrRewriter *rewriter, const IrNode *old) {
    if (!should_widen((Widener *)rewriter, old))
        return rewrite_keep(rewriter, old);
    ((Widener *)rewriter)->has_widened = true;
    IrBuilder *builder = &rewriter->builder;
    IrNode *first = rewritten(rewriter, old->args[0]), *last = rewritten(rewriter, old->args[1]);
    IrNode *low = old->step > 0 ? first : last, *high = old->step > 0 ? last : first;
    IrNode *trips = ir_binary(builder, IR_ADD, ir_binary(builder, IR_SUB, high, low), ir_int32(builder, 1));
    trips = ir_ternary(builder, IR_SELECT, ir_binary(builder, IR_LE, low, high), trips, ir_int32(builder, 0));
    IrNode *rest = ir_binary(builder, IR_REM, trips, ir_int32(builder, MAX_GROUP_SIZE));
    emit_copies(rewriter, old, first, ir_binary(builder, IR_DIV, trips, ir_int32(builder, MAX_GROUP_SIZE)),
                MAX_GROUP_SIZE);
    IrNode *done = ir_binary(builder, IR_SUB, trips, rest);
    if (rest->op != IR_CONST || rest->bits != 0)
        emit_copies(rewriter, old, ir_binary(builder, old->step > 0 ? IR_ADD : IR_SUB, first, done), rest, 1);
    return NULL;
}

/* In a block of several rows, the plan may yet lay the lanes along another axis. */
const IrKernel *plan_widen_loops(Arena *arena, const IrKernel *kernel) {
    if (!kernel->has_loops || kernel->block[0] != ir_block_threads(kernel))
        return kernel;
    int64_t *strides = ir_find_lane_strides(kernel);
    Widener widener = {.strides = strides};
    rewrite_begin(&widener.rewriter, arena, kernel, widen_node);
    IrKernel *widened = rewrite_finish(&widener.rewriter);
    free(strides);
    /* Folding merges the copies of what the indices have in common. */
    return widener.has_widened ? ir_optimise(arena, widened, &native_target) : kernel;
}
