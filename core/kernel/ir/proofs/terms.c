/* Terms, their ranges, and what a condition says about them. Every recursion here is bounded by `depth`. */
#include "core/kernel/ir/proofs/terms.h"

/* How many operations a range or an inference looks through, and how many parts of a condition are nested. */
enum { RANGE_DEPTH = 5, CONDITION_DEPTH = 12 };

static Range range_at(Terms *terms, Term *term, int depth);
static bool assume(Terms *terms, Term *condition, bool value, int depth);

Terms terms_create(Arena *arena, size_t expected_count) {
    size_t count = expected_count | 1;
    return (Terms){.arena = arena, .buckets = ARENA_ARRAY(arena, Term *, count), .bucket_count = count};
}

Checkpoint terms_checkpoint(const Terms *terms) {
    return (Checkpoint){terms->narrowings.count, terms->orders.count};
}

void terms_restore(Terms *terms, Checkpoint checkpoint) {
    while (terms->narrowings.count > checkpoint.narrowings) {
        Narrowing narrowing = terms->narrowings.items[--terms->narrowings.count];
        narrowing.term->range = narrowing.before;
    }
    terms->orders.count = checkpoint.orders;
}

/* False if nothing is left, and then the term keeps its range. */
static bool narrow(Terms *terms, Term *term, Range range) {
    range = range_intersection(range, term->range);
    if (range_is_empty(range))
        return false;
    if (!range_includes(range, term->range)) {
        LIST_PUSH(terms->arena, &terms->narrowings, (Narrowing){term, term->range});
        term->range = range;
    }
    return true;
}

Term *term_of_unknown(Terms *terms, IrType type, Range range) {
    Term *term = ARENA_NEW(terms->arena, Term);
    *term = (Term){.op = IR_CONST, .type = type, .range = range};
    return term;
}

static Term *intern(Terms *terms, Term wanted) {
    uint64_t hash = wanted.op + (uint64_t)wanted.range.low;
    for (int i = 0; i < 3; i++)
        hash = (hash + (uintptr_t)wanted.args[i]) * 0x9e3779b97f4a7c15;
    Term **bucket = &terms->buckets[(hash >> 32) % terms->bucket_count];
    for (Term *term = *bucket; term; term = term->next)
        if (term->op == wanted.op && term->type == wanted.type && term->args[0] == wanted.args[0] &&
            term->args[1] == wanted.args[1] && term->args[2] == wanted.args[2] &&
            (wanted.args[0] || term->range.low == wanted.range.low))
            return term;
    wanted.next = *bucket;
    return *bucket = arena_copy(terms->arena, &wanted, sizeof wanted);
}

Term *term_of_constant(Terms *terms, IrType type, int64_t value) {
    return intern(terms, (Term){.op = IR_CONST, .type = type, .range = range_point(value)});
}

Term *term_apply(Terms *terms, IrOp op, IrType type, Term *a, Term *b, Term *c) {
    bool swaps = (op == IR_ADD || op == IR_MUL) && (uintptr_t)b < (uintptr_t)a;
    Term *term = intern(
        terms, (Term){.op = op, .type = type, .args = {swaps ? b : a, swaps ? a : b, c}, .range = range_of_type(type)});
    narrow(terms, term, range_at(terms, term, op == IR_SELECT && type != IR_BOOL ? 3 : 1));
    return term;
}

/* An empty range for an arm that is never chosen. */
static Range range_of_arm(Terms *terms, Term *select, bool value, int depth) {
    Checkpoint checkpoint = terms_checkpoint(terms);
    Range range = {INT64_MAX, INT64_MIN};
    if (assume(terms, select->args[0], value, depth))
        range = range_at(terms, select->args[value ? 1 : 2], depth);
    terms_restore(terms, checkpoint);
    return range;
}

static Range bound_difference(const Terms *terms, const Term *term, Range range) {
    for (size_t i = 0; i < terms->orders.count; i++) {
        const Order *order = &terms->orders.items[i];
        if (order->greater == term->args[0] && order->lesser == term->args[1])
            range.low = MAX(range.low, order->gap);
    }
    return range;
}

static Range range_of_operation(Terms *terms, Term *term, int depth) {
    if (term->op == IR_SELECT)
        return range_union(range_of_arm(terms, term, true, depth), range_of_arm(terms, term, false, depth));
    Range a = range_at(terms, term->args[0], depth), b = term->args[1] ? range_at(terms, term->args[1], depth) : a;
    Range range = range_apply(term->op, term->type, a, b);
    bool is_exact_difference = term->op == IR_SUB && !range_may_wrap(IR_SUB, term->type, a, b);
    return is_exact_difference ? bound_difference(terms, term, range) : range;
}

