/* The lane strides of every value in one kind of gang, and which branches and loops diverge.
 *
 * A variable starts with the stride of its first value and loses what any assignment contradicts, so passes over the
 * tree reach a fixed point. */
#include "backends/native/plan/steps.h"

#include <stdlib.h>

typedef struct Analysis {
    const Plan *plan;
    Gang *gang;
    Stride varying;
    LIST(const IrNode *) controls;
    bool is_first_pass, has_changed;
} Analysis;

static const Stride uniform = {0, 0};

static Behaviour *behaviour_of(const Analysis *analysis, const IrNode *node) {
    return &analysis->gang->behaviours[node->id];
}

static Stride stride_of(const Analysis *analysis, const IrNode *node) {
    return behaviour_of(analysis, node)->stride;
}

static Stride merge(Stride a, Stride b) {
    return (Stride){a.x == b.x ? a.x : STRIDE_VARYING, a.y == b.y ? a.y : STRIDE_VARYING};
}

/* The stride of an arbitrary function of the operands. */
static Stride depending_on_operands(const Analysis *analysis, const IrNode *node) {
    Stride stride = uniform;
    for (int i = 0; i < ir_operand_count(node); i++)
        stride = merge(stride, merge(uniform, stride_of(analysis, node->args[i])));
    return stride;
}

static Stride stride_of_operation(const IrNode *node, const Stride operands[3]) {
    return (Stride){ir_lane_stride(node, (int64_t[]){operands[0].x, operands[1].x, operands[2].x}),
                    ir_lane_stride(node, (int64_t[]){operands[0].y, operands[1].y, operands[2].y})};
}

static Stride stride_of_position(const Analysis *analysis, uint32_t axis, bool is_global, bool is_block) {
    const Plan *plan = analysis->plan;
    if (plan->is_across_blocks && is_block) /* the lanes past the last block repeat it */
        return (Stride){axis == 0 ? STRIDE_VARYING : 0, 0};
    int along = plan_thread_axis(plan, (int)axis);
    if (along == 1 && analysis->gang->rows > 1)
        return (Stride){0, !is_block};
    if (along != 0 || analysis->gang->lanes == 1 || plan->is_across_blocks)
        return uniform;
    bool is_within_block = plan->cooperates || plan->block[0] % gang_width(analysis->gang) == 0;
    return (Stride){is_global || is_within_block ? !is_block : STRIDE_VARYING, 0};
}

/* Whether each warp's value is one scalar, which its first lane can compute. */
static bool is_shared_by_gang(const Analysis *analysis, const IrNode *node, const Stride operands[3]) {
    for (int i = 0; i < ir_operand_count(node); i++)
        if (operands[i].x == STRIDE_VARYING)
            return false;
    return node->variance == IR_PER_WARP && analysis->plan->kernel->has_warp_ops;
}

static Stride stride_of_node(const Analysis *analysis, const IrNode *node, const Stride operands[3]) {
    const Plan *plan = analysis->plan;
    if (plan->facts[node->id].global_axis >= 0)
        return stride_of_position(analysis, plan->facts[node->id].global_axis, true, false);
    if (plan->facts[node->id].is_lane_id)
        return (Stride){1, 0};
    switch (node->op) {
    case IR_THREAD_ID:
    case IR_BLOCK_ID: return stride_of_position(analysis, node->index, false, node->op == IR_BLOCK_ID);
    case IR_PARAM: return plan->is_callee ? analysis->varying : uniform;
    case IR_LOCAL: return analysis->is_first_pass ? operands[0] : merge(operands[0], stride_of(analysis, node));
    case IR_GET:
    case IR_FOR: return operands[0];
    case IR_LOAD:
        return plan_is_interleaved(plan, node->memory) ? analysis->varying : depending_on_operands(analysis, node);
    case IR_ATOMIC: return analysis->varying;
    case IR_SHUFFLE: return operands[0].x && operands[1].x ? analysis->varying : uniform;
    default:
        if (ir_op_class(node->op) != IR_PURE || is_shared_by_gang(analysis, node, operands))
            return uniform;
        return stride_of_operation(node, operands);
    }
}

