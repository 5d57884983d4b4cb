/* Turning exits into the branches and loops that one would write by hand. exits.h describes how they are first built.
 *
 * Where only one way through a statement goes on, what follows it moves there, and no flag is read:
 *
 *     if n <= i { return }; rest                 =>      if not (n <= i) { rest }
 *
 * Otherwise what follows tests the flags, and so does each loop that an exit leaves:
 *
 *     for k = 0 to b { if c { break } }          =>      k = local -1
 *                                                        while not flag and k < b { k = k + 1; if c { set flag } }
 *
 * Statements only ever move inwards, together with all that follow them in their block, so each result stays visible
 * to its uses. Flags that nothing reads are pruned. */
#include "core/ir/analysis/loops.h"
#include "core/ir/eval.h"
#include "core/ir/tuning.h"
#include "core/kernel/lower/exits.h"

typedef struct Structurer {
    Lower *lower;
    IrBuilder *builder;
    const Exit **exit_of;       /* by the id of its IR_SET */
    LIST(const Exit *) pending; /* the exits so far whose scopes have not ended */
    unsigned *tested_at, tests; /* by the id of a flag, so that one condition reads it once */
} Structurer;

/* Where the next statement goes. */
typedef struct Flow {
    IrBlock *block;  /* NULL if every thread has left */
    size_t untested; /* threads that took the pending exits from this one on get there too */
    int depth;
} Flow;

static Flow structure_statements(Structurer *structurer, IrBlock statements, Flow flow);

static Flow flow_in(const Structurer *structurer, IrBlock *block, int depth) {
    return (Flow){block, structurer->pending.count, depth};
}

/* Rebuilds one of a node's blocks in its place. */
static Flow structure_block(Structurer *structurer, IrBlock *block, int depth) {
    IrBlock statements = *block;
    *block = (IrBlock){0};
    return structure_statements(structurer, statements, flow_in(structurer, block, depth));
}

static void append(Structurer *structurer, IrBlock *block, IrNode *node) {
    LIST_PUSH(structurer->builder->arena, block, node);
}

/* Only the convergence check asks which exits a branch or loop stands for. */
static void note_skip(Structurer *structurer, const IrNode *control, size_t first, size_t end) {
    Lower *lower = structurer->lower;
    if (lower->meetings.count == 0)
        return;
    Skip skip = {.control = control};
    for (size_t i = first; i < end; i++)
        LIST_PUSH(&lower->scratch, &skip.exits, structurer->pending.items[i]);
    LIST_PUSH(&lower->scratch, &lower->skips, skip);
}

/* Builds the test that a thread has taken none of the pending exits from `first` on. */
static IrNode *stays(Structurer *structurer, size_t first) {
    IrBuilder *builder = structurer->builder;
    IrNode *has_left = ir_bool(builder, false);
    structurer->tests++;
    for (size_t i = first; i < structurer->pending.count; i++) {
        IrNode *flag = structurer->pending.items[i]->destination->flag;
        if (structurer->tested_at[flag->id] != structurer->tests)
            has_left = ir_binary(builder, IR_OR, has_left, ir_get(builder, flag));
        structurer->tested_at[flag->id] = structurer->tests;
    }
    return ir_unary(builder, IR_NOT, has_left);
}

/* Opens a branch, if one is needed, that only the threads which have not left will take. */
static Flow test_flags(Structurer *structurer, Flow flow) {
    if (flow.untested == structurer->pending.count)
        return flow;
    IrBuilder *builder = structurer->builder;
    builder->span = structurer->pending.items[flow.untested]->span;
    ir_enter(builder, flow.block);
    IrNode *branch = ir_emit(builder, IR_IF, IR_VOID, stays(structurer, flow.untested), NULL, NULL);
    note_skip(structurer, branch, flow.untested, structurer->pending.count);
    return flow_in(structurer, &branch->body, flow.depth + 1);
}

static Flow structure_scope(Structurer *structurer, const IrNode *scope, Flow start) {
    Flow end = structure_statements(structurer, scope->body, start);
    size_t kept = start.untested;
    for (size_t i = kept; i < structurer->pending.count; i++)
        if (structurer->pending.items[i]->destination->scope != scope)
            structurer->pending.items[kept++] = structurer->pending.items[i];
    if (kept == structurer->pending.count)
        return end;
    structurer->pending.count = kept;
    return start;
}