static Range range_at(Terms *terms, Term *term, int depth) {
    terms->steps++;
    if (depth <= 0 || !term->args[0] || term->range.low == term->range.high)
        return term->range;
    Range range = range_intersection(range_of_operation(terms, term, depth - 1), term->range);
    return range_is_empty(range) ? term->range : range;
}

Range term_range(Terms *terms, Term *term) {
    return range_at(terms, term, RANGE_DEPTH);
}

/* A bound on a sum or difference that does not wrap is also one on its operands. */
static bool narrow_through(Terms *terms, Term *term, Range range, int depth) {
    if (!narrow(terms, term, range))
        return false;
    if (depth <= 0 || (term->op != IR_ADD && term->op != IR_SUB))
        return true;
    Range whole = term->range, a = term->args[0]->range, b = term->args[1]->range;
    if (range_may_wrap(term->op, term->type, a, b))
        return true;
    bool is_sum = term->op == IR_ADD;
    Range first = range_apply(is_sum ? IR_SUB : IR_ADD, term->type, whole, b);
    Range second = range_apply(IR_SUB, term->type, is_sum ? whole : a, is_sum ? a : whole);
    return narrow_through(terms, term->args[0], first, depth - 1) &&
           narrow_through(terms, term->args[1], second, depth - 1);
}

static bool assume_order(Terms *terms, Term *lesser, Term *greater, int gap, int depth) {
    depth = MIN(depth, RANGE_DEPTH);
    Range a = range_at(terms, lesser, depth), b = range_at(terms, greater, depth);
    if (gap ? a.low >= b.high : a.low > b.high)
        return false;
    LIST_PUSH(terms->arena, &terms->orders, (Order){lesser, greater, gap});
    return narrow_through(terms, lesser, (Range){a.low, MIN(a.high, b.high - gap)}, depth) &&
           narrow_through(terms, greater, (Range){MAX(b.low, a.low + gap), b.high}, depth);
}

bool terms_assume_order(Terms *terms, Term *lesser, Term *greater, int gap) {
    return assume_order(terms, lesser, greater, gap, RANGE_DEPTH);
}

/* Differing from a constant at one end of a range moves that end. */
static bool assume_different(Terms *terms, Term *term, Term *other, int depth) {
    if (range_is(other->range, term->range.low))
        return assume_order(terms, other, term, 1, depth);
    return !range_is(other->range, term->range.high) || assume_order(terms, term, other, 1, depth);
}

static bool assume_comparison(Terms *terms, IrOp op, Term *a, Term *b, bool value, int depth) {
    if (op == IR_LT || op == IR_LE)
        return assume_order(terms, value ? a : b, value ? b : a, (op == IR_LT) == value, depth);
    if (op == IR_BELOW)
        return !value || b->range.low < 0 ||
               (narrow(terms, a, (Range){0, INT32_MAX}) && assume_order(terms, a, b, 1, depth));
    if ((op == IR_EQ) == value)
        return assume_order(terms, a, b, 0, depth) && assume_order(terms, b, a, 0, depth);
    return assume_different(terms, a, b, depth) && assume_different(terms, b, a, depth);
}

/* If one arm cannot give the value, the other was chosen and gave it: this is how && and || look after a branch. */
static bool assume_selected(Terms *terms, Term *select, bool value, int depth) {
    bool may_be_first = range_has(select->args[1]->range, value);
    if (may_be_first && range_has(select->args[2]->range, value))
        return true;
    return assume(terms, select->args[0], may_be_first, depth) &&
           assume(terms, select->args[may_be_first ? 1 : 2], value, depth);
}

static bool assume(Terms *terms, Term *condition, bool value, int depth) {
    terms->steps++;
    if (!narrow(terms, condition, range_point(value)))
        return false;
    if (depth <= 0)
        return true;
    Term *a = condition->args[0], *b = condition->args[1];
    switch (condition->op) {
    case IR_NOT: return assume(terms, a, !value, depth - 1);
    case IR_AND:
    case IR_OR:
        return value != (condition->op == IR_AND) ||
               (assume(terms, a, value, depth - 1) && assume(terms, b, value, depth - 1));
    case IR_SELECT: return assume_selected(terms, condition, value, depth - 1);
    default: return !ir_op_compares(condition->op) || assume_comparison(terms, condition->op, a, b, value, depth - 1);
    }
}

bool terms_assume(Terms *terms, Term *condition, bool value) {
    return assume(terms, condition, value, CONDITION_DEPTH);
}
