/* Proofs at launch: a walk over the kernel with the ranges of its scalars and grid, repeated until every loop's
 * variables stay within the ranges assumed at its head.
 *
 * Only a branch, or a loop's condition within its body, teaches anything. Memory is unknown, but for literal tables. A
 * check teaches nothing, since a thread goes on after failing it; nor does a loop's end, since a stopped loop ends
 * early. */
#include "core/ir/analysis/proofs.h"

#include "core/ir/analysis/affine.h"
#include "core/ir/analysis/cost.h"
#include "core/ir/analysis/formulas.h"
#include "core/ir/analysis/loops.h"
#include "core/ir/analysis/regroup.h"
#include "core/ir/eval.h"
#include "core/ir/tuning.h"

#include <string.h>

/* Past either, nothing is proved. */
enum { MAX_ROUNDS = 16, MAX_STEPS = 1 << 22 };
/* However few threads a launch has, it takes about as long as if it had this many. */
enum { LEAST_THREADS = 1 << 18 };

/* A variable that a branch or loop assigns. */
typedef struct Carried {
    const IrNode *local;
    Formula *before;    /* its value where the branch, or an iteration of the loop, begins */
    Formula *by_arm[2]; /* of a branch: its value after each arm, by the condition */
    Formula *at_exit;   /* of a loop */
    Range at_head;      /* of a loop; it only grows from round to round */
    bool has_grown;
} Carried;

typedef struct Control {
    bool is_listed;
    LIST(Carried) carried;
    IrInduction induction; /* of a while loop, if its variable is not NULL */
    bool is_long;          /* a loop that must poll the stop flag, unless the whole launch is brief */
} Control;

typedef struct Prover {
    Arena arena;
    Formulas formulas;
    const IrKernel *kernel;
    const IrLaunchRanges *launch; /* NULL for any launch */
    Formula **scalars;
    Formula *inputs[3][3]; /* IR_THREAD_ID, IR_BLOCK_ID and IR_GRID_SIZE, by axis */
    /* By node id. */
    Formula **results; /* of an IR_LOCAL, its current value; NULL for floats */
    Control *controls;
    const IrNode **listed_by;
    bool *is_refuted;
    Range *ranges; /* where they are wanted: of each integer, in the threads that compute it */

    const IrNode *listing;
    bool needs_another_round;
    double work;          /* a bound on one thread's operations so far */
    double unpolled_work; /* the same without the long loops, which poll for themselves */
} Prover;

static void walk_block(Prover *prover, const IrBlock *block);

static Formula *result_of(const Prover *prover, const IrNode *node) {
    return node ? prover->results[node->id] : NULL;
}

static Range range_of(Prover *prover, const IrNode *node) {
    return formula_range(&prover->formulas, result_of(prover, node));
}

static void list_assignment(void *context, IrNode *node) {
    Prover *prover = context;
    prover->formulas.steps++;
    const IrNode *local = node->args[0], *control = prover->listing;
    if (node->op != IR_SET || local->id > control->id || !result_of(prover, local) ||
        prover->listed_by[local->id] == control)
        return;
    prover->listed_by[local->id] = control;
    LIST_PUSH(&prover->arena, &prover->controls[control->id].carried,
              (Carried){.local = local, .at_head = {INT64_MAX, INT64_MIN}});
}

static Control *control_of(Prover *prover, const IrNode *node) {
    Control *control = &prover->controls[node->id];
    if (!control->is_listed) {
        control->is_listed = true;
        prover->listing = node;
        ir_find_induction(prover->kernel, node, &control->induction);
        ir_walk(&node->body, list_assignment, prover);
        ir_walk(&node->other, list_assignment, prover);
    }
    return control;
}

/* The variable's value as it can be known outside the branch. A bool keeps its form, to be assumed later. */
static Formula *outcome(Prover *prover, const IrNode *local) {
    Formula *formula = result_of(prover, local);
    return formula->type == IR_BOOL ? formula
                                    : formula_of_unknown(&prover->formulas, formula->type, range_of(prover, local));
}