/* Whether a mask is taken to be ones in its low bits, as in `i land (n - 1)`, rather than zeros. */
static bool keeps_low_bits(const Analysis *analysis, const IrNode *node, const IrNode *mask) {
    if (mask->op == IR_CONST)
        return mask->bits & 1;
    return analysis->plan->facts[node->id].is_in_index && mask->op != IR_NEG && mask->op != IR_NOT;
}

/* The length of the runs of its moving operand over which the node is constant or linear, given a constant for the
 * other. */
static int64_t constant_period(const IrNode *node, int32_t constant) {
    switch (node->op) {
    case IR_DIV:
    case IR_REM: return MAX(constant, 0);
    case IR_ASR:
    case IR_LSR: return INT64_C(1) << (constant & 31);
    default: {
        uint32_t bits = node->op == IR_AND && (constant & 1) ? ~(uint32_t)constant : (uint32_t)constant;
        return bits ? INT64_C(1) << __builtin_ctz(bits) : 0;
    }
    }
}

/* The loads whose index is computed from the node. */
static int count_dependent_loads(const Plan *plan, const IrNode *source) {
    bool *depends = memory_alloc(plan->kernel->node_count * sizeof *depends);
    depends[source->id] = true;
    int loads = 0;
    for (uint32_t id = source->id + 1; id < plan->kernel->node_count; id++) {
        const IrNode *node = plan->facts[id].node;
        for (int i = 0; ir_op_class(node->op) == IR_PURE && i < ir_operand_count(node); i++)
            depends[id] |= depends[node->args[i]->id];
        loads += node->op == IR_LOAD && depends[node->args[0]->id];
    }
    free(depends);
    return loads;
}

/* Finding a run takes the same time however much is then done in it, so many loads make a shorter one pay. The two
 * halves that an exclusive or swaps are better permuted. */
static bool has_busy_runs(const Plan *plan, const IrNode *node) {
    return plan->cpu->has_mask_registers && !plan->kernel->has_loops && node->op != IR_XOR &&
           count_dependent_loads(plan, node) >= MANY_LOADS;
}

/* Few gangs should be astride a period's end. But where runs can start at any thread, a short one already beats
 * the gathers that an index would need. */
static bool is_long_period(const Analysis *analysis, const IrNode *node, int64_t period, int64_t stride) {
    const Plan *plan = analysis->plan;
    const Facts *facts = &plan->facts[node->id];
    bool has_runs = facts->is_in_index && facts->is_early && !plan->cooperates && !plan->kernel->has_warp_ops;
    if (has_runs && period >= stride * MIN_RUN_LENGTH)
        return true;
    if (has_runs && period >= stride * MIN_BUSY_RUN_LENGTH && has_busy_runs(plan, node))
        return true;
    int64_t span = stride * gang_width(analysis->gang);
    return period > 0 && (period % span == 0 || period >= RARE_PERIODS * span);
}

/* For a quotient, a remainder, or the same done with bits. */
static bool guess_periodic(const Analysis *analysis, const IrNode *node, const Stride operands[3], Stride *stride) {
    bool commutes = node->op == IR_AND || node->op == IR_OR || node->op == IR_XOR;
    int moving = commutes && operands[0].x == 0;
    const IrNode *fixed = node->args[1 - moving];
    if (operands[moving].x == 0 || operands[1 - moving].x != 0)
        return false;
    if (fixed->op == IR_CONST) {
        if (!is_long_period(analysis, node, constant_period(node, (int32_t)fixed->bits), llabs(operands[moving].x)))
            return false;
    } else if (node->op != IR_DIV && node->op != IR_REM && !analysis->plan->facts[node->id].is_in_index) {
        return false;
    }
    bool is_linear = node->op == IR_AND ? keeps_low_bits(analysis, node, fixed) : commutes || node->op == IR_REM;
    stride->x = is_linear ? operands[moving].x : 0;
    behaviour_of(analysis, node)->is_doubtful |= !analysis->plan->facts[fixed->id].is_fixed;
    return true;
}

