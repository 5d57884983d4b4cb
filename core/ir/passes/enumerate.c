/* Proof by enumeration. An index into a shared array is often a function of the thread's id and of counters that
 * constants control, and too tangled for intervals:
 *
 *     while stride > 0 { i = 2 * t - (t land (stride - 1)); check i + stride < 1024; ...; stride = stride / 2 }
 *
 * A block has at most 1024 threads, so the kernel is simply run for all of them, on the integers that are known. A
 * check that was known to hold whenever it was reached is dropped.
 *
 * Scalars, block ids and memory are unknown. So is a variable after a branch on an unknown condition has assigned it,
 * or after any loop has, since a stopped loop ends early. */
#include "core/ir/eval.h"
#include "core/ir/passes/pass.h"
#include "core/ir/tuning.h"

#include <string.h>

enum { MAX_THREADS = 1024 };

/* Which threads run a block, by rank. */
typedef const bool *Mask;

typedef struct Value {
    bool is_known;   /* in every thread that has just computed it */
    IrBits *by_rank; /* of an IR_LOCAL, its current value */
    Mask scope;      /* of an IR_LOCAL: the threads that declared it */
} Value;

typedef struct Enumerator {
    Arena arena;
    const IrKernel *kernel;
    int threads;
    Value *values; /* by node id */
    bool *may_fail;
    int64_t steps_left; /* once it is negative, nothing more is known */
} Enumerator;

static void run_block(Enumerator *enumerator, const IrBlock *block, Mask mask);

static Value *value_of(const Enumerator *enumerator, const IrNode *node) {
    return &enumerator->values[node->id];
}

/* Where to put the node's value, or NULL if the budget is spent. */
static IrBits *begin_value(Enumerator *enumerator, const IrNode *node) {
    Value *value = value_of(enumerator, node);
    enumerator->steps_left -= enumerator->threads;
    value->is_known = enumerator->steps_left >= 0;
    if (value->is_known && !value->by_rank)
        value->by_rank = ARENA_ARRAY(&enumerator->arena, IrBits, enumerator->threads);
    return value->is_known ? value->by_rank : NULL;
}

static IrBits evaluate(const Enumerator *enumerator, const IrNode *node, int count, int rank) {
    IrBits operands[3] = {0};
    for (int i = 0; i < count; i++)
        operands[i] = value_of(enumerator, node->args[i])->by_rank[rank];
    const int32_t *block = enumerator->kernel->block;
    switch (node->op) {
    case IR_CONST: return node->bits;
    case IR_THREAD_ID:
        return (int[]){rank, rank / block[0], rank / block[0] / block[1]}[node->index] % block[node->index];
    case IR_LOCAL:
    case IR_GET: return operands[0];
    default: return ir_eval(node->op, node->type, node->args[0]->type, operands[0], operands[1], operands[2]);
    }
}

static void compute(Enumerator *enumerator, const IrNode *node) {
    int count = ir_operand_count(node);
    value_of(enumerator, node)->is_known = false;
    for (int i = 0; i < count; i++)
        if (!value_of(enumerator, node->args[i])->is_known)
            return;
    IrBits *results = begin_value(enumerator, node);
    for (int rank = 0; results && rank < enumerator->threads; rank++)
        results[rank] = evaluate(enumerator, node, count, rank);
}

/* The threads outside the mask keep what they had, so that must be known too. */
static void assign(Enumerator *enumerator, const IrNode *local, const Value *value, Mask mask) {
    Value *variable = value_of(enumerator, local);
    variable->is_known = value->is_known && (variable->is_known || variable->scope == mask);
    IrBits *results = variable->is_known ? begin_value(enumerator, local) : NULL;
    for (int rank = 0; results && rank < enumerator->threads; rank++)
        if (mask[rank])
            results[rank] = value->by_rank[rank];
}

static void forget_assignment(void *context, IrNode *node) {
    Enumerator *enumerator = context;
    enumerator->steps_left--;
    if (node->op == IR_SET)
        value_of(enumerator, node->args[0])->is_known = false;
}

static void forget_assignments(Enumerator *enumerator, const IrNode *control) {
    ir_walk(&control->body, forget_assignment, enumerator);
    ir_walk(&control->other, forget_assignment, enumerator);
}

/* The threads of the mask in which the known condition has that value; NULL if there are none. */
static Mask narrow(Enumerator *enumerator, Mask mask, const IrBits *condition, bool value) {
    bool narrowed[MAX_THREADS], is_empty = true;
    enumerator->steps_left -= enumerator->threads;
    for (int rank = 0; rank < enumerator->threads; rank++) {
        narrowed[rank] = mask[rank] && condition[rank] == value;
        is_empty &= !narrowed[rank];
    }
    if (is_empty)
        return NULL;
    if (memcmp(narrowed, mask, enumerator->threads) == 0)
        return mask;
    return arena_copy(&enumerator->arena, narrowed, enumerator->threads);
}

static void run_if(Enumerator *enumerator, const IrNode *node, Mask mask) {
    const Value *condition = value_of(enumerator, node->args[0]);
    if (condition->is_known) {
        run_block(enumerator, &node->body, narrow(enumerator, mask, condition->by_rank, true));
        run_block(enumerator, &node->other, narrow(enumerator, mask, condition->by_rank, false));
        return;
    }
    run_block(enumerator, &node->body, mask);
    forget_assignments(enumerator, node);
    run_block(enumerator, &node->other, mask);
    forget_assignments(enumerator, node);
}

