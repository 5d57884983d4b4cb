/* How each value spreads over the lanes of a gang.
 *
 * A variable starts with the spread of its first value and loses what any assignment contradicts, so passes over the
 * tree reach a fixed point. */
#include "backends/native/plan.h"

#include "core/ir/eval.h"

#include <stdlib.h>

/* A constant period this many times a gang's width leaves few gangs astride its ends. */
enum { RARE_PERIODS = 8 };

typedef struct Analysis {
    const Plan *plan;
    Gang *gang;
    Spread varying;
    LIST(const IrNode *) controls;
    bool is_first_pass, has_changed;
} Analysis;

static const Spread uniform = {0, 0};

static Spread spread_of(const Analysis *analysis, const IrNode *node) {
    return analysis->gang->behaviours[node->id].spread;
}

static Spread merge(Spread a, Spread b) {
    return (Spread){a.x == b.x ? a.x : STEP_ANY, a.y == b.y ? a.y : STEP_ANY};
}

/* The spread of an arbitrary function of the operands. */
static Spread depending_on_operands(const Analysis *analysis, const IrNode *node) {
    Spread spread = uniform;
    for (int i = 0; i < ir_operand_count(node); i++)
        spread = merge(spread, merge(uniform, spread_of(analysis, node->args[i])));
    return spread;
}

static int64_t linear_step(const IrNode *node, int64_t a, int64_t b) {
    const IrNode *left = node->args[0], *right = node->args[1];
    if (a == STEP_ANY || b == STEP_ANY)
        return STEP_ANY;
    bool by_constant = (node->op == IR_MUL || node->op == IR_SHL) && right && right->op == IR_CONST;
    if (node->op == IR_ADD || node->op == IR_SUB || node->op == IR_NEG || by_constant)
        return (int32_t)ir_eval_integer(node->op, IR_INT32, (uint32_t)a, by_constant ? right->bits : (uint32_t)b);
    if (node->op == IR_MUL && left->op == IR_CONST)
        return (int32_t)ir_eval_integer(IR_MUL, IR_INT32, left->bits, (uint32_t)b);
    return a == 0 && b == 0 ? 0 : STEP_ANY;
}

static Spread spread_of_pure(const Analysis *analysis, const IrNode *node) {
    Spread any = depending_on_operands(analysis, node);
    if (node->type != IR_INT32 || spread_is_uniform(any))
        return any;
    if (node->op == IR_SELECT) {
        Spread choice = spread_of(analysis, node->args[0]);
        Spread either = merge(spread_of(analysis, node->args[1]), spread_of(analysis, node->args[2]));
        return spread_is_uniform(choice) ? either : any;
    }
    Spread a = spread_of(analysis, node->args[0]), b = node->args[1] ? spread_of(analysis, node->args[1]) : uniform;
    return (Spread){linear_step(node, a.x, b.x), linear_step(node, a.y, b.y)};
}

static Spread spread_of_position(const Analysis *analysis, uint32_t axis, bool is_global, bool is_block) {
    const Plan *plan = analysis->plan;
    if ((int)axis == plan->tiling.axes[1] && analysis->gang->rows > 1)
        return (Spread){0, !is_block};
    if ((int)axis != plan->tiling.axes[0])
        return uniform;
    bool is_within_block = plan->cooperates || plan->block[0] % plan_width(plan, analysis->gang) == 0;
    return (Spread){is_global || is_within_block ? !is_block : STEP_ANY, 0};
}

/* The length of the runs over which the node is constant or linear in its first operand: -1 if that is not known
 * yet, and 0 if it has no such runs. */
static int64_t period_of(const IrNode *node) {
    const IrNode *right = node->args[1];
    int64_t constant = right->op == IR_CONST ? ir_bits_int(IR_INT32, right->bits) : 0;
    switch (node->op) {
    case IR_DIV:
    case IR_REM: return right->op == IR_CONST ? MAX(constant, 0) : -1;
    case IR_ASR:
    case IR_LSR: return right->op == IR_CONST ? INT64_C(1) << (constant & 31) : 0;
    case IR_AND: {
        int64_t period = constant < 0 ? -constant : constant + 1;
        return right->op == IR_CONST && (period & (period - 1)) == 0 ? period : 0;
    }
    default: return 0;
    }
}

/* Comparisons and quotients of an index rarely change within a gang, and remainders and clamps rarely break its run. */
static bool guess(const Analysis *analysis, const IrNode *node, Spread *spread) {
    if (ir_operand_count(node) != 2 || node->args[0]->type != IR_INT32 || spread_is_uniform(*spread))
        return false;
    Spread a = spread_of(analysis, node->args[0]), b = spread_of(analysis, node->args[1]);
    if (a.x == STEP_ANY || b.x == STEP_ANY)
        return false;
    if (ir_op_compares(node->op)) {
        *spread = uniform;
        return true;
    }
    if (node->op == IR_MIN || node->op == IR_MAX) {
        if ((a.x == 0) == (b.x == 0))
            return false;
        spread->x = a.x + b.x;
        return true;
    }
    int64_t period = period_of(node), span = llabs(a.x) * plan_width(analysis->plan, analysis->gang);
    if (a.x == 0 || b.x != 0 || period == 0 || (period > 0 && period % span != 0 && period < RARE_PERIODS * span))
        return false;
    bool keeps_low_bits = node->op == IR_REM || (node->op == IR_AND && (int32_t)node->args[1]->bits >= 0);
    spread->x = keeps_low_bits ? a.x : 0;
    return true;
}