static Formula *merge(Prover *prover, const IrNode *branch, Formula *then, Formula *otherwise) {
    if (then->type == IR_BOOL)
        return formula_apply(&prover->formulas, IR_SELECT, IR_BOOL, result_of(prover, branch->args[0]), then,
                             otherwise);
    return formula_of_unknown(&prover->formulas, then->type, range_union(then->range, otherwise->range));
}

static void walk_arm(Prover *prover, const IrNode *branch, Control *control, bool is_then) {
    Checkpoint checkpoint = formulas_checkpoint(&prover->formulas);
    if (formulas_assume(&prover->formulas, result_of(prover, branch->args[0]), is_then)) {
        walk_block(prover, is_then ? &branch->body : &branch->other);
        for (size_t i = 0; i < control->carried.count; i++) {
            Carried *carried = &control->carried.items[i];
            carried->by_arm[is_then] = outcome(prover, carried->local);
            prover->results[carried->local->id] = carried->before;
        }
    }
    formulas_restore(&prover->formulas, checkpoint);
}

static void walk_if(Prover *prover, const IrNode *node) {
    Control *control = control_of(prover, node);
    Carried *carried = control->carried.items;
    size_t count = control->carried.count;
    for (size_t i = 0; i < count; i++)
        carried[i].before = carried[i].by_arm[true] = carried[i].by_arm[false] = prover->results[carried[i].local->id];
    walk_arm(prover, node, control, true);
    walk_arm(prover, node, control, false);
    for (size_t i = 0; i < count; i++)
        prover->results[carried[i].local->id] = merge(prover, node, carried[i].by_arm[true], carried[i].by_arm[false]);
}

/* A range that grows a second time goes at once to zero or to the type's end, so that few rounds are needed. */
static void grow(Prover *prover, Carried *carried, Range range) {
    if (range_includes(carried->at_head, range))
        return;
    Range widest = range_of_type(carried->before->type);
    if (carried->has_grown && range.low < carried->at_head.low)
        range.low = range.low >= 0 ? 0 : widest.low;
    if (carried->has_grown && range.high > carried->at_head.high)
        range.high = widest.high;
    carried->at_head = range_union(carried->at_head, range);
    carried->has_grown = prover->needs_another_round = true;
}

/* False if the loop has no iteration. */
static bool enter_for(Prover *prover, const IrNode *node) {
    Formulas *formulas = &prover->formulas;
    Formula *counter = prover->results[node->id] = formula_of_unknown(formulas, node->type, range_of_type(node->type));
    Formula *first = result_of(prover, node->args[0]), *last = result_of(prover, node->args[1]);
    return formulas_assume_order(formulas, node->step > 0 ? first : last, counter, 0) &&
           formulas_assume_order(formulas, counter, node->step > 0 ? last : first, 0);
}

/* A walk that ran out of steps may not have reached the condition. */
static bool enter_while(Prover *prover, const IrNode *node) {
    return prover->formulas.steps < MAX_STEPS &&
           formulas_assume(&prover->formulas, result_of(prover, node->args[0]), true);
}

/* Whether the formula at least halves or doubles a positive value, as the stride of a reduction or a scan does. */
static bool is_geometric(const Formula *formula, const Formula *before) {
    bool is_first = formula->args[0] == before;
    if (before->range.low < 1 || !formula->args[1] || !(is_first || formula->args[1] == before))
        return false;
    Range by = formula->args[is_first]->range;
    bool shifts = is_first && range_includes((Range){1, 31}, by);
    switch (formula->op) {
    case IR_DIV: return is_first && by.low >= 2;
    case IR_LSR:
    case IR_ASR: return shifts;
    case IR_MUL: return by.low >= 2 && !range_may_wrap(IR_MUL, formula->type, before->range, by);
    case IR_SHL: return shifts && range_apply(IR_SHL, formula->type, before->range, by).low > 0;
    default: return false;
    }
}

