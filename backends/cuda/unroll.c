/* Partial unrolling. With several iterations in view, the driver's compiler starts all their loads before it waits for
 * the first. Many loops are as short as a sparse row, so what is left over is unrolled too:
 *
 *                                      for g = 0 to n / 4 - 1 { f (4 g); f (4 g + 1); f (4 g + 2); f (4 g + 3) }
 *     for i = 0 to n - 1 { f i }  =>   if n land 2 { f (n land -4); f ((n land -4) + 1) }
 *                                      if n land 1 { f (n land -2) }
 *
 * By now a for loop is short, or one strip of a long one, so its trip count does not wrap. */
#include "backends/cuda/unroll.h"

#include "core/ir/analysis/cost.h"
#include "core/ir/analysis/loops.h"
#include "core/ir/rewrite.h"
#include "core/ir/tuning.h"

#include <llvm-c/DebugInfo.h>

typedef struct PartialUnroller {
    IrRewriter rewriter;
    int64_t growth_left;
} PartialUnroller;

typedef struct Contents {
    bool has_branch, has_barrier, has_shared_atomic, has_obstacle;
} Contents;

static void note_contents(void *context, IrNode *node) {
    Contents *contents = context;
    if (node->op == IR_IF)
        contents->has_branch = true;
    else if (node->op == IR_BARRIER)
        contents->has_barrier = true;
    else if (node->op == IR_ATOMIC && node->memory->space == IR_SHARED)
        contents->has_shared_atomic = true;
    else if (node->op == IR_ATOMIC || ir_op_is_loop(node->op) || ir_op_class(node->op) == IR_SYNC)
        contents->has_obstacle = true;
}

/* Loads cannot be started together across a branch, or across an atomic on a vector. Nor can they across a barrier,
 * but there the copies learn the counter's low bits, which often choose between two buffers. */
static int most_copies(const IrNode *loop) {
    Contents contents = {0};
    ir_walk(&loop->body, note_contents, &contents);
    if (contents.has_obstacle)
        return 1;
    if (contents.has_barrier)
        return MAX_COOPERATING_COPIES;
    if (contents.has_branch)
        return MAX_BRANCHING_COPIES;
    return contents.has_shared_atomic ? MAX_COOPERATING_COPIES : MAX_LOOP_COPIES;
}

/* LLVM takes invariants out of the loop, so their copies cost nothing. */
static int64_t size_of_a_copy(const IrKernel *kernel, const IrNode *loop) {
    int64_t size = ir_tree_cost(&ir_size_costs, loop);
    for (size_t i = 0; i < loop->body.count; i++) {
        const IrNode *node = loop->body.items[i];
        if (ir_op_class(node->op) == IR_PURE && ir_is_invariant(kernel, node, loop))
            size -= ir_tree_cost(&ir_size_costs, node);
    }
    return size;
}

/* A power of two. The loop and its remainder take one less than twice that many. */
static int choose_copies(const PartialUnroller *unroller, const IrNode *loop) {
    if (loop->type != IR_INT32 || loop->is_cold || loop->unroll)
        return 1;
    int copies = most_copies(loop);
    int64_t size = size_of_a_copy(unroller->rewriter.old, loop);
    while (copies > 1 && copies * size > MIN((int64_t)PARTIAL_UNROLL_BUDGET, unroller->growth_left / 2))
        copies /= 2;
    return copies;
}

/* Every value of the counter lies between the loop's bounds, so none of this wraps. */
static IrNode *advance(IrBuilder *builder, const IrNode *loop, IrNode *counter, IrNode *steps) {
    if (steps->op == IR_CONST && steps->bits == 0)
        return counter;
    IrNode *later = ir_emit(builder, loop->step > 0 ? IR_ADD : IR_SUB, IR_INT32, counter, steps, NULL);
    later->is_safe = true;
    return later;
}

static void copy_iterations(IrRewriter *rewriter, const IrNode *loop, IrNode *done, int copies) {
    IrBuilder *builder = &rewriter->builder;
    IrNode *start = advance(builder, loop, rewritten(rewriter, loop->args[0]), done);
    for (int copy = 0; copy < copies; copy++) {
        rewriter->results[loop->id] = advance(builder, loop, start, ir_int32(builder, copy));
        rewrite_block(rewriter, &loop->body);
    }
}

