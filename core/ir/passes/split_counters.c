/* Splitting counters, for lanes: a loop reads a twin of its counter, which every iteration moves alike.
 *
 *                                             twin = local get j
 *     while get ok {                          while get ok {
 *       if a[get j] = 0 { set ok, false }  =>   if a[get twin] = 0 { set ok, false }
 *       else { set j, get j + 1 }               else { set j, get j + 1 }
 *     }                                         set twin, get twin + 1 }
 *
 * The lanes that are still in a loop agree on how many iterations they have taken, though those that have left do not.
 * Nothing reads the twin after the loop, so it may stay a scalar, and a[twin] is then no gather. */
#include "core/ir/analysis/counters.h"
#include "core/ir/passes/pass.h"

/* The variables that are tried in one loop, each of which takes a walk through it. */
enum { MAX_CANDIDATES = 6 };

typedef struct TwinRead {
    IrNode *twin; /* NULL if the node is not read from a twin */
    int64_t offset;
    bool is_only_for_body;
} TwinRead;

typedef struct CounterSplitter {
    IrRewriter rewriter;
    TwinRead *reads; /* by old id */
    bool *is_update; /* likewise: a step of the counter itself, which is cheaper than a copy of its twin */
} CounterSplitter;

typedef struct Candidates {
    const IrNode *loop, *variables[MAX_CANDIDATES];
    int count;
} Candidates;

static void add_candidate(void *context, IrNode *node) {
    Candidates *candidates = context;
    if (node->op != IR_SET || node->args[0]->id > candidates->loop->id || candidates->count == MAX_CANDIDATES ||
        !ir_type_is_integer(node->args[0]->type) || (node->args[1]->op != IR_ADD && node->args[1]->op != IR_SUB))
        return;
    for (int i = 0; i < candidates->count; i++)
        if (candidates->variables[i] == node->args[0])
            return;
    candidates->variables[candidates->count++] = node->args[0];
}

static IrNode *step_of(IrRewriter *rewriter, const IrNode *loop, IrType type, IrDistance step) {
    IrNode *constant = ir_int(&rewriter->builder, type, step.constant);
    if (!step.term)
        return constant;
    IrNode *term = rewrite_before(rewriter, step.term, loop);
    return ir_binary(&rewriter->builder, step.subtracts ? IR_SUB : IR_ADD, constant, term);
}

static IrNode *split_loop(CounterSplitter *splitter, const IrNode *old) {
    IrRewriter *rewriter = &splitter->rewriter;
    IrBuilder *builder = &rewriter->builder;
    Candidates candidates = {.loop = old};
    ir_walk(&old->body, add_candidate, &candidates);
    IrNode *twins[MAX_CANDIDATES], *steps[MAX_CANDIDATES];
    int count = 0;
    for (int i = 0; i < candidates.count; i++) {
        const IrNode *variable = candidates.variables[i];
        IrCounter counter;
        if (!ir_find_counter(builder->arena, rewriter->old, old, variable, &counter))
            continue;
        twins[count] = ir_local(builder, variable->name, ir_get(builder, rewritten(rewriter, variable)));
        steps[count] = step_of(rewriter, old, variable->type, counter.step);
        for (size_t k = 0; k < counter.reads.count; k++) {
            IrCounterRead read = counter.reads.items[k];
            splitter->reads[read.read->id] = (TwinRead){twins[count], read.offset, read.is_only_for_body};
        }
        for (size_t k = 0; k < counter.updates.count; k++)
            splitter->is_update[counter.updates.items[k]->id] = true;
        count++;
    }
    IrNode *loop = rewrite_control(rewriter, old);
    rewrite_block_into(rewriter, &old->other, &loop->other);
    loop->args[0] = rewritten(rewriter, old->args[0]);
    IrBlock *outer = ir_enter(builder, &loop->body);
    for (size_t i = 0; i < old->other.count; i++) {
        uint32_t id = old->other.items[i]->id;
        if (splitter->reads[id].is_only_for_body)
            rewriter->results[id] = ir_get(builder, splitter->reads[id].twin);
    }
    rewrite_block(rewriter, &old->body);
    for (int i = 0; i < count; i++)
        ir_set(builder, twins[i], ir_binary(builder, IR_ADD, ir_get(builder, twins[i]), steps[i]));
    ir_leave(builder, outer);
    return loop;
}

static IrNode *split_node(IrRewriter *rewriter, const IrNode *old) {
    CounterSplitter *splitter = (CounterSplitter *)rewriter;
    IrBuilder *builder = &rewriter->builder;
    if (old->op == IR_WHILE && old->variance != IR_UNIFORM)
        return split_loop(splitter, old);
    if (splitter->is_update[old->id]) {
        IrNode *variable = rewritten(rewriter, old->args[0]), *step = rewritten(rewriter, old->args[1]->args[1]);
        ir_set(builder, variable, ir_binary(builder, IR_ADD, ir_get(builder, variable), step));
        return NULL;
    }
    TwinRead read = splitter->reads[old->id];
    if (!read.twin || read.is_only_for_body)
        return rewrite_keep(rewriter, old);
    return ir_binary(builder, IR_ADD, ir_get(builder, read.twin), ir_int(builder, old->type, read.offset));
}

IrKernel *pass_split_counters(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    (void)target;
    CounterSplitter splitter = {.reads = ARENA_ARRAY(arena, TwinRead, kernel->node_count),
                                .is_update = ARENA_ARRAY(arena, bool, kernel->node_count)};
    rewrite_begin(&splitter.rewriter, arena, kernel, split_node);
    return rewrite_finish(&splitter.rewriter);
}
