/* Unrolls a small while loop for a GPU, with its test before each copy. Where the body has an exit, the next copy goes
 * in the arm that stays. So a thread that takes the exit jumps out, and nothing selects a value or tests the flag:
 *
 *     while c { if x { exit } else { a }; step }
 *       =>   while more { more = false; if c { if x { exit; step } else { a; step; if c { … more = true } } } }
 *
 * The pass does this to short loops that have exits. pass_polls does it to long ones, and pays after the last copy. */
#include "core/ir/passes/pass.h"

#include "core/ir/analysis/cost.h"
#include "core/ir/analysis/exits.h"
#include "core/ir/tuning.h"

/* The nodes that an iteration has yet to run: those of a block from some place on, and then those around it. */
typedef struct Rest {
    const IrBlock *block;
    size_t next;
    const struct Rest *outer;
} Rest;

static bool may_copy_into_exit(const Rest *rest) {
    int64_t size = 0;
    for (; rest; rest = rest->outer)
        for (size_t i = rest->next; i < rest->block->count; i++)
            size += ir_tree_cost(&ir_size_costs, rest->block->items[i]);
    return size <= EXIT_TAIL_BUDGET;
}

static void copy_rest(IrRewriter *rewriter, const Rest *rest) {
    for (; rest; rest = rest->outer)
        for (size_t i = rest->next; i < rest->block->count; i++)
            rewrite_node(rewriter, rest->block->items[i]);
}

/* Leaves the builder at the end of the path that takes no exit. Each exit finishes the iteration by itself. */
static void copy_staying_path(IrRewriter *rewriter, const IrNode *loop, const IrBlock *block, const Rest *outer) {
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        const IrBlock *exit = node->op == IR_IF ? ir_exit_arm(loop, node) : NULL;
        Rest rest = {block, i + 1, outer};
        if (!exit || !may_copy_into_exit(&rest)) {
            rewrite_node(rewriter, node);
            continue;
        }
        bool body_exits = exit == &node->body;
        IrNode *branch = rewrite_control(rewriter, node);
        ir_enter(&rewriter->builder, body_exits ? &branch->body : &branch->other);
        copy_rest(rewriter, &(Rest){exit, 0, &rest});
        ir_enter(&rewriter->builder, body_exits ? &branch->other : &branch->body);
        copy_staying_path(rewriter, loop, body_exits ? &node->other : &node->body, &rest);
    }
}

/* Leaves the builder at the end of the last copy. */
static void copy_iterations(IrRewriter *rewriter, const IrNode *loop, int copies) {
    for (int copy = 0; copy < copies; copy++) {
        rewrite_block(rewriter, &loop->other);
        ir_enter_if(&rewriter->builder, rewritten(rewriter, loop->args[0]));
        copy_staying_path(rewriter, loop, &loop->body, NULL);
    }
}

int take_copies_of_while(const IrNode *loop, int most, int64_t *growth_left) {
    if (team_of(loop) != TEAM_THREAD || loop->is_cold || holds_loop(loop))
        return 1;
    int64_t size = ir_tree_cost(&ir_size_costs, loop);
    int copies = (int)MIN(MIN((int64_t)PARTIAL_UNROLL_BUDGET, *growth_left) / size, (int64_t)most);
    if (copies < 2)
        return 1;
    *growth_left -= size * 2 * copies;
    return copies;
}

IrNode *enter_unrolled_while(IrRewriter *rewriter, const IrNode *loop, int copies, bool is_peeled) {
    IrBuilder *builder = &rewriter->builder;
    if (is_peeled)
        copy_iterations(rewriter, loop, copies);
    IrNode *more = ir_local(builder, "more", ir_bool(builder, true));
    ir_enter_while(builder, more);
    ir_set(builder, more, ir_bool(builder, false));
    copy_iterations(rewriter, loop, copies);
    return more;
}

typedef struct ExitPass {
    IrRewriter rewriter;
    int64_t growth_left;
} ExitPass;

static bool has_exit(const IrNode *loop) {
    for (size_t i = 0; i < loop->body.count; i++)
        if (loop->body.items[i]->op == IR_IF && ir_exit_arm(loop, loop->body.items[i]))
            return true;
    return false;
}

static IrNode *unroll_exits_node(IrRewriter *rewriter, const IrNode *old) {
    bool is_candidate = old->op == IR_WHILE && ir_loop_is_short(old) && has_exit(old);
    int copies = is_candidate ? take_copies_of_while(old, MAX_EXITING_COPIES, &((ExitPass *)rewriter)->growth_left) : 1;
    if (copies == 1)
        return rewrite_keep(rewriter, old);
    IrBuilder *builder = &rewriter->builder;
    IrBlock *outer = builder->block;
    IrNode *more = enter_unrolled_while(rewriter, old, copies, false);
    ir_set(builder, more, ir_bool(builder, true));
    ir_leave(builder, outer);
    return NULL;
}

IrKernel *pass_unroll_exits(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    (void)target;
    ExitPass pass = {.growth_left = KERNEL_UNROLL_BUDGET};
    rewrite_begin(&pass.rewriter, arena, kernel, unroll_exits_node);
    return rewrite_finish(&pass.rewriter);
}