/* A guard such as `if i >= n then return ()` becomes the very branch that `if i < n then ...` is. */
static void swap_arms(Structurer *structurer, IrNode *branch, IrBlock *holder) {
    ir_enter(structurer->builder, holder);
    structurer->builder->span = branch->span;
    branch->args[0] = ir_unary(structurer->builder, IR_NOT, branch->args[0]);
    IrBlock then = branch->body;
    branch->body = branch->other;
    branch->other = then;
}

static Flow structure_if(Structurer *structurer, IrNode *branch, Flow start) {
    Flow then = structure_block(structurer, &branch->body, start.depth + 1);
    size_t after_then = structurer->pending.count;
    Flow otherwise = structure_block(structurer, &branch->other, start.depth + 1);
    Flow end = start;
    if (!then.block && otherwise.block) {
        swap_arms(structurer, branch, start.block);
        note_skip(structurer, branch, start.untested, after_then);
        end = otherwise;
        end.block = otherwise.block == &branch->other ? &branch->body : otherwise.block;
    } else if (!otherwise.block) {
        note_skip(structurer, branch, after_then, structurer->pending.count);
        end = then;
        end.untested = then.untested == after_then ? structurer->pending.count : then.untested;
    }
    append(structurer, start.block, branch);
    return end;
}

static bool only_computes(const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++)
        if (block->items[i]->op != IR_GET && ir_op_class(block->items[i]->op) != IR_PURE)
            return false;
    return true;
}

/* A thread that has left must not run a head that does more than compute, so such a head moves into the body:
 *
 *     while not flags and not done { head; if condition { body } else { set done } } */
static void move_head_into_body(Structurer *structurer, IrNode *loop, Flow start, Flow head_end, size_t after_head) {
    IrBuilder *builder = structurer->builder;
    ir_enter(builder, start.block);
    IrNode *done = ir_local(builder, NULL, ir_bool(builder, false));
    IrBlock body = loop->body;
    if (head_end.block) {
        size_t count = structurer->pending.count;
        structurer->pending.count = after_head;
        ir_enter(builder, test_flags(structurer, head_end).block);
        structurer->pending.count = count;
        builder->span = loop->span;
        IrNode *branch = ir_emit(builder, IR_IF, IR_VOID, loop->args[0], NULL, NULL);
        branch->body = body;
        ir_enter(builder, &branch->other);
        ir_set(builder, done, ir_bool(builder, true));
    }
    loop->body = loop->other;
    loop->other = (IrBlock){0};
    ir_enter(builder, &loop->other);
    loop->args[0] = ir_unary(builder, IR_NOT, ir_get(builder, done));
}

static Flow structure_while(Structurer *structurer, IrNode *loop, Flow start) {
    IrBuilder *builder = structurer->builder;
    Flow head_end = structure_block(structurer, &loop->other, start.depth + 1);
    size_t after_head = structurer->pending.count;
    structure_block(structurer, &loop->body, head_end.depth + 1);
    if (structurer->pending.count > start.untested) {
        builder->span = loop->span;
        if (!only_computes(&loop->other))
            move_head_into_body(structurer, loop, start, head_end, after_head);
        ir_enter(builder, &loop->other);
        loop->args[0] = ir_binary(builder, IR_AND, stays(structurer, start.untested), loop->args[0]);
        note_skip(structurer, loop, start.untested, structurer->pending.count);
    }
    append(structurer, start.block, loop);
    return start;
}

/* A short loop stays a for loop, which can be unrolled, and its iterations after an exit are empty. */
static void guard_iterations(Structurer *structurer, IrNode *loop, Flow start) {
    IrBlock body = loop->body;
    loop->body = (IrBlock){0};
    *test_flags(structurer, (Flow){&loop->body, start.untested, start.depth}).block = body;
    append(structurer, start.block, loop);
}

/* The body knows the counter by the for loop's own node, so that becomes an operation at the start of the body. */
static void become_counter(Structurer *structurer, IrNode *loop, IrOp op, IrNode *a, IrNode *b) {
    *loop =
        (IrNode){.op = op, .type = loop->type, .id = loop->id, .args = {a, b}, .name = loop->name, .span = loop->span};
    append(structurer, structurer->builder->block, loop);
}

/* The counter must not wrap where the last value is its type's limit. Starting one step before a constant, and stepping
 * first, sees to that for nothing; any other loop also notes when it has had its last value. */
