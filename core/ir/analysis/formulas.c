/* Formulas, their ranges, and what a condition says about them. Every recursion here is bounded by `depth`. */
#include "core/ir/analysis/formulas.h"

/* How many operations a range or an inference looks through, and how many parts of a condition are nested. */
enum { RANGE_DEPTH = 5, CONDITION_DEPTH = 12 };

static Range range_at(Formulas *formulas, Formula *formula, int depth);
static bool assume(Formulas *formulas, Formula *condition, bool value, int depth);

Formulas formulas_create(Arena *arena, size_t expected_count) {
    size_t count = expected_count | 1;
    return (Formulas){.arena = arena, .buckets = ARENA_ARRAY(arena, Formula *, count), .bucket_count = count};
}

Checkpoint formulas_checkpoint(const Formulas *formulas) {
    return (Checkpoint){formulas->narrowings.count, formulas->orders.count};
}

void formulas_restore(Formulas *formulas, Checkpoint checkpoint) {
    while (formulas->narrowings.count > checkpoint.narrowings) {
        Narrowing narrowing = formulas->narrowings.items[--formulas->narrowings.count];
        narrowing.formula->range = narrowing.before;
    }
    formulas->orders.count = checkpoint.orders;
}

/* False if nothing is left, and then the formula keeps its range. */
static bool narrow(Formulas *formulas, Formula *formula, Range range) {
    range = range_intersection(range, formula->range);
    if (range_is_empty(range))
        return false;
    if (!range_includes(range, formula->range)) {
        LIST_PUSH(formulas->arena, &formulas->narrowings, (Narrowing){formula, formula->range});
        formula->range = range;
    }
    return true;
}

Formula *formula_of_unknown(Formulas *formulas, IrType type, Range range) {
    Formula *formula = ARENA_NEW(formulas->arena, Formula);
    *formula = (Formula){.op = IR_CONST, .type = type, .range = range};
    return formula;
}

static Formula *intern(Formulas *formulas, Formula wanted) {
    uint64_t hash = wanted.op + (uint64_t)wanted.range.low;
    for (int i = 0; i < 3; i++)
        hash = (hash + (uintptr_t)wanted.args[i]) * 0x9e3779b97f4a7c15;
    Formula **bucket = &formulas->buckets[(hash >> 32) % formulas->bucket_count];
    for (Formula *formula = *bucket; formula; formula = formula->next)
        if (formula->op == wanted.op && formula->type == wanted.type && formula->args[0] == wanted.args[0] &&
            formula->args[1] == wanted.args[1] && formula->args[2] == wanted.args[2] &&
            (wanted.args[0] || formula->range.low == wanted.range.low))
            return formula;
    wanted.next = *bucket;
    return *bucket = arena_copy(formulas->arena, &wanted, sizeof wanted);
}

Formula *formula_of_constant(Formulas *formulas, IrType type, int64_t value) {
    return intern(formulas, (Formula){.op = IR_CONST, .type = type, .range = range_point(value)});
}

Formula *formula_apply(Formulas *formulas, IrOp op, IrType type, Formula *a, Formula *b, Formula *c) {
    bool swaps = (op == IR_ADD || op == IR_MUL) && (uintptr_t)b < (uintptr_t)a;
    Formula *formula = intern(
        formulas,
        (Formula){.op = op, .type = type, .args = {swaps ? b : a, swaps ? a : b, c}, .range = range_of_type(type)});
    narrow(formulas, formula, range_at(formulas, formula, op == IR_SELECT && type != IR_BOOL ? 3 : 1));
    return formula;
}

/* An empty range for an arm that is never chosen. */
static Range range_of_arm(Formulas *formulas, Formula *select, bool value, int depth) {
    Checkpoint checkpoint = formulas_checkpoint(formulas);
    Range range = {INT64_MAX, INT64_MIN};
    if (assume(formulas, select->args[0], value, depth))
        range = range_at(formulas, select->args[value ? 1 : 2], depth);
    formulas_restore(formulas, checkpoint);
    return range;
}

static Range bound_difference(const Formulas *formulas, const Formula *formula, Range range) {
    for (size_t i = 0; i < formulas->orders.count; i++) {
        const Order *order = &formulas->orders.items[i];
        if (order->greater == formula->args[0] && order->lesser == formula->args[1])
            range.low = MAX(range.low, order->gap);
    }
    return range;
}

static Range range_of_operation(Formulas *formulas, Formula *formula, int depth) {
    if (formula->op == IR_SELECT)
        return range_union(range_of_arm(formulas, formula, true, depth), range_of_arm(formulas, formula, false, depth));
    Range a = range_at(formulas, formula->args[0], depth),
          b = formula->args[1] ? range_at(formulas, formula->args[1], depth) : a;
    Range range = range_apply(formula->op, formula->type, a, b);
    bool is_exact_difference = formula->op == IR_SUB && !range_may_wrap(IR_SUB, formula->type, a, b);
    return is_exact_difference ? bound_difference(formulas, formula, range) : range;
}

static Range range_at(Formulas *formulas, Formula *formula, int depth) {
    formulas->steps++;
    if (depth <= 0 || !formula->args[0] || formula->range.low == formula->range.high)
        return formula->range;
    Range range = range_intersection(range_of_operation(formulas, formula, depth - 1), formula->range);
    return range_is_empty(range) ? formula->range : range;
}

Range formula_range(Formulas *formulas, Formula *formula) {
    return range_at(formulas, formula, RANGE_DEPTH);
}

static bool narrow_through(Formulas *formulas, Formula *formula, Range range, int depth);

static int64_t divide_down(int64_t dividend, int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0);
}