static IrBlock *enter_if_any_bit(IrBuilder *builder, IrNode *value, int32_t mask) {
    IrNode *bits = ir_binary(builder, IR_AND, value, ir_int32(builder, mask));
    return ir_enter_if(builder, ir_binary(builder, IR_NE, bits, ir_int32(builder, 0)));
}

static void unroll_partly(IrRewriter *rewriter, const IrNode *loop, int copies) {
    IrBuilder *builder = &rewriter->builder;
    IrNode *low = rewritten(rewriter, loop->args[loop->step < 0]),
           *high = rewritten(rewriter, loop->args[loop->step > 0]);
    IrBlock *outer = ir_enter_if(builder, ir_binary(builder, IR_LE, low, high));
    IrNode *zero = ir_int32(builder, 0), *one = ir_int32(builder, 1), *width = ir_int32(builder, copies);
    IrNode *trips = ir_binary(builder, IR_ADD, ir_binary(builder, IR_SUB, high, low), one);
    IrNode *groups = ir_binary(builder, IR_LSR, trips, ir_int32(builder, __builtin_ctz(copies)));
    IrNode *group = ir_emit(builder, IR_FOR, IR_INT32, zero, ir_binary(builder, IR_SUB, groups, one), NULL);
    group->step = 1;
    IrBlock *inside = ir_enter(builder, &group->body);
    IrNode *done = ir_binary(builder, IR_MUL, group, width);
    done->is_safe = true;
    copy_iterations(rewriter, loop, done, copies);
    ir_leave(builder, inside);
    enter_if_any_bit(builder, trips, copies - 1);
    for (int piece = copies / 2; piece > 0; piece /= 2) {
        IrBlock *remainder = enter_if_any_bit(builder, trips, piece);
        copy_iterations(rewriter, loop, ir_binary(builder, IR_AND, trips, ir_int32(builder, -2 * piece)), piece);
        ir_leave(builder, remainder);
    }
    ir_leave(builder, outer);
}

static IrNode *unroll_node(IrRewriter *rewriter, const IrNode *old) {
    PartialUnroller *unroller = (PartialUnroller *)rewriter;
    int copies = old->op == IR_FOR ? choose_copies(unroller, old) : 1;
    if (copies == 1)
        return rewrite_keep(rewriter, old);
    unroller->growth_left -= ir_tree_cost(&ir_size_costs, old) * 2 * copies;
    unroll_partly(rewriter, old, copies);
    return NULL;
}

IrKernel *cuda_unroll(Arena *arena, const IrKernel *kernel) {
    PartialUnroller unroller = {.growth_left = KERNEL_UNROLL_BUDGET};
    rewrite_begin(&unroller.rewriter, arena, kernel, unroll_node);
    return rewrite_finish(&unroller.rewriter);
}

static void find_checked_gathers(void *found, IrNode *loop) {
    int count = 0;
    for (size_t i = 0; loop->op == IR_FOR && !loop->is_cold && i < loop->body.count; i++)
        count += loop->body.items[i]->op == IR_LOAD && loop->body.items[i]->guard;
    *(bool *)found |= count >= MAX_LOOP_COPIES;
}

bool cuda_wants_more_registers(const IrKernel *kernel) {
    bool found = false;
    ir_walk(&kernel->body, find_checked_gathers, &found);
    return found && kernel->private_bytes == 0 && ir_block_cost(&ir_size_costs, &kernel->body) <= GATHERING_BUDGET;
}

/* A loop under pragma ["unroll"] is still here if it is too large for the IR's budget, or has no constant count. LLVM
 * then unrolls it as it can. A loop's metadata is a node that begins with itself. */
void cuda_annotate_loop(LlvmUnit *unit, const IrNode *loop, LLVMValueRef latch) {
    if (loop->op != IR_FOR && !loop->unroll)
        return;
    LLVMMetadataRef name = llvm_string(unit, loop->unroll ? "llvm.loop.unroll.enable" : "llvm.loop.unroll.disable");
    LLVMMetadataRef itself = LLVMTemporaryMDNode(unit->context, NULL, 0);
    LLVMMetadataRef parts[] = {itself, llvm_tuple(unit, &name, 1)};
    LLVMMetadataRef node = llvm_tuple(unit, parts, COUNT_OF(parts));
    LLVMMetadataReplaceAllUsesWith(itself, node);
    llvm_annotate(unit, latch, "llvm.loop", node);
}