static Spread spread_of_node(const Analysis *analysis, const IrNode *node) {
    const Plan *plan = analysis->plan;
    if (plan->facts[node->id].global_axis >= 0)
        return spread_of_position(analysis, plan->facts[node->id].global_axis, true, false);
    switch (node->op) {
    case IR_THREAD_ID:
    case IR_BLOCK_ID: return spread_of_position(analysis, node->index, false, node->op == IR_BLOCK_ID);
    case IR_LOCAL: {
        Spread first = spread_of(analysis, node->args[0]);
        return analysis->is_first_pass ? first : merge(first, spread_of(analysis, node));
    }
    case IR_GET: return spread_of(analysis, node->args[0]);
    case IR_LOAD: return node->memory->space == IR_PRIVATE ? analysis->varying : depending_on_operands(analysis, node);
    case IR_ATOMIC: return analysis->varying;
    case IR_SHUFFLE:
        return spread_of(analysis, node->args[0]).x && spread_of(analysis, node->args[1]).x ? analysis->varying
                                                                                            : uniform;
    case IR_FOR: return spread_of(analysis, node->args[0]);
    case IR_WHILE: return uniform;
    default: return ir_op_class(node->op) == IR_PURE ? spread_of_pure(analysis, node) : uniform;
    }
}

static bool may_run(const Analysis *analysis, const IrNode *node) {
    const Behaviour *behaviours = analysis->gang->behaviours;
    int running = 0, varying = 0;
    for (int i = node->op == IR_SELECT; i < ir_operand_count(node); i++) {
        const Behaviour *operand = &behaviours[node->args[i]->id];
        running += operand->may_run;
        varying += operand->spread.x != 0;
    }
    switch (node->op) {
    case IR_THREAD_ID: return (int)node->index == analysis->plan->tiling.axes[0];
    case IR_LOCAL: return running > 0 || behaviours[node->id].may_run;
    case IR_GET:
    case IR_SELECT: return running > 0;
    case IR_ADD:
    case IR_MIN:
    case IR_MAX: return running == 1 && varying == 1;
    case IR_AND:
    case IR_REM:
    case IR_SUB: return varying == 1 && behaviours[node->args[0]->id].may_run;
    default: return false;
    }
}

/* Lanes that have left a loop do not mind what it does to a variable that they never read again. */
static bool must_blend(const Analysis *analysis, const IrNode *local) {
    const Facts *facts = analysis->plan->facts;
    bool may_repeat = false;
    for (size_t i = 0; i < analysis->controls.count; i++) {
        const IrNode *control = analysis->controls.items[i];
        if (control->id < local->id)
            continue;
        bool is_read_later = may_repeat || control->op == IR_IF || facts[local->id].last_read >= facts[control->id].end;
        if (analysis->gang->behaviours[control->id].diverges && is_read_later)
            return true;
        may_repeat |= ir_op_is_loop(control->op);
    }
    return false;
}

static void analyse_assignment(Analysis *analysis, const IrNode *node) {
    const IrNode *local = node->args[0];
    bool is_blended = must_blend(analysis, local);
    analysis->gang->behaviours[node->id].is_blended = is_blended;
    analysis->gang->behaviours[local->id].may_run |= analysis->gang->behaviours[node->args[1]->id].may_run;
    Spread *spread = &analysis->gang->behaviours[local->id].spread;
    Spread merged = merge(*spread, is_blended ? analysis->varying : spread_of(analysis, node->args[1]));
    analysis->has_changed |= merged.x != spread->x || merged.y != spread->y;
    *spread = merged;
}

static void analyse_block(Analysis *analysis, const IrBlock *block);

static void decide_divergence(Analysis *analysis, const IrNode *node) {
    bool *diverges = &analysis->gang->behaviours[node->id].diverges;
    if (*diverges || analysis->plan->facts[node->id].has_barrier)
        return;
    *diverges = !spread_is_uniform(depending_on_operands(analysis, node));
    analysis->has_changed |= *diverges && node->op == IR_WHILE;
}

static void analyse_control(Analysis *analysis, const IrNode *node) {
    LIST_PUSH(analysis->plan->arena, &analysis->controls, node);
    if (node->op != IR_WHILE)
        decide_divergence(analysis, node);
    analyse_block(analysis, &node->other);
    decide_divergence(analysis, node);
    analyse_block(analysis, &node->body);
    analysis->controls.count--;
}

static void analyse_block(Analysis *analysis, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        const Facts *facts = &analysis->plan->facts[node->id];
        Behaviour *behaviour = &analysis->gang->behaviours[node->id];
        Spread spread = plan_is_block_wide(analysis->plan, node) ? uniform
                        : facts->is_carried                      ? analysis->varying
                                                                 : spread_of_node(analysis, node);
        behaviour->is_assumed = analysis->gang->makes_assumptions && facts->is_early && !facts->is_carried &&
                                guess(analysis, node, &spread);
        behaviour->spread = spread;
        behaviour->may_run = spread.x == 1 || may_run(analysis, node);
        if (node->op == IR_SET)
            analyse_assignment(analysis, node);
        else if (ir_op_class(node->op) == IR_CONTROL)
            analyse_control(analysis, node);
    }
}

void plan_find_spreads(const Plan *plan, Gang *gang) {
    gang->behaviours = ARENA_ARRAY(plan->arena, Behaviour, plan->kernel->node_count);
    Analysis analysis = {.plan = plan, .gang = gang, .varying = gang_varying(gang), .is_first_pass = true};
    do {
        analysis.has_changed = false;
        analyse_block(&analysis, &plan->kernel->body);
        analysis.is_first_pass = false;
    } while (analysis.has_changed);
}
