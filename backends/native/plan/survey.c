/* Surveying the code that a gang would get: its size, its registers, and its time by the shared cost model. */
#include "backends/native/plan/steps.h"
#include "core/ir/analysis/cost.h"
#include "core/ir/tuning.h"

#include <stdlib.h>

/* How often a place is reached. */
typedef struct Frequency {
    double by_thread, by_gang;
    const IrNode *loop; /* the innermost one around it within its region, or NULL */
} Frequency;

static const Behaviour *behaviour_of(const Survey *survey, const IrNode *node) {
    return &survey->gang.behaviours[node->id];
}

static int stored_parts(const Gang *gang, Stride stride) {
    return (stride.x == STRIDE_VARYING ? gang->columns : 1) * (stride.y == STRIDE_VARYING ? gang->rows : 1);
}

static int registers_of(const Survey *survey, const IrNode *node) {
    Stride stride = behaviour_of(survey, node)->stride;
    if (stride.x != STRIDE_VARYING || node->type == IR_VOID)
        return 0;
    return stored_parts(&survey->gang, stride) * (int)plan_stored_size(node->type) / 4;
}

static bool is_first_assignment(const Plan *plan, const IrNode *assignment, const IrNode *loop) {
    for (uint32_t id = assignment->id - 1; id > loop->id; id--)
        if (plan->facts[id].node->op == IR_SET && plan->facts[id].node->args[0] == assignment->args[0])
            return false;
    return true;
}

/* 0 for a loop with another inside. */
static int registers_of_loop(const Survey *survey, const IrNode *loop) {
    const Plan *plan = survey->plan;
    bool holds_mask = behaviour_of(survey, loop)->diverges && !plan->cpu->has_mask_registers;
    int registers = holds_mask ? gang_parts(&survey->gang) : 0;
    for (uint32_t id = loop->id + 1; id < loop->end; id++)
        if (ir_op_is_loop(plan->facts[id].node->op))
            return 0;
    for (uint32_t id = loop->id + 1; id < loop->end && registers <= plan->cpu->registers; id++) {
        const IrNode *node = plan->facts[id].node;
        if (node->op == IR_SET && node->args[0]->id < loop->id && registers_of(survey, node->args[0]) > 0 &&
            is_first_assignment(plan, node, loop))
            registers += registers_of(survey, node->args[0]);
    }
    return registers;
}

/* Each value is live from its node to its last use. Variables are counted where they are read. */
static int peak_registers(const Survey *survey) {
    const Plan *plan = survey->plan;
    int *dying = memory_alloc((plan->kernel->node_count + 1) * sizeof *dying), live = 0, peak = 0;
    for (uint32_t id = 0; id < plan->kernel->node_count; id++) {
        const Facts *facts = &plan->facts[id];
        live -= dying[id];
        bool is_mask = facts->node->type == IR_BOOL && plan->cpu->has_mask_registers;
        if (facts->node->op == IR_LOCAL || facts->last_use <= id || facts->is_carried || is_mask)
            continue;
        live += registers_of(survey, facts->node);
        dying[facts->last_use] += registers_of(survey, facts->node);
        peak = MAX(peak, live);
    }
    free(dying);
    return peak;
}

/* Whether the value moves by a constant in each iteration, as the index of a row's next element does. */
static bool follows_counter(const IrNode *index, const IrNode *loop) {
    IrAffine form = ir_affine(index, NULL);
    for (int i = 0; i < form.count; i++) {
        const IrNode *term = form.terms[i].node;
        if (term == loop || (term->op == IR_GET && term->id > loop->id))
            return true;
    }
    return false;
}

/* The narrow gang does not speculate. */
static int64_t expected_stride(const Survey *survey, const Behaviour *index) {
    return survey->gang.makes_assumptions ? index->likely.x : index->stride.x;
}