/* An index that is wrapped or mirrored at an edge is, away from it, the arm that rises with the lanes. */
static bool guess_select(const Analysis *analysis, const IrNode *node, const Stride operands[3], Stride *stride) {
    if (operands[0].x != 0 || node->args[0]->variance == IR_UNIFORM || !analysis->plan->facts[node->id].is_in_index)
        return false;
    stride->x = operands[1].x > 0 || operands[2].x == 0 ? operands[1].x : operands[2].x;
    return true;
}

/* A test of the position within the block changes within some gang of every block. If a block has only a few, as with
 * a tile's halo, a guess would fail too often. Along a row a failure costs one part; down a column, whole rows. */
static bool splits_most_gangs(const Analysis *analysis, const IrNode *test, Stride stride) {
    const Plan *plan = analysis->plan;
    bool fills_row = stride.x != 0 && 2 * gang_width(analysis->gang) >= plan->block[0];
    bool fills_column = stride.y != 0 && 8 * analysis->gang->rows >= plan->block[1];
    return ir_op_compares(test->op) && plan->facts[test->id].is_in_block && (fills_row || fills_column);
}

/* Improves on the stride that the operands give, if the operation has a better one away from its edges. */
static bool guess(const Analysis *analysis, const IrNode *node, const Stride operands[3], Stride *stride) {
    int count = ir_operand_count(node);
    if (ir_op_class(node->op) != IR_PURE || count == 0 || node->args[count - 1]->type != IR_INT32)
        return false;
    for (int i = 0; i < count; i++)
        if (operands[i].x == STRIDE_VARYING)
            return false;
    if (analysis->plan->facts[node->id].is_literal || splits_most_gangs(analysis, node, *stride))
        return false;
    if (ir_op_compares(node->op) && !stride_is_uniform(*stride)) {
        *stride = uniform;
        return true;
    }
    if (stride->x != STRIDE_VARYING || node->type != IR_INT32)
        return false;
    switch (node->op) {
    case IR_MIN:
    case IR_MAX:
        if (operands[0].x != 0 && operands[1].x != 0)
            return false;
        stride->x = operands[0].x + operands[1].x;
        return true;
    case IR_ABS:
        if (!analysis->plan->facts[node->id].is_in_index)
            return false;
        stride->x = operands[0].x;
        return true;
    case IR_SELECT: return guess_select(analysis, node, operands, stride);
    case IR_DIV:
    case IR_REM:
    case IR_ASR:
    case IR_LSR:
    case IR_AND:
    case IR_OR:
    case IR_XOR: return guess_periodic(analysis, node, operands, stride);
    default: return false;
    }
}

/* For a node whose own stride along x is varying. */
static void find_likely_stride(const Analysis *analysis, const IrNode *node) {
    Behaviour *behaviour = behaviour_of(analysis, node);
    const Facts *facts = &analysis->plan->facts[node->id];
    if (ir_op_class(node->op) != IR_PURE || !facts->is_in_index || facts->is_carried || facts->global_axis >= 0)
        return;
    Stride operands[3] = {0};
    int size = 1;
    for (int i = 0; i < ir_operand_count(node); i++) {
        operands[i] = behaviour_of(analysis, node->args[i])->likely;
        size += behaviour_of(analysis, node->args[i])->speculated_nodes;
    }
    Stride likely = stride_of_operation(node, operands);
    if (size > MAX_SPECULATED_NODES)
        return;
    behaviour->is_guessed = guess(analysis, node, operands, &likely);
    if (likely.x != STRIDE_VARYING) {
        behaviour->likely = likely;
        behaviour->speculated_nodes = size;
    }
}

static bool may_be_consecutive(const Analysis *analysis, const IrNode *node) {
    int consecutive = 0, varying = 0;
    for (int i = node->op == IR_SELECT; i < ir_operand_count(node); i++) {
        const Behaviour *operand = behaviour_of(analysis, node->args[i]);
        consecutive += operand->may_be_consecutive;
        varying += operand->stride.x != 0;
    }
    switch (node->op) {
    case IR_THREAD_ID: return !analysis->plan->is_across_blocks && (int)node->index == analysis->plan->tiling.axes[0];
    case IR_BLOCK_ID: return analysis->plan->is_across_blocks && node->index == 0;
    case IR_LOCAL:
    case IR_GET:
    case IR_SELECT: return consecutive > 0;
    case IR_FOR: return behaviour_of(analysis, node->args[0])->may_be_consecutive;
    case IR_ADD:
    case IR_MIN:
    case IR_MAX: return consecutive == 1 && varying == 1;
    case IR_AND:
    case IR_REM:
    case IR_SUB: return varying == 1 && behaviour_of(analysis, node->args[0])->may_be_consecutive;
    default: return false;
    }
}