/* At the end of an iteration: how many there can be, if each moves the variable one way through its range here. */
static double trips_counted_by(Prover *prover, const Carried *carried) {
    Formula *formula = result_of(prover, carried->local), *before = carried->before;
    if (is_geometric(formula, before))
        return log2((double)before->range.high) + 1;
    bool is_first = formula->args[0] == before;
    if (!(formula->op == IR_ADD && (is_first || formula->args[1] == before)) && !(formula->op == IR_SUB && is_first))
        return INFINITY;
    Range span = before->range, step = formula_range(&prover->formulas, formula->args[is_first]);
    if (range_has(step, 0) || range_may_wrap(formula->op, formula->type, span, step))
        return INFINITY;
    return (double)((uint64_t)span.high - span.low) / fmin(fabs((double)step.low), fabs((double)step.high)) + 1;
}

/* A bound on high - low that holds wherever they lie, as for `max 0 (c - 1)` and `min n (c + 1)`, or `i` and `i + n`.
 */
static double most_steps_between(Prover *prover, const IrNode *low, const IrNode *high, int depth) {
    if (depth > 0 && high->op == IR_MIN)
        return fmin(most_steps_between(prover, low, high->args[0], depth - 1),
                    most_steps_between(prover, low, high->args[1], depth - 1));
    if (depth > 0 && low->op == IR_MAX)
        return fmin(most_steps_between(prover, low->args[0], high, depth - 1),
                    most_steps_between(prover, low->args[1], high, depth - 1));
    IrNode distance = {.op = IR_SUB, .type = IR_INT32, .args = {(IrNode *)high, (IrNode *)low}};
    IrAffine difference = ir_affine(&distance, NULL);
    Range steps = range_point(difference.constant);
    for (int i = 0; i < difference.count; i++) {
        IrTerm term = difference.terms[i];
        if (term.node == &distance)
            return INFINITY;
        Range part = range_apply(IR_MUL, IR_INT32, range_of(prover, term.node), range_point(term.factor));
        steps = range_apply(IR_ADD, IR_INT32, steps, part);
    }
    /* The form is exact only modulo 2^32, so a negative one may stand for a huge distance. */
    return steps.low >= 0 ? (double)steps.high : INFINITY;
}

static double count_trips(Prover *prover, const IrNode *loop, const Control *control) {
    if (loop->op == IR_FOR) {
        Range counter = result_of(prover, loop)->range;
        double steps = (double)((uint64_t)counter.high - counter.low);
        if (loop->type == IR_INT32 && loop->trip_count < 0)
            steps = fmin(steps, most_steps_between(prover, loop->args[loop->step < 0], loop->args[loop->step > 0], 2));
        return steps + 1;
    }
    double trips = loop->trip_count >= 0 ? (double)loop->trip_count : INFINITY;
    for (size_t i = 0; i < control->carried.count; i++)
        trips = fmin(trips, trips_counted_by(prover, &control->carried.items[i]));
    return trips;
}

/* At the end of an iteration: whether the update of the induction variable `is_safe`, as ops.def defines that. */
static bool nears_limit(Prover *prover, const IrInduction *induction) {
    const IrNode *sum = induction->update->args[1];
    Range before = range_of(prover, sum->args[sum->args[0] == induction->step]);
    Range step = range_of(prover, induction->step), limit = range_of(prover, induction->limit);
    bool step_is_positive = induction->rises != induction->subtracts;
    if (step_is_positive ? step.low <= 0 : step.high >= 0 || step.low == range_of_type(sum->type).low)
        return false;
    return !range_may_wrap(sum->op, sum->type, before, step) && !range_may_wrap(IR_SUB, sum->type, limit, before) &&
           !range_may_wrap(IR_SUB, sum->type, before, limit);
}