/* The time of an access whose lanes are neither one element nor a run of them. */
static double scattered_time(const Survey *survey, const IrNode *node, Frequency frequency) {
    int lanes = survey->gang.lanes;
    int64_t stride = expected_stride(survey, behaviour_of(survey, node->args[0]));
    int64_t scalars =
        stride != STRIDE_VARYING ? llabs(stride) * node->memory->stride / ir_access_size(node) : INT32_MAX;
    GroupForm form = plan_group_form(survey->plan, &survey->gang, node);
    if (form != GROUP_APART)
        return frequency.by_gang * lanes / 2 * (form == GROUP_PAIRED ? GATHER_TIME : 1);
    if (survey->gang.makes_assumptions && plan_tries_window(survey->plan, &survey->gang, node))
        return frequency.by_gang * WINDOW_TIME;
    if (survey->plan->is_across_blocks && node->memory->space == IR_VECTOR)
        return frequency.by_gang * lanes *
               (survey->plan->has_wide &&
                        plan_is_contiguous(node, survey->plan->wide.behaviours[node->args[0]->id].stride.y)
                    ? 1
                    : FAR_ACCESS_TIME);
    if (!survey->gang.makes_assumptions) /* the narrow gang keeps its code small */
        scalars = INT32_MAX;
    bool is_masked_move = node->op == IR_STORE && scalars <= MAX_PICKED_STRIDE && survey->plan->cpu->has_mask_registers;
    if (node->op != IR_LOAD && !is_masked_move)
        return frequency.by_thread * lanes * (LANE_LOOP_TIME + ir_cost(&ir_cpu_costs, node));
    return frequency.by_gang * (double)(scalars <= MAX_PICKED_STRIDE ? 2 * scalars : lanes * GATHER_TIME);
}

static void survey_access(Survey *survey, const IrNode *node, Frequency frequency) {
    const Behaviour *index = behaviour_of(survey, node->args[0]);
    bool runs_along = plan_is_contiguous(node, index->likely.x);
    bool runs_down = plan_is_contiguous(node, index->stride.y) && !runs_along;
    if (!plan_is_interleaved(survey->plan, node->memory)) {
        survey->along[0] += runs_along ? frequency.by_gang : 0;
        survey->along[1] += runs_down ? frequency.by_gang : 0;
        survey->has_columns |= runs_down && index->stride.x != 0;
    }
    bool is_run = plan_is_contiguous(node, expected_stride(survey, index));
    bool is_whole = index->stride.x == 0 || (is_run && !plan_is_interleaved(survey->plan, node->memory));
    if (node->op == IR_ATOMIC)
        is_whole = index->stride.x == 0 || plan_updates_runs(survey->plan, node, index->stride.x);
    bool is_doubtful = index->is_doubtful && survey->plan->cooperates;
    bool is_tested = index->may_be_consecutive && survey->gang.makes_assumptions;
    if (is_doubtful || !(is_whole || is_tested) || (node->op == IR_ATOMIC && !is_whole))
        survey->time += scattered_time(survey, node, frequency);
    if (is_whole || runs_down) {
        survey->size += index->speculated_nodes > 0 ? gang_parts(&survey->gang) * MAX_PICKED_STRIDE : 0;
        return;
    }
    /* Its code is a gather, a loop over the lanes, a run of shuffles, or an instruction for each lane. */
    bool is_for_each_lane =
        stride_is_small(index->stride.x) && plan_group_form(survey->plan, &survey->gang, node) == GROUP_APART;
    survey->size += (int64_t)gang_parts(&survey->gang) * (is_for_each_lane ? survey->gang.lanes : MAX_PICKED_STRIDE);
    survey->streams_in_loops |= frequency.loop && node->op == IR_LOAD && node->memory->space == IR_VECTOR &&
                                !index->may_be_consecutive && follows_counter(node->args[0], frequency.loop);
}

static bool comes_from_memory(const Survey *survey, const IrNode *bound, int depth) {
    if (behaviour_of(survey, bound)->stride.x != STRIDE_VARYING || depth == IR_MAX_TERMS)
        return false;
    for (int i = 0; ir_op_class(bound->op) == IR_PURE && i < ir_operand_count(bound); i++)
        if (comes_from_memory(survey, bound->args[i], depth + 1))
            return true;
    return bound->op == IR_LOAD;
}

