/* The loop is run in the abstract, with the counter's distance kept apart for the paths on which a flag has been set
 * that will end it, and for the others. */
#include "core/ir/analysis/counters.h"

#include "core/ir/analysis/loops.h"
#include "core/ir/eval.h"

enum { MAX_FLAGS = 4, MAX_CONDITION_DEPTH = 8, MAX_STEP = 1 << 30 };

/* A variable that must be equal to a constant for the loop to go on. */
typedef struct Flag {
    const IrNode *variable;
    IrBits going;
} Flag;

typedef enum Knowledge { UNREACHED, KNOWN, UNKNOWN } Knowledge;

typedef struct Progress {
    Knowledge knowledge;
    IrDistance distance;
} Progress;

typedef struct Paths {
    Progress staying, leaving;
} Paths;

typedef struct Follower {
    Arena *arena;
    const IrKernel *kernel;
    const IrNode *loop, *variable;
    Flag flags[MAX_FLAGS];
    int flag_count;
    IrCounter *counter;
} Follower;

static const Progress unreached = {.knowledge = UNREACHED}, unknown = {.knowledge = UNKNOWN},
                      unmoved = {.knowledge = KNOWN};

static Progress merge(Progress a, Progress b) {
    if (a.knowledge == UNREACHED || b.knowledge == UNREACHED)
        return a.knowledge == UNREACHED ? b : a;
    bool agree = a.distance.constant == b.distance.constant && a.distance.term == b.distance.term &&
                 a.distance.subtracts == b.distance.subtracts;
    return agree && b.knowledge == KNOWN ? a : unknown;
}

static Progress on_any_path(Paths paths) {
    return merge(paths.staying, paths.leaving);
}

/* The read in `get f`, `not (get f)`, `get f = c` or `get f <> c`, or NULL. The test then says whether f is `*value`,
 * or the opposite if `*is_negated`. */
static const IrNode *match_flag_test(const IrNode *test, IrBits *value, bool *is_negated) {
    *is_negated = false;
    for (; test->op == IR_NOT; test = test->args[0])
        *is_negated = !*is_negated;
    if (test->op == IR_GET) {
        *value = !*is_negated;
        *is_negated = false;
        return test;
    }
    if ((test->op != IR_EQ && test->op != IR_NE) || test->args[0]->op != IR_GET || test->args[1]->op != IR_CONST ||
        ir_type_is_float(test->args[0]->type))
        return NULL;
    *value = test->args[1]->bits;
    *is_negated ^= test->op == IR_NE;
    return test->args[0];
}

static int count_in_block(const IrBlock *block, const IrNode *variable) {
    int count = 0;
    for (size_t i = 0; i < block->count; i++)
        count += ir_count_assignments(block->items[i], variable);
    return count;
}

/* `a && b` with an effect in b is a variable that starts as false, and is assigned only under `if a`. Returns a. */
static const IrNode *first_of_short_circuit(const IrNode *loop, const IrNode *result) {
    if (result->args[0]->op != IR_CONST || result->args[0]->bits != 0 || count_in_block(&loop->other, result) != 1)
        return NULL;
    for (size_t i = 0; i < loop->other.count; i++) {
        const IrNode *node = loop->other.items[i];
        if (node->op == IR_IF && count_in_block(&node->body, result) == 1)
            return node->args[0];
    }
    return NULL;
}

static void find_flags(Follower *follower, const IrNode *test, int depth) {
    const IrNode *loop = follower->loop;
    if (!test || depth == MAX_CONDITION_DEPTH)
        return;
    if (test->op == IR_AND) {
        find_flags(follower, test->args[0], depth + 1);
        find_flags(follower, test->args[1], depth + 1);
        return;
    }
    if (test->op == IR_GET && test->args[0]->id > loop->id) {
        find_flags(follower, first_of_short_circuit(loop, test->args[0]), depth + 1);
        return;
    }
    IrBits going;
    bool is_negated;
    const IrNode *read = match_flag_test(test, &going, &is_negated);
    if (read && !is_negated && read->id > loop->id && read->args[0]->id < loop->id &&
        read->args[0] != follower->variable && count_in_block(&loop->other, read->args[0]) == 0 &&
        follower->flag_count < MAX_FLAGS)
        follower->flags[follower->flag_count++] = (Flag){read->args[0], going};
}

static const Flag *flag_of(const Follower *follower, const IrNode *variable) {
    for (int i = 0; i < follower->flag_count; i++)
        if (follower->flags[i].variable == variable)
            return &follower->flags[i];
    return NULL;
}

/* Whether the read is an earlier statement of the block than that one, and nothing since has assigned its variable. */
static bool is_fresh(const IrNode *read, const IrBlock *block, size_t place) {
    while (place-- > 0 && ir_count_assignments(block->items[place], read->args[0]) == 0)
        if (block->items[place] == read)
            return true;
    return false;
}

/* What is known in one arm of the branch at that place. */
static Paths enter_arm(const Follower *follower, const IrBlock *block, size_t place, bool holds, Paths paths) {
    IrBits value;
    bool is_negated;
    const IrNode *read = match_flag_test(block->items[place]->args[0], &value, &is_negated);
    const Flag *flag = read && is_fresh(read, block, place) ? flag_of(follower, read->args[0]) : NULL;
    if (!flag || (value != flag->going && read->type != IR_BOOL))
        return paths;
    bool is_going = (holds != is_negated) == (value == flag->going);
    if (!is_going)
        return (Paths){unreached, on_any_path(paths)};
    return (Paths){paths.staying, follower->flag_count == 1 ? unreached : paths.leaving};
}