/* At a loop's head a variable is unknown, within all that it has been seen to be there. */
static void begin_iteration(Prover *prover, Carried *carried) {
    const IrNode *local = carried->local;
    carried->at_head = range_union(carried->at_head, range_of(prover, local));
    carried->before = prover->results[local->id] = formula_of_unknown(&prover->formulas, local->type, carried->at_head);
}

static void walk_loop(Prover *prover, const IrNode *node) {
    Formulas *formulas = &prover->formulas;
    Control *control = control_of(prover, node);
    Carried *carried = control->carried.items;
    for (size_t i = 0; i < control->carried.count; i++)
        begin_iteration(prover, &carried[i]);
    Checkpoint checkpoint = formulas_checkpoint(formulas);
    double earlier_work = prover->work, earlier_unpolled = prover->unpolled_work, trips = 0;
    prover->work = prover->unpolled_work = 1;
    walk_block(prover, &node->other);
    for (size_t i = 0; i < control->carried.count; i++) {
        Range at_exit = range_union(carried[i].at_head, range_of(prover, carried[i].local));
        carried[i].at_exit = formula_of_unknown(formulas, carried[i].before->type, at_exit);
    }
    if (node->op == IR_FOR ? enter_for(prover, node) : enter_while(prover, node)) {
        walk_block(prover, &node->body);
        trips = count_trips(prover, node, control);
        if (control->induction.test && prover->formulas.steps < MAX_STEPS)
            prover->is_refuted[control->induction.update->id] = !nears_limit(prover, &control->induction);
        for (size_t i = 0; i < control->carried.count; i++)
            grow(prover, &carried[i], range_of(prover, carried[i].local));
    }
    prover->work = earlier_work + (trips + 1) * prover->work;
    control->is_long = (trips + 1) * prover->unpolled_work > SHORT_LOOP_WORK;
    prover->unpolled_work = earlier_unpolled + (control->is_long ? 1 : (trips + 1) * prover->unpolled_work);
    formulas_restore(formulas, checkpoint);
    for (size_t i = 0; i < control->carried.count; i++)
        prover->results[carried[i].local->id] = carried[i].at_exit;
}

static bool is_true(Prover *prover, Formula *condition) {
    if (range_is(formula_range(&prover->formulas, condition), true))
        return true;
    if (condition->op != IR_BELOW)
        return false;
    Range in_bounds = {0, formula_range(&prover->formulas, condition->args[1]).low - 1};
    return range_includes(in_bounds, formula_regrouped_range(&prover->formulas, condition->args[0], in_bounds));
}

static bool holds(Prover *prover, const IrNode *node) {
    switch (node->op) {
    case IR_CHECK: return is_true(prover, result_of(prover, node->args[0]));
    case IR_DIV:
    case IR_REM: return range_is_empty(range_intersection(range_of(prover, node->args[1]), (Range){-1, 0}));
    default:
        return !range_may_wrap(node->op, node->type, result_of(prover, node->args[0])->range,
                               result_of(prover, node->args[1])->range);
    }
}

static bool is_division(const IrNode *node) {
    return (node->op == IR_DIV || node->op == IR_REM) && ir_type_is_integer(node->type);
}

static bool may_wrap(const IrNode *node) {
    return (node->op == IR_ADD || node->op == IR_SUB || node->op == IR_MUL) && ir_type_is_integer(node->type);
}

/* Of the constants that a load from a literal table can reach. Where its guard fails, it gives 0. */
static Range range_in_table(Prover *prover, const IrNode *load) {
    Range reached = range_intersection(range_of(prover, load->args[0]), (Range){0, load->memory->constant_count - 1L});
    bool may_be_skipped = range_is_empty(reached) || (load->guard && !range_is(range_of(prover, load->guard), true));
    Range values = may_be_skipped ? range_point(0) : (Range){INT64_MAX, INT64_MIN};
    for (int64_t i = reached.low; i <= reached.high; i++)
        values = range_union(values, range_point(ir_bits_int(load->type, ir_load_constant(load, (uint32_t)i))));
    prover->formulas.steps += load->memory->constant_count / 64;
    return values;
}

