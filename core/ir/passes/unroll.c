/* Full unrolling of loops whose trip count is a constant, folding as it goes.
 *
 *     for i = 0 to 1                      use 0, 1
 *       for j = i + 1 to 2        =>      use 0, 2
 *         use i, j                          use 1, 2
 *
 * How large a loop will be is known only once its copies are folded, and an inner loop's bounds may be constants only
 * within a copy. So each loop is unrolled on trial, and kept as a loop if that passes its budget. A loop with a barrier
 * is unrolled only for a GPU, where every thread pays for the counter. Elsewhere its regions would be compiled over and
 * over for the sake of a few scalar instructions. */
#include "core/ir/analysis/cost.h"
#include "core/ir/analysis/loops.h"
#include "core/ir/eval.h"
#include "core/ir/passes/fold.h"
#include "core/ir/tuning.h"

/* All trials together may build this many nodes, counting those that fail or fold away. */
enum { MAX_TRIAL_NODES = 16 * KERNEL_UNROLL_BUDGET, MAX_INDEX_DEPTH = 6 };

typedef struct Unroller {
    Folder folder;
    const IrTarget *target;
    int64_t growth_left;
} Unroller;

static bool depends_on_counter(const IrNode *node, const IrNode *loop, int depth) {
    if (node == loop)
        return true;
    if (node->id < loop->id || depth == MAX_INDEX_DEPTH)
        return false;
    if (node->op == IR_GET)
        return ir_count_assignments(loop, node->args[0]) > 0;
    for (int i = 0; (node->op == IR_FOR || ir_op_class(node->op) == IR_PURE) && i < ir_operand_count(node); i++)
        if (depends_on_counter(node->args[i], loop, depth + 1))
            return true;
    return false;
}

typedef struct IndexSearch {
    const IrNode *loop;
    bool is_found;
} IndexSearch;

/* Constant indices turn a short private array into variables, and a short literal table into constants. */
static bool vanishes_when_unrolled(const IrMemory *memory) {
    if (memory->constants)
        return memory->constant_count <= MAX_SCALARISED_LENGTH;
    return memory->space == IR_PRIVATE && memory->length <= MAX_SCALARISED_LENGTH;
}

static void find_counted_index(void *context, IrNode *node) {
    IndexSearch *search = context;
    if (!search->is_found && node->memory && node->op != IR_CLEAR && vanishes_when_unrolled(node->memory))
        search->is_found = depends_on_counter(node->args[0], search->loop, 0);
}

static bool is_wanted(const IrNode *loop) {
    IndexSearch search = {.loop = loop, .is_found = loop->unroll};
    ir_walk(&loop->body, find_counted_index, &search);
    return search.is_found;
}

static void find_loop(void *found, IrNode *node) {
    *(bool *)found |= ir_op_is_loop(node->op);
}

bool holds_loop(const IrNode *node) {
    bool found = false;
    ir_walk(&node->body, find_loop, &found);
    ir_walk(&node->other, find_loop, &found);
    return found;
}

typedef struct Trial {
    const IrNode *loop;
    IrBlock *copies;
    size_t measured; /* how many of the copies' statements `size` counts */
    int64_t size, budget;
    bool may_hold_loops;
} Trial;

static bool is_within_budget(Unroller *unroller, Trial *trial) {
    IrBlock added = {.items = trial->copies->items + trial->measured, .count = trial->copies->count - trial->measured};
    trial->measured = trial->copies->count;
    trial->size += ir_block_cost(&ir_size_costs, &added);
    bool has_loops = false;
    ir_walk(&added, find_loop, &has_loops);
    const IrRewriter *rewriter = &unroller->folder.rewriter;
    return trial->size <= trial->budget && (trial->may_hold_loops || !has_loops) &&
           rewriter->builder.kernel->node_count <= rewriter->old->node_count + MAX_TRIAL_NODES;
}

static bool copy_for(Unroller *unroller, Trial *trial) {
    IrRewriter *rewriter = &unroller->folder.rewriter;
    const IrNode *loop = trial->loop, *first = rewritten(rewriter, loop->args[0]);
    int64_t trips = ir_count_between(first, rewritten(rewriter, loop->args[1]), loop->step);
    bool is_better_rolled = unroller->target->is_vectorised && !trial->may_hold_loops && trips > MAX_VECTORISED_TRIPS;
    if (trips < 0 || trips > trial->budget || is_better_rolled)
        return false;
    for (int64_t done = 0; done < trips; done++) {
        int64_t counter = ir_bits_int(loop->type, first->bits) + done * loop->step;
        rewriter->results[loop->id] = fold_constant(&unroller->folder, loop->type, counter);
        rewrite_block(rewriter, &loop->body);
        if (!is_within_budget(unroller, trial))
            return false;
    }
    return true;
}

static bool copy_while(Unroller *unroller, Trial *trial) {
    IrRewriter *rewriter = &unroller->folder.rewriter;
    for (int64_t done = 0; done <= trial->budget; done++) {
        rewrite_block(rewriter, &trial->loop->other);
        const IrNode *condition = rewritten(rewriter, trial->loop->args[0]);
        if (condition->op != IR_CONST || !condition->bits)
            return condition->op == IR_CONST;
        rewrite_block(rewriter, &trial->loop->body);
        if (!is_within_budget(unroller, trial))
            return false;
    }
    return false;
}

static bool try_unrolling(Unroller *unroller, const IrNode *loop) {
    IrBuilder *builder = &unroller->folder.rewriter.builder;
    bool has_barrier = team_of(loop) == TEAM_BLOCK;
    /* Where warp operations are emulated, they will be barriers. */
    bool will_have_barrier = has_barrier || (team_of(loop) == TEAM_WARP && !unroller->target->has_warp_ops);
    if ((will_have_barrier && !unroller->target->is_simt) ||
        builder->kernel->node_count > unroller->folder.rewriter.old->node_count + MAX_TRIAL_NODES)
        return false;
    int64_t growth_left = unroller->growth_left, rolled_size = ir_tree_cost(&ir_size_costs, loop);
    Trial trial = {.loop = loop, .copies = ARENA_NEW(builder->arena, IrBlock), .may_hold_loops = is_wanted(loop)};
    trial.budget =
        MIN(trial.may_hold_loops || has_barrier ? WANTED_UNROLL_BUDGET : UNROLL_BUDGET, rolled_size + growth_left);
    size_t mark = folder_mark(&unroller->folder);
    IrBlock *outer = ir_enter(builder, trial.copies);
    bool fits = loop->op == IR_FOR ? copy_for(unroller, &trial) : copy_while(unroller, &trial);
    ir_leave(builder, outer);
    if (!fits) {
        folder_forget(&unroller->folder, mark);
        unroller->growth_left = growth_left;
        builder->span = loop->span;
        return false;
    }
    unroller->growth_left = growth_left + rolled_size - trial.size;
    for (size_t i = 0; i < trial.copies->count; i++)
        LIST_PUSH(builder->arena, builder->block, trial.copies->items[i]);
    return true;
}

static IrNode *unroll_node(IrRewriter *rewriter, const IrNode *old) {
    if (ir_op_is_loop(old->op) && try_unrolling((Unroller *)rewriter, old))
        return NULL;
    return fold_node(rewriter, old);
}

IrKernel *pass_unroll(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    Unroller unroller = {.target = target, .growth_left = KERNEL_UNROLL_BUDGET};
    folder_begin(&unroller.folder, arena, kernel, unroll_node, kernel->node_count + UNROLL_BUDGET);
    return rewrite_finish(&unroller.folder.rewriter);
}
