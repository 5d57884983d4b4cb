/* Invariants, induction variables and cursors. Nodes are numbered in order, so a loop's contents are a range of ids. */
#include "core/ir/analysis/loops.h"

#include "core/ir/eval.h"

/* How many nodes are looked at to show that one is invariant, and how many conjuncts of a condition are tried. */
enum { MAX_INVARIANT_NODES = 32, MAX_CONJUNCT_DEPTH = 8 };
/* How deep the new value of a cursor is looked into, and how far an iteration may move it. */
enum { MAX_CURSOR_DEPTH = 6, MAX_CURSOR_REACH = 1 << 16 };

static bool is_invariant(const IrKernel *kernel, const IrNode *node, const IrNode *loop, int *nodes_left) {
    if (!node || node->id < loop->id || ir_op_class(node->op) == IR_INPUT)
        return true;
    if (--*nodes_left < 0)
        return false;
    if (node->op == IR_GET)
        return node->args[0]->id < loop->id && ir_count_assignments(loop, node->args[0]) == 0;
    if (ir_op_class(node->op) != IR_PURE && !(node->op == IR_LOAD && ir_is_read_only(kernel, node->memory)))
        return false;
    for (int i = 0; i < ir_operand_count(node); i++)
        if (!is_invariant(kernel, node->args[i], loop, nodes_left))
            return false;
    return is_invariant(kernel, node->guard, loop, nodes_left);
}

bool ir_is_invariant(const IrKernel *kernel, const IrNode *node, const IrNode *loop) {
    int nodes_left = MAX_INVARIANT_NODES;
    return is_invariant(kernel, node, loop, &nodes_left);
}

bool ir_is_computed_before(const IrNode *node, const IrNode *loop) {
    if (node->id < loop->id || node->op == IR_GET)
        return true;
    for (int i = 0; i < ir_operand_count(node); i++)
        if (!ir_is_computed_before(node->args[i], loop))
            return false;
    return ir_op_class(node->op) <= IR_INPUT;
}

static bool reads_within(const IrNode *node, const IrNode *variable, const IrNode *loop) {
    return node->op == IR_GET && node->args[0] == variable && node->id > loop->id;
}

/* Whether the statement is `variable := !variable + step`, in any order, or the same with a difference. */
static bool match_update(const IrKernel *kernel, const IrNode *update, const IrNode *loop, IrInduction *induction) {
    if (update->op != IR_SET)
        return false;
    const IrNode *variable = update->args[0], *sum = update->args[1];
    if (variable->id > loop->id || !ir_type_is_integer(variable->type) || (sum->op != IR_ADD && sum->op != IR_SUB))
        return false;
    int read = sum->op == IR_ADD && reads_within(sum->args[1], variable, loop);
    const IrNode *step = sum->args[1 - read];
    if (!reads_within(sum->args[read], variable, loop) || !ir_is_invariant(kernel, step, loop) ||
        ir_count_assignments(loop, variable) != 1)
        return false;
    *induction = (IrInduction){.variable = variable, .update = update, .step = step, .subtracts = sum->op == IR_SUB};
    return true;
}

static bool match_test(const IrKernel *kernel, const IrNode *test, const IrNode *loop, IrInduction *induction,
                       int depth) {
    if (test->op == IR_AND)
        return depth < MAX_CONJUNCT_DEPTH && (match_test(kernel, test->args[0], loop, induction, depth + 1) ||
                                              match_test(kernel, test->args[1], loop, induction, depth + 1));
    bool is_negated = test->op == IR_NOT;
    const IrNode *comparison = is_negated ? test->args[0] : test;
    if (comparison->op != IR_LT && comparison->op != IR_LE)
        return false;
    bool is_on_left = reads_within(comparison->args[0], induction->variable, loop);
    const IrNode *limit = comparison->args[is_on_left];
    if (!reads_within(comparison->args[!is_on_left], induction->variable, loop) ||
        !ir_is_invariant(kernel, limit, loop))
        return false;
    induction->test = test;
    induction->limit = limit;
    induction->rises = is_on_left != is_negated;
    induction->is_inclusive = (comparison->op == IR_LE) != is_negated;
    return true;
}

bool ir_find_induction(const IrKernel *kernel, const IrNode *loop, IrInduction *induction) {
    bool is_found = false;
    for (size_t i = 0; loop->op == IR_WHILE && i < loop->body.count; i++) {
        IrInduction candidate;
        if (!match_update(kernel, loop->body.items[i], loop, &candidate))
            continue;
        bool has_test = match_test(kernel, loop->args[0], loop, &candidate, 0);
        if (has_test || !is_found)
            *induction = candidate;
        is_found = true;
        if (has_test)
            break;
    }
    return is_found;
}

/* How far past a value that the variable has had in this iteration the node can be, or more than MAX_CURSOR_REACH. */
static int64_t advance_of(const IrNode *node, const IrCursor *cursor, const IrNode *loop, int depth) {
    if (reads_within(node, cursor->variable, loop))
        return 0;
    if (depth < MAX_CURSOR_DEPTH && node->op == IR_SELECT) {
        int64_t one = advance_of(node->args[1], cursor, loop, depth + 1);
        int64_t other = advance_of(node->args[2], cursor, loop, depth + 1);
        return MAX(one, other);
    }
    if (depth < MAX_CURSOR_DEPTH && node->op == IR_ADD && node->args[1]->op == IR_CONST) {
        int64_t step = ir_bits_int(IR_INT32, node->args[1]->bits) * (cursor->rises ? 1 : -1);
        if (step >= 0)
            return step + advance_of(node->args[0], cursor, loop, depth + 1);
    }
    return MAX_CURSOR_REACH + 1;
}

typedef struct ReachSearch {
    const IrCursor *cursor;
    const IrNode *loop;
    int64_t reach;
} ReachSearch;

static void add_reach(void *context, IrNode *node) {
    ReachSearch *search = context;
    if (node->op == IR_SET && node->args[0] == search->cursor->variable)
        search->reach += advance_of(node->args[1], search->cursor, search->loop, 0);
}

static void forbid_in_head(void *context, IrNode *node) {
    ReachSearch *search = context;
    if (node->op == IR_SET && node->args[0] == search->cursor->variable)
        search->reach += MAX_CURSOR_REACH + 1;
}

bool ir_find_cursor(const IrKernel *kernel, const IrNode *loop, const IrNode *read, IrCursor *cursor) {
    if (read->op != IR_GET || read->type != IR_INT32 || read->args[0]->id > loop->id)
        return false;
    IrInduction tested = {.variable = read->args[0]};
    if (!match_test(kernel, loop->args[0], loop, &tested, 0))
        return false;
    const IrNode *comparison = tested.test->op == IR_NOT ? tested.test->args[0] : tested.test;
    if (comparison->args[0] != read && comparison->args[1] != read)
        return false;
    *cursor = (IrCursor){tested.variable, tested.limit, tested.rises, tested.is_inclusive, 0};
    ReachSearch search = {.cursor = cursor, .loop = loop};
    ir_walk(&loop->other, forbid_in_head, &search);
    ir_walk(&loop->body, add_reach, &search);
    cursor->reach = (int32_t)MIN(search.reach, (int64_t)MAX_CURSOR_REACH);
    return search.reach <= MAX_CURSOR_REACH;
}

int64_t ir_constant_step(const IrInduction *induction) {
    const IrNode *step = induction->step;
    if (step->op != IR_CONST)
        return 0;
    return ir_bits_int(step->type, induction->subtracts ? ir_int_bits(step->type, -step->bits) : step->bits);
}