/* For a node that gives an integer or a bool. */
static Formula *evaluate(Prover *prover, const IrNode *node) {
    Formulas *formulas = &prover->formulas;
    Formula *a = result_of(prover, node->args[0]);
    switch (node->op) {
    case IR_CONST: return formula_of_constant(formulas, node->type, ir_bits_int(node->type, node->bits));
    case IR_PARAM: return prover->scalars[node->index];
    case IR_THREAD_ID:
    case IR_BLOCK_ID:
    case IR_GRID_SIZE: return prover->inputs[node->op - IR_THREAD_ID][node->index];
    case IR_GET: return a;
    default:
        if (ir_op_class(node->op) == IR_PURE && node->op != IR_CALL && a)
            return formula_apply(formulas, node->op, node->type, a, result_of(prover, node->args[1]),
                                 result_of(prover, node->args[2]));
        if (node->op == IR_LOAD && node->memory->constants)
            return formula_of_unknown(formulas, node->type, range_in_table(prover, node));
        if (node->op == IR_LOAD && ir_memory_is_narrow(node->memory)) {
            ScalarType element = node->memory->element;
            return formula_of_unknown(formulas, node->type, (Range){scalar_least(element), scalar_greatest(element)});
        }
        return formula_of_unknown(formulas, node->type, range_of_type(node->type));
    }
}

static void walk_node(Prover *prover, const IrNode *node) {
    prover->work += ir_cost(&ir_gpu_costs, node);
    prover->unpolled_work += ir_cost(&ir_gpu_costs, node);
    if (node->op == IR_CHECK || is_division(node) || may_wrap(node))
        prover->is_refuted[node->id] = !holds(prover, node);
    if (node->op == IR_IF)
        walk_if(prover, node);
    else if (ir_op_is_loop(node->op))
        walk_loop(prover, node);
    else if (node->op == IR_LOCAL)
        prover->results[node->id] = result_of(prover, node->args[0]);
    else if (node->op == IR_SET)
        prover->results[node->args[0]->id] = result_of(prover, node->args[1]);
    else if (node->type == IR_BOOL || ir_type_is_integer(node->type))
        prover->results[node->id] = evaluate(prover, node);
    if (prover->ranges && node->op != IR_LOCAL && node->op != IR_FOR && result_of(prover, node))
        prover->ranges[node->id] = result_of(prover, node)->range;
}

static void walk_block(Prover *prover, const IrBlock *block) {
    for (size_t i = 0; i < block->count && prover->formulas.steps < MAX_STEPS; i++)
        walk_node(prover, block->items[i]);
}

static void create_inputs(Prover *prover) {
    Formulas *formulas = &prover->formulas;
    const IrLaunchRanges *launch = prover->launch;
    prover->scalars = ARENA_ARRAY(&prover->arena, Formula *, prover->kernel->params.count);
    for (size_t i = 0; i < prover->kernel->params.count; i++) {
        IrType type = prover->kernel->params.items[i].type;
        if (!ir_type_is_integer(type))
            continue;
        Range range = launch ? launch->scalars[i] : range_of_type(type);
        prover->scalars[i] = range.low == range.high ? formula_of_constant(formulas, type, range.low)
                                                     : formula_of_unknown(formulas, type, range);
    }
    for (int axis = 0; axis < 3; axis++) {
        Range blocks = launch ? launch->grid[axis] : (Range){1, INT32_MAX};
        prover->inputs[0][axis] = formula_of_unknown(formulas, IR_INT32, (Range){0, prover->kernel->block[axis] - 1});
        prover->inputs[1][axis] = formula_of_unknown(formulas, IR_INT32, (Range){0, blocks.high - 1});
        prover->inputs[2][axis] = formula_of_unknown(formulas, IR_INT32, blocks);
    }
}