/* These two run iterations for as long as it is known who takes part. They give the threads that may have more. */
static Mask iterate_while(Enumerator *enumerator, const IrNode *loop, Mask mask) {
    const Value *condition = value_of(enumerator, loop->args[0]);
    for (int trips = 0; mask && trips < MAX_ENUMERATED_TRIPS && enumerator->steps_left >= 0; trips++) {
        run_block(enumerator, &loop->other, mask);
        if (!condition->is_known)
            break;
        mask = narrow(enumerator, mask, condition->by_rank, true);
        run_block(enumerator, &loop->body, mask);
    }
    return mask;
}

static Mask iterate_for(Enumerator *enumerator, const IrNode *loop, Mask mask) {
    const Value *first = value_of(enumerator, loop->args[0]), *last = value_of(enumerator, loop->args[1]);
    if (!first->is_known || !last->is_known || loop->type != IR_INT32 || loop->trip_count > MAX_ENUMERATED_TRIPS)
        return mask;
    IrBits *goes_on = ARENA_ARRAY(&enumerator->arena, IrBits, enumerator->threads);
    for (int64_t trips = 0; mask && trips <= MAX_ENUMERATED_TRIPS; trips++) {
        IrBits *counters = begin_value(enumerator, loop);
        if (!counters)
            break;
        for (int rank = 0; rank < enumerator->threads; rank++) {
            int64_t counter = ir_bits_int(IR_INT32, first->by_rank[rank]) + trips * loop->step;
            goes_on[rank] = (ir_bits_int(IR_INT32, last->by_rank[rank]) - counter) * loop->step >= 0;
            counters[rank] = ir_int_bits(IR_INT32, counter);
        }
        mask = narrow(enumerator, mask, goes_on, true);
        run_block(enumerator, &loop->body, mask);
    }
    return mask;
}

/* Only a shared or private array has a constant length. */
static void find_array_check(void *found, IrNode *node) {
    *(bool *)found |= node->op == IR_CHECK && node->args[0]->op == IR_BELOW && node->args[0]->args[1]->op == IR_CONST;
}

static bool checks_an_array(const IrBlock *block) {
    bool found = false;
    ir_walk(block, find_array_check, &found);
    return found;
}

/* One run with nothing known of the loop's variables stands for all the iterations that are left. */
static void run_loop(Enumerator *enumerator, const IrNode *loop, Mask mask) {
    if (checks_an_array(&loop->body))
        mask = loop->op == IR_FOR ? iterate_for(enumerator, loop, mask) : iterate_while(enumerator, loop, mask);
    value_of(enumerator, loop)->is_known = false;
    forget_assignments(enumerator, loop);
    run_block(enumerator, &loop->other, mask);
    run_block(enumerator, &loop->body, mask);
    forget_assignments(enumerator, loop);
}

static void run_node(Enumerator *enumerator, const IrNode *node, Mask mask) {
    enumerator->steps_left--;
    if (node->op == IR_CHECK) {
        const Value *holds = value_of(enumerator, node->args[0]);
        enumerator->may_fail[node->id] |= !holds->is_known || narrow(enumerator, mask, holds->by_rank, false);
    } else if (node->op == IR_IF) {
        run_if(enumerator, node, mask);
    } else if (ir_op_is_loop(node->op)) {
        run_loop(enumerator, node, mask);
    } else if (node->op == IR_SET) {
        assign(enumerator, node->args[0], value_of(enumerator, node->args[1]), mask);
    } else if (ir_op_class(node->op) == IR_PURE || node->op == IR_THREAD_ID || node->op == IR_LOCAL ||
               node->op == IR_GET) {
        value_of(enumerator, node)->scope = mask;
        if (!ir_type_is_float(node->type) && node->op != IR_CALL)
            compute(enumerator, node);
    }
}

static void run_block(Enumerator *enumerator, const IrBlock *block, Mask mask) {
    for (size_t i = 0; mask && i < block->count; i++)
        run_node(enumerator, block->items[i], mask);
}

bool enumeration_may_help(const IrKernel *kernel, const IrTarget *target) {
    (void)target;
    return kernel->has_checks && ir_block_threads(kernel) <= MAX_THREADS && checks_an_array(&kernel->body);
}

typedef struct Verdict {
    const bool *may_fail;
    bool *proved;
} Verdict;

/* An assignment keeps the proof that the launch gave it. */
static void mark_proved(void *context, IrNode *node) {
    Verdict *verdict = context;
    verdict->proved[node->id] =
        node->op == IR_CHECK ? !verdict->may_fail[node->id] : node->op == IR_SET && node->is_safe;
}

IrKernel *pass_enumerate(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    Enumerator enumerator = {.kernel = kernel,
                             .threads = ir_block_threads(kernel),
                             .may_fail = ARENA_ARRAY(arena, bool, kernel->node_count),
                             .steps_left = ENUMERATION_BUDGET};
    enumerator.values = ARENA_ARRAY(&enumerator.arena, Value, kernel->node_count);
    bool *everyone = memset(ARENA_ARRAY(&enumerator.arena, bool, enumerator.threads), true, enumerator.threads);
    run_block(&enumerator, &kernel->body, everyone);
    arena_release(&enumerator.arena);
    Verdict verdict = {enumerator.may_fail, ARENA_ARRAY(arena, bool, kernel->node_count)};
    ir_walk(&kernel->body, mark_proved, &verdict);
    IrVariant variant = {.vectors_are_distinct = kernel->vectors_are_distinct, .proved = verdict.proved};
    return apply_proofs(arena, kernel, target, &variant);
}