/* A multiple of a constant ends at multiples of it: if 8 i < n, and 8 divides n, then 8 i + 7 < n too. */
static bool narrow_multiple(Formulas *formulas, Formula *product, int depth) {
    int scaled = product->op == IR_MUL && range_is(product->args[0]->range, product->args[0]->range.low);
    Range by = product->args[!scaled]->range;
    if (product->type != IR_INT32 || by.low != by.high || by.low < 1 || (product->op == IR_SHL && by.low > 30))
        return true;
    int64_t factor = product->op == IR_SHL ? INT64_C(1) << by.low : by.low;
    if (range_may_wrap(IR_MUL, IR_INT32, product->args[scaled]->range, range_point(factor)))
        return true;
    Range times = {-divide_down(-product->range.low, factor), divide_down(product->range.high, factor)};
    return narrow(formulas, product, (Range){times.low * factor, times.high * factor}) &&
           narrow_through(formulas, product->args[scaled], times, depth - 1);
}

/* A bound on a sum, difference or multiple that does not wrap is also one on its operands. */
static bool narrow_through(Formulas *formulas, Formula *formula, Range range, int depth) {
    if (!narrow(formulas, formula, range))
        return false;
    if (depth > 0 && (formula->op == IR_MUL || formula->op == IR_SHL))
        return narrow_multiple(formulas, formula, depth);
    if (depth <= 0 || (formula->op != IR_ADD && formula->op != IR_SUB))
        return true;
    Range whole = formula->range, a = formula->args[0]->range, b = formula->args[1]->range;
    if (range_may_wrap(formula->op, formula->type, a, b))
        return true;
    bool is_sum = formula->op == IR_ADD;
    Range first = range_apply(is_sum ? IR_SUB : IR_ADD, formula->type, whole, b);
    Range second = range_apply(IR_SUB, formula->type, is_sum ? whole : a, is_sum ? a : whole);
    return narrow_through(formulas, formula->args[0], first, depth - 1) &&
           narrow_through(formulas, formula->args[1], second, depth - 1);
}

/* What is below a minimum is below both its operands, and likewise above a maximum. */
static void record_order(Formulas *formulas, Formula *lesser, Formula *greater, int gap, int depth) {
    LIST_PUSH(formulas->arena, &formulas->orders, (Order){lesser, greater, gap});
    for (int i = 0; i < 2 && depth > 0; i++) {
        if (greater->op == IR_MIN)
            record_order(formulas, lesser, greater->args[i], gap, depth - 1);
        else if (lesser->op == IR_MAX)
            record_order(formulas, lesser->args[i], greater, gap, depth - 1);
    }
}

static bool assume_order(Formulas *formulas, Formula *lesser, Formula *greater, int gap, int depth) {
    depth = MIN(depth, RANGE_DEPTH);
    Range a = range_at(formulas, lesser, depth), b = range_at(formulas, greater, depth);
    if (gap ? a.low >= b.high : a.low > b.high)
        return false;
    record_order(formulas, lesser, greater, gap, depth);
    return narrow_through(formulas, lesser, (Range){a.low, MIN(a.high, b.high - gap)}, depth) &&
           narrow_through(formulas, greater, (Range){MAX(b.low, a.low + gap), b.high}, depth);
}

bool formulas_assume_order(Formulas *formulas, Formula *lesser, Formula *greater, int gap) {
    return assume_order(formulas, lesser, greater, gap, RANGE_DEPTH);
}

/* Differing from a constant at one end of a range moves that end. */
static bool assume_different(Formulas *formulas, Formula *formula, Formula *other, int depth) {
    if (range_is(other->range, formula->range.low))
        return assume_order(formulas, other, formula, 1, depth);
    return !range_is(other->range, formula->range.high) || assume_order(formulas, formula, other, 1, depth);
}

static bool assume_comparison(Formulas *formulas, IrOp op, Formula *a, Formula *b, bool value, int depth) {
    if (op == IR_LT || op == IR_LE)
        return assume_order(formulas, value ? a : b, value ? b : a, (op == IR_LT) == value, depth);
    if (op == IR_BELOW)
        return !value || b->range.low < 0 ||
               (narrow(formulas, a, (Range){0, INT32_MAX}) && assume_order(formulas, a, b, 1, depth));
    if ((op == IR_EQ) == value)
        return assume_order(formulas, a, b, 0, depth) && assume_order(formulas, b, a, 0, depth);
    return assume_different(formulas, a, b, depth) && assume_different(formulas, b, a, depth);
}

/* If one arm cannot give the value, the other was chosen and gave it: this is how && and || look after a branch. */
static bool assume_selected(Formulas *formulas, Formula *select, bool value, int depth) {
    bool may_be_first = range_has(select->args[1]->range, value);
    if (may_be_first && range_has(select->args[2]->range, value))
        return true;
    return assume(formulas, select->args[0], may_be_first, depth) &&
           assume(formulas, select->args[may_be_first ? 1 : 2], value, depth);
}

static bool assume(Formulas *formulas, Formula *condition, bool value, int depth) {
    formulas->steps++;
    if (!narrow(formulas, condition, range_point(value)))
        return false;
    if (depth <= 0)
        return true;
    Formula *a = condition->args[0], *b = condition->args[1];
    switch (condition->op) {
    case IR_NOT: return assume(formulas, a, !value, depth - 1);
    case IR_AND:
    case IR_OR:
        return value != (condition->op == IR_AND) ||
               (assume(formulas, a, value, depth - 1) && assume(formulas, b, value, depth - 1));
    case IR_SELECT: return assume_selected(formulas, condition, value, depth - 1);
    default:
        return !ir_op_compares(condition->op) || assume_comparison(formulas, condition->op, a, b, value, depth - 1);
    }
}

bool formulas_assume(Formulas *formulas, Formula *condition, bool value) {
    return assume(formulas, condition, value, CONDITION_DEPTH);
}