/* Lanes that have left a loop do not mind what it does to a variable that they never read again. */
static bool must_blend(const Analysis *analysis, const IrNode *local) {
    bool may_repeat = false;
    for (size_t i = 0; i < analysis->controls.count; i++) {
        const IrNode *control = analysis->controls.items[i];
        if (control->id < local->id)
            continue;
        bool is_read_later =
            may_repeat || control->op == IR_IF || analysis->plan->facts[local->id].last_use >= control->end;
        if (behaviour_of(analysis, control)->diverges && is_read_later)
            return true;
        may_repeat |= ir_op_is_loop(control->op);
    }
    return false;
}

static void analyse_assignment(Analysis *analysis, const IrNode *node) {
    Behaviour *variable = behaviour_of(analysis, node->args[0]);
    const Behaviour *value = behaviour_of(analysis, node->args[1]);
    bool is_blended = behaviour_of(analysis, node)->is_blended = must_blend(analysis, node->args[0]);
    variable->may_be_consecutive |= value->may_be_consecutive;
    Stride merged = merge(variable->stride, is_blended ? analysis->varying : value->stride);
    analysis->has_changed |= merged.x != variable->stride.x || merged.y != variable->stride.y;
    variable->stride = merged;
}

static void analyse_block(Analysis *analysis, const IrBlock *block);

static void decide_divergence(Analysis *analysis, const IrNode *node) {
    bool *diverges = &behaviour_of(analysis, node)->diverges;
    if (*diverges || analysis->plan->facts[node->id].has_barrier)
        return;
    *diverges = !stride_is_uniform(depending_on_operands(analysis, node));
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

static void analyse_value(const Analysis *analysis, const IrNode *node) {
    const Facts *facts = &analysis->plan->facts[node->id];
    Behaviour *behaviour = behaviour_of(analysis, node);
    Stride operands[3] = {0}, stride = analysis->varying;
    behaviour->is_doubtful = behaviour->is_guessed = false;
    for (int i = 0; i < ir_operand_count(node); i++) {
        operands[i] = stride_of(analysis, node->args[i]);
        behaviour->is_doubtful |= behaviour_of(analysis, node->args[i])->is_doubtful;
    }
    if (plan_is_block_wide(analysis->plan, node))
        stride = uniform;
    else if (!facts->is_carried)
        stride = stride_of_node(analysis, node, operands);
    behaviour->is_assumed = analysis->gang->makes_assumptions && facts->is_early && !facts->is_carried &&
                            guess(analysis, node, operands, &stride);
    behaviour->stride = behaviour->likely = stride;
    behaviour->spacing = plan_find_spacing(analysis->gang, node);
    behaviour->speculated_nodes = 0;
    if (stride.x == STRIDE_VARYING)
        find_likely_stride(analysis, node);
    behaviour->may_be_consecutive =
        stride.x == 1 || may_be_consecutive(analysis, node) || (node->op == IR_LOCAL && behaviour->may_be_consecutive);
}

static void analyse_block(Analysis *analysis, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        analyse_value(analysis, node);
        if (node->op == IR_SET)
            analyse_assignment(analysis, node);
        else if (ir_op_class(node->op) == IR_CONTROL)
            analyse_control(analysis, node);
    }
}

void plan_find_strides(const Plan *plan, Gang *gang) {
    gang->behaviours = ARENA_ARRAY(plan->arena, Behaviour, plan->kernel->node_count);
    Analysis analysis = {.plan = plan, .gang = gang, .varying = gang_varying(gang), .is_first_pass = true};
    do {
        analysis.has_changed = false;
        analyse_block(&analysis, &plan->kernel->body);
        analysis.is_first_pass = false;
    } while (analysis.has_changed);
}