static void count_in_while(Structurer *structurer, IrNode *loop, Flow start) {
    IrBuilder *builder = structurer->builder;
    IrNode *first = loop->args[0], *last = loop->args[1];
    IrBlock body = loop->body;
    bool rises = loop->step > 0;
    int64_t limit = rises ? ir_type_least(loop->type) : ir_type_greatest(loop->type);
    bool steps_first = first->op == IR_CONST && ir_bits_int(first->type, first->bits) != limit;

    ir_enter(builder, start.block);
    IrNode *step = ir_int(builder, loop->type, loop->step);
    IrNode *counter = ir_local(builder, loop->name, steps_first ? ir_binary(builder, IR_SUB, first, step) : first);
    IrNode *has_more = steps_first ? NULL : ir_local(builder, NULL, ir_bool(builder, true));
    IrNode *repeat = ir_emit(builder, IR_WHILE, IR_VOID, NULL, NULL, NULL);
    note_skip(structurer, repeat, start.untested, structurer->pending.count);

    ir_enter(builder, &repeat->other);
    IrNode *goes_on = stays(structurer, start.untested), *count = ir_get(builder, counter);
    if (has_more)
        goes_on = ir_binary(builder, IR_AND, goes_on, ir_get(builder, has_more));
    IrNode *is_within = ir_binary(builder, steps_first ? IR_LT : IR_LE, rises ? count : last, rises ? last : count);
    repeat->args[0] = ir_binary(builder, IR_AND, goes_on, is_within);

    ir_enter(builder, &repeat->body);
    if (steps_first) {
        become_counter(structurer, loop, IR_ADD, count, step);
        ir_set(builder, counter, loop);
    } else {
        become_counter(structurer, loop, IR_GET, counter, NULL);
        ir_set(builder, has_more, ir_binary(builder, IR_NE, loop, last));
        ir_set(builder, counter, ir_binary(builder, IR_ADD, loop, step));
    }
    for (size_t i = 0; i < body.count; i++)
        append(structurer, &repeat->body, body.items[i]);
}

static Flow structure_for(Structurer *structurer, IrNode *loop, Flow start) {
    structure_block(structurer, &loop->body, start.depth + 2);
    int64_t trips = ir_count_between(loop->args[0], loop->args[1], loop->step);
    structurer->builder->span = loop->span;
    if (structurer->pending.count == start.untested)
        append(structurer, start.block, loop);
    else if (structurer->lower->request->is_plain || (trips >= 0 && (trips <= MAX_GUARDED_TRIPS || loop->unroll)))
        guard_iterations(structurer, loop, start);
    else
        count_in_while(structurer, loop, start);
    return start;
}

/* No thread that has taken an exit gets to `flow`. */
static Flow structure_statement(Structurer *structurer, IrNode *node, Flow flow) {
    switch (node->op) {
    case IR_IF:
        if (node->args[0]->op == IR_CONST && node->args[0]->bits)
            return structure_scope(structurer, node, flow);
        return structure_if(structurer, node, flow);
    case IR_WHILE: return structure_while(structurer, node, flow);
    case IR_FOR: return structure_for(structurer, node, flow);
    default: break;
    }
    append(structurer, flow.block, node);
    if (structurer->exit_of[node->id]) {
        LIST_PUSH(&structurer->lower->scratch, &structurer->pending, structurer->exit_of[node->id]);
        flow.block = NULL;
    }
    return flow;
}

static Flow structure_statements(Structurer *structurer, IrBlock statements, Flow flow) {
    for (size_t i = 0; i < statements.count && flow.block; i++) {
        if (flow.depth > KERNEL_MAX_NESTING) {
            if (lower_fail(structurer->lower, statements.items[i]->span, KERNEL_TOO_DEEP, KERNEL_MAX_NESTING))
                diag_note(structurer->lower->diag, "the code after each exit is one level deeper");
            break;
        }
        flow = structure_statement(structurer, statements.items[i], test_flags(structurer, flow));
    }
    return flow;
}

void structure_exits(Lower *lower) {
    IrKernel *kernel = lower->lowered->ir;
    Structurer structurer = {.lower = lower,
                             .builder = &lower->builder,
                             .exit_of = ARENA_ARRAY(&lower->scratch, const Exit *, kernel->node_count),
                             .tested_at = ARENA_ARRAY(&lower->scratch, unsigned, kernel->node_count)};
    for (size_t i = 0; i < lower->exits.count; i++)
        structurer.exit_of[lower->exits.items[i].set->id] = &lower->exits.items[i];
    structure_block(&structurer, &kernel->body, 0);
}