static const IrCounterRead *find_read(const Follower *follower, const IrNode *node) {
    for (size_t i = follower->counter->reads.count; i-- > 0;)
        if (follower->counter->reads.items[i].read == node)
            return &follower->counter->reads.items[i];
    return NULL;
}

/* Where the counter is once it has been given this value. */
static Progress progress_of(const Follower *follower, const IrNode *value) {
    bool is_sum = value->op == IR_ADD || value->op == IR_SUB;
    int side = value->op == IR_ADD && find_read(follower, value->args[1]);
    const IrCounterRead *from = find_read(follower, is_sum ? value->args[side] : value);
    if (!from)
        return unknown;
    IrDistance distance = {.constant = from->offset};
    const IrNode *step = is_sum ? value->args[1 - side] : NULL;
    if (step && step->op == IR_CONST) {
        int64_t amount = ir_bits_int(step->type, step->bits);
        if (amount < -MAX_STEP || amount > MAX_STEP)
            return unknown;
        distance.constant += value->op == IR_SUB ? -amount : amount;
    } else if (step) {
        if (!ir_is_invariant(follower->kernel, step, follower->loop) || !ir_is_computed_before(step, follower->loop))
            return unknown;
        distance.term = step;
        distance.subtracts = value->op == IR_SUB;
    }
    return (Progress){KNOWN, distance};
}

static Paths follow_assignment(const Follower *follower, const IrNode *node, Paths paths) {
    const IrNode *value = node->args[1];
    const Flag *flag = flag_of(follower, node->args[0]);
    if (flag && value->op == IR_CONST && value->bits != flag->going)
        return (Paths){unreached, on_any_path(paths)};
    if (flag)
        return (Paths){on_any_path(paths), unreached};
    if (node->args[0] != follower->variable)
        return paths;
    Progress before = on_any_path(paths), after = progress_of(follower, value);
    const IrCounterRead *from = value->op == IR_ADD ? find_read(follower, value->args[0]) : NULL;
    if (from && before.knowledge == KNOWN && !before.distance.term && before.distance.constant == from->offset)
        LIST_PUSH(follower->arena, &follower->counter->updates, node);
    return (Paths){paths.staying.knowledge == UNREACHED ? unreached : after,
                   paths.leaving.knowledge == UNREACHED ? unreached : after};
}

/* What holds at every point of an inner loop that may assign the counter or a flag, and after it. */
static Paths widen(const Follower *follower, const IrNode *inner, Paths paths) {
    if (ir_count_assignments(inner, follower->variable) > 0)
        return (Paths){unknown, unknown};
    for (int i = 0; i < follower->flag_count; i++)
        if (ir_count_assignments(inner, follower->flags[i].variable) > 0)
            return (Paths){on_any_path(paths), on_any_path(paths)};
    return paths;
}

static Paths follow_block(Follower *follower, const IrBlock *block, Paths paths) {
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        if (node->op == IR_GET && node->args[0] == follower->variable) {
            Progress here = on_any_path(paths);
            if (here.knowledge == KNOWN && !here.distance.term)
                LIST_PUSH(follower->arena, &follower->counter->reads,
                          ((IrCounterRead){.read = node, .offset = here.distance.constant}));
        } else if (node->op == IR_SET) {
            paths = follow_assignment(follower, node, paths);
        } else if (node->op == IR_IF) {
            Paths then = follow_block(follower, &node->body, enter_arm(follower, block, i, true, paths));
            Paths other = follow_block(follower, &node->other, enter_arm(follower, block, i, false, paths));
            paths = (Paths){merge(then.staying, other.staying), merge(then.leaving, other.leaving)};
        } else if (ir_op_is_loop(node->op)) {
            paths = widen(follower, node, paths);
            if (on_any_path(paths).knowledge == KNOWN)
                follow_block(follower, &node->body, follow_block(follower, &node->other, paths));
        }
    }
    return paths;
}

bool ir_find_counter(Arena *arena, const IrKernel *kernel, const IrNode *loop, const IrNode *variable,
                     IrCounter *counter) {
    if (!ir_type_is_integer(variable->type) || variable->id > loop->id || count_in_block(&loop->other, variable) > 0)
        return false;
    *counter = (IrCounter){0};
    Follower follower = {.arena = arena, .kernel = kernel, .loop = loop, .variable = variable, .counter = counter};
    find_flags(&follower, loop->args[0], 0);
    follow_block(&follower, &loop->other, (Paths){unmoved, unreached});
    size_t in_head = counter->reads.count;
    Paths at_end = follow_block(&follower, &loop->body, (Paths){unmoved, unreached});
    if (at_end.staying.knowledge != KNOWN)
        return false;
    counter->step = at_end.staying.distance;
    /* The head runs once more after a path that leaves, which may have taken another step. */
    bool may_lag = on_any_path(at_end).knowledge != KNOWN;
    for (size_t i = 0; i < in_head; i++)
        counter->reads.items[i].is_only_for_body = may_lag;
    if (may_lag)
        follow_block(&follower, &loop->other, (Paths){unmoved, unknown});
    return true;
}