static bool reach_fixed_point(Prover *prover) {
    Checkpoint start = formulas_checkpoint(&prover->formulas);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        prover->needs_another_round = false;
        prover->work = 0;
        memset(prover->is_refuted, 0, prover->kernel->node_count);
        walk_block(prover, &prover->kernel->body);
        formulas_restore(&prover->formulas, start);
        if (!prover->needs_another_round)
            return prover->formulas.steps < MAX_STEPS;
    }
    return false;
}

/* Wrapping matters only in an index. Elsewhere, a proof would only be one more way for two launches to differ. */
static void mark_wanted(bool *is_wanted, bool *is_in_index, const IrBlock *block) {
    for (size_t i = block->count; i-- > 0;) {
        const IrNode *node = block->items[i];
        mark_wanted(is_wanted, is_in_index, &node->body);
        mark_wanted(is_wanted, is_in_index, &node->other);
        bool is_index_arithmetic = may_wrap(node) && is_in_index[node->id];
        if (is_index_arithmetic || (node->memory && node->op != IR_CLEAR))
            is_in_index[node->args[0]->id] = true;
        if (is_index_arithmetic)
            is_in_index[node->args[1]->id] = true;
        is_wanted[node->id] = node->op == IR_CHECK || is_index_arithmetic || (is_division(node) && !node->is_safe);
    }
}

typedef struct BriefSearch {
    const Control *controls;
    bool launch_is_brief;
    bool *proved;
} BriefSearch;

static void mark_if_brief(void *context, IrNode *node) {
    BriefSearch *search = context;
    if (ir_op_is_loop(node->op))
        search->proved[node->id] = search->launch_is_brief || !search->controls[node->id].is_long;
}

/* False if nothing can be trusted. */
static bool analyse(Prover *prover) {
    size_t count = prover->kernel->node_count;
    Arena *arena = &prover->arena;
    prover->formulas = formulas_create(arena, 2 * count);
    prover->results = ARENA_ARRAY(arena, Formula *, count);
    prover->controls = ARENA_ARRAY(arena, Control, count);
    prover->listed_by = ARENA_ARRAY(arena, const IrNode *, count);
    prover->is_refuted = ARENA_ARRAY(arena, bool, count);
    create_inputs(prover);
    return reach_fixed_point(prover);
}

double ir_prove(const IrKernel *kernel, const IrLaunchRanges *launch, double brief_work, bool *proved) {
    size_t count = kernel->node_count;
    Prover prover = {.kernel = kernel, .launch = launch};
    bool is_settled = analyse(&prover);
    mark_wanted(proved, ARENA_ARRAY(&prover.arena, bool, count), &kernel->body);
    for (size_t i = 0; i < count; i++)
        if (prover.controls[i].induction.test)
            proved[prover.controls[i].induction.update->id] = true;
    for (size_t i = 0; i < count; i++)
        proved[i] &= is_settled && !prover.is_refuted[i];
    double threads = ir_block_threads(kernel);
    for (int axis = 0; axis < 3; axis++)
        threads *= (double)launch->grid[axis].high;
    double work = is_settled ? prover.work * fmax(threads, LEAST_THREADS) : INFINITY;
    if (is_settled && brief_work > 0)
        ir_walk(&kernel->body, mark_if_brief, &(BriefSearch){prover.controls, work < brief_work, proved});
    arena_release(&prover.arena);
    return work;
}

static void forget_range(void *ranges, IrNode *node) {
    ((Range *)ranges)[node->id] = range_of_type(node->type);
}

Range *ir_find_ranges(Arena *arena, const IrKernel *kernel) {
    Prover prover = {.kernel = kernel, .ranges = ARENA_ARRAY(arena, Range, kernel->node_count)};
    ir_walk(&kernel->body, forget_range, prover.ranges);
    if (!analyse(&prover))
        ir_walk(&kernel->body, forget_range, prover.ranges);
    arena_release(&prover.arena);
    return prover.ranges;
}