static Frequency frequency_in_loop(Survey *survey, const IrNode *loop, Frequency frequency) {
    double trips = loop->trip_count >= 0 ? (double)loop->trip_count : TRIP_COUNT_GUESS;
    Frequency inner = {frequency.by_thread * trips, frequency.by_gang * trips, NULL};
    if (survey->plan->facts[loop->id].has_barrier)
        return inner;
    inner.loop = loop;
    survey->has_loops = true;
    int registers = registers_of_loop(survey, loop);
    survey->loop_registers = MAX(survey->loop_registers, registers);
    if (!behaviour_of(survey, loop)->diverges)
        return inner;
    survey->has_divergent_loops = true;
    survey->scalar_time += frequency.by_thread * survey->gang.lanes * MISPREDICTION_TIME;
    if (loop->op == IR_FOR &&
        (comes_from_memory(survey, loop->args[0], 0) || comes_from_memory(survey, loop->args[1], 0)))
        inner.by_gang *= RAGGED_LOOP_FACTOR;
    return inner;
}

static void survey_operation(Survey *survey, const IrNode *node, Frequency frequency) {
    const Gang *gang = &survey->gang;
    Stride stride = behaviour_of(survey, node)->stride;
    int time = ir_cost(&ir_cpu_costs, node);
    bool is_vector = stride.x == STRIDE_VARYING || node->op == IR_STORE;
    if (is_vector && (node->op == IR_DIV || node->op == IR_REM) && ir_type_is_integer(node->type) &&
        node->args[1]->op != IR_CONST)
        survey->time += frequency.by_gang * gang->lanes * LANE_DIVISION_TIME;
    survey->time += frequency.by_gang * (is_vector ? time : (double)time / SCALAR_ISSUE_RATIO);
    double issued = node->op == IR_ATOMIC ? time : (double)time / SCALAR_ISSUE_RATIO;
    survey->scalar_time += frequency.by_thread * gang->lanes * issued;
    if (time == 0 || (stride_is_uniform(stride) && node->op != IR_STORE))
        return;
    int instructions = node->op == IR_STORE ? gang_parts(gang) : stored_parts(gang, stride);
    survey->size += instructions;
    /* A load of a whole vector also takes up the cache's bandwidth. */
    int weight = node->op == IR_LOAD ? (is_vector ? 6 : 2) : 1 + is_vector;
    survey->cost += frequency.by_gang * instructions * weight;
}

static void survey_block(Survey *survey, const IrBlock *block, Frequency frequency) {
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        survey_operation(survey, node, frequency);
        if (node->memory && node->op != IR_CLEAR && !survey->plan->facts[node->id].is_queued)
            survey_access(survey, node, frequency);
        if (ir_op_class(node->op) == IR_CONTROL || node->op == IR_CHECK)
            survey->control_size += CONTROL_SIZE;
        else if (node->op == IR_BARRIER)
            survey->control_size += REGION_SIZE;
        Frequency inner = frequency;
        if (ir_op_is_loop(node->op)) {
            inner = frequency_in_loop(survey, node, frequency);
        } else if (node->op == IR_IF && behaviour_of(survey, node)->diverges) {
            inner.by_thread /= 2;
            survey->scalar_time += frequency.by_thread * survey->gang.lanes * MISPREDICTION_TIME / 4;
        }
        survey_block(survey, &node->other, inner);
        survey_block(survey, &node->body, inner);
    }
}

Survey plan_survey(const Plan *plan, Gang gang) {
    Survey survey = {.plan = plan, .gang = gang};
    plan_find_strides(plan, &survey.gang);
    survey_block(&survey, &plan->kernel->body, (Frequency){1, 1, NULL});
    survey.straight_registers = survey.has_loops ? 0 : peak_registers(&survey);
    return survey;
}
