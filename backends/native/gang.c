/* Choosing the axes, the wide gang's shape, and the tile that it sweeps.
 *
 * More parts hide the latency of a loop's chains of operations, until its variables no longer fit in registers. More
 * rows share whatever depends on x alone, as a hand-written matrix product does. Every part costs time to compile. */
#include "backends/native/plan.h"

#include <assert.h>

enum {
    MAX_LOOP_PARTS = 8,
    MAX_DIVERGENT_PARTS = 4,    /* a gang stays in a loop until its last lane leaves */
    MAX_STRAIGHT_PARTS = 4,     /* without loops, the processor overlaps one gang with the next */
    STRAIGHT_BUDGET = 128,      /* operations on whole vectors, in all parts */
    REGISTERS_PER_PART = 8,     /* that straight code past that budget needs */
    CODE_BUDGET = 1200,         /* such operations in any gang */
    PRIVATE_BUDGET = 32 * 1024, /* bytes for a gang's private arrays */
    BAND_ROWS = 64,
    TURNS_GUESSED = 16, /* what a loop multiplies the weight of its contents by */
    MAX_WEIGHT = 1 << 20,
};

/* What the code for one gang would be like. Weighted sums count a loop's contents many times. */
typedef struct Survey {
    const Plan *plan;
    const Gang *gang;
    int64_t operations, cost;
    int64_t along[2];   /* weighted accesses that are contiguous along x, and along y but not x */
    int loop_registers; /* the most that one innermost loop carries from turn to turn */
    bool has_loops, has_divergent_loops;
    bool gathers_in_loops;
    bool has_columns;  /* an access that is contiguous along y, and scattered along x */
    uint32_t *counted; /* by a variable's id: the last loop that it was counted for, plus 1 */
} Survey;

static int stored_parts(const Gang *gang, Spread spread) {
    return (spread.x == STEP_ANY ? gang->columns : 1) * (spread.y == STEP_ANY ? gang->rows : 1);
}

static int registers_of(const Gang *gang, const IrNode *node) {
    Spread spread = gang->behaviours[node->id].spread;
    return spread.x == STEP_ANY ? stored_parts(gang, spread) * (int)plan_stored_size(node->type) / 4 : 0;
}

/* 0 for a loop with another inside. */
static int registers_of_loop(Survey *survey, const IrNode *loop) {
    const Gang *gang = survey->gang;
    bool holds_mask = gang->behaviours[loop->id].diverges && !survey->plan->cpu->has_mask_registers;
    int registers = holds_mask ? gang_parts(gang) : 0;
    for (uint32_t id = loop->id + 1; id < survey->plan->facts[loop->id].end; id++) {
        const IrNode *node = survey->plan->facts[id].node, *local = node->args[0];
        if (ir_op_is_loop(node->op))
            return 0;
        if (node->op == IR_SET && local->id < loop->id && survey->counted[local->id] != loop->id + 1) {
            survey->counted[local->id] = loop->id + 1;
            registers += registers_of(gang, local);
        }
    }
    return registers;
}

/* For one part. A load of a whole vector also takes up the cache's bandwidth. */
static int cost_of(const IrNode *node, Spread spread) {
    bool is_vector = spread.x == STEP_ANY;
    return node->op == IR_LOAD ? (is_vector ? 6 : 2) : is_vector ? 2 : 1;
}

static void survey_access(Survey *survey, const IrNode *node, int64_t weight) {
    const Gang *gang = survey->gang;
    const Behaviour *behaviour = &gang->behaviours[node->args[0]->id];
    Spread index = behaviour->spread;
    bool runs_along = plan_is_contiguous(node, index.x), runs_down = plan_is_contiguous(node, index.y) && !runs_along;
    survey->along[0] += runs_along ? weight : 0;
    survey->along[1] += runs_down ? weight : 0;
    survey->has_columns |= runs_down && index.x != 0;
    if (index.x == 0 || runs_along || runs_down)
        return;
    /* Its code is a run of shuffles, or an instruction for each lane. */
    survey->operations += (int64_t)gang_parts(gang) * survey->plan->lanes;
    survey->gathers_in_loops |=
        weight > 1 && node->op == IR_LOAD && node->memory->space == IR_VECTOR && !behaviour->may_run;
}

static void survey_block(Survey *survey, const IrBlock *block, int64_t weight) {
    const Gang *gang = survey->gang;
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        Spread spread = gang->behaviours[node->id].spread;
        bool is_free = node->op == IR_GET || node->op == IR_LOCAL || spread_is_uniform(spread);
        int operations = node->op == IR_STORE ? gang_parts(gang) : is_free ? 0 : stored_parts(gang, spread);
        survey->operations += operations;
        survey->cost += weight * operations * cost_of(node, spread);
        if (node->memory && node->op != IR_CLEAR)
            survey_access(survey, node, weight);
        bool repeats = ir_op_is_loop(node->op);
        if (repeats && !survey->plan->facts[node->id].has_barrier) {
            int registers = registers_of_loop(survey, node);
            survey->loop_registers = MAX(survey->loop_registers, registers);
            survey->has_loops = true;
            survey->has_divergent_loops |= gang->behaviours[node->id].diverges;
        }
        int64_t inner = repeats ? MIN(weight * TURNS_GUESSED, MAX_WEIGHT) : weight;
        survey_block(survey, &node->other, inner);
        survey_block(survey, &node->body, inner);
    }
}

static Survey survey_gang(const Plan *plan, Gang *gang) {
    plan_find_spreads(plan, gang);
    assert(gang->behaviours);
    Survey survey = {.plan = plan, .gang = gang};
    survey.counted = ARENA_ARRAY(plan->arena, uint32_t, plan->kernel->node_count);
    survey_block(&survey, &plan->kernel->body, 1);
    return survey;
}

static void set_axes(Plan *plan, int x, int y) {
    int *axes = plan->tiling.axes;
    axes[0] = x;
    axes[1] = y;
    axes[2] = 3 - x - y;
    for (int i = 0; i < 3; i++)
        plan->block[i] = plan->kernel->block[axes[i]];
    plan->lanes = plan->cpu->lanes;
    while (plan->cooperates && plan->lanes > 2 && plan->lanes / 2 >= plan->block[0])
        plan->lanes /= 2;
}

/* Lanes run along the first axis that the block has, unless memory runs along the next. */
void plan_choose_axes(Plan *plan) {
    const int32_t *block = plan->kernel->block;
    int x = block[0] > 1 ? 0 : block[1] > 1 ? 1 : block[2] > 1 ? 2 : 0;
    int y = block[(x + 1) % 3] > 1 || block[(x + 2) % 3] == 1 ? (x + 1) % 3 : (x + 2) % 3;
    set_axes(plan, x, y);
    if (block[y] < MIN(block[x], plan->lanes) || plan->kernel->has_warp_ops)
        return;
    Survey survey = survey_gang(plan, &(Gang){.columns = 1, .rows = 2});
    if (block[y] > 1 && survey.along[1] > survey.along[0])
        set_axes(plan, y, x);
}

/* Whether the kernel asks where in its block a thread is along x, so that a gang is best kept within one. */
static bool sees_blocks(const Plan *plan) {
    for (uint32_t id = 0; id < plan->kernel->node_count; id++) {
        const Facts *facts = &plan->facts[id];
        bool is_position = facts->node->op == IR_THREAD_ID || facts->node->op == IR_BLOCK_ID;
        if (is_position && (int)facts->node->index == plan->tiling.axes[0] && facts->is_used && facts->global_axis < 0)
            return true;
    }
    return false;
}

static bool fits_block(const Plan *plan, const Gang *gang, bool may_span_blocks) {
    int width = plan_width(plan, gang);
    if (plan->block[1] % gang->rows != 0)
        return false;
    if (plan->cooperates)
        return width <= plan->block[0];
    return may_span_blocks || plan->block[0] % width == 0 || plan->block[0] % plan->lanes != 0;
}

static bool fits_budgets(const Survey *survey) {
    const Plan *plan = survey->plan;
    size_t threads = (size_t)plan_width(plan, survey->gang) * survey->gang->rows;
    return threads * plan->kernel->private_bytes <= PRIVATE_BUDGET && survey->operations <= CODE_BUDGET &&
           survey->loop_registers <= plan->cpu->registers;
}

static bool is_affordable(const Survey *survey) {
    int parts = gang_parts(survey->gang);
    /* Long straight code gains from parts that overlap, so long as each has registers to work in. */
    if (!survey->has_loops && survey->operations > STRAIGHT_BUDGET &&
        parts * REGISTERS_PER_PART > survey->plan->cpu->registers)
        return false;
    /* Each lane may be following a cache line of its own. */
    if (survey->gathers_in_loops && survey->gang->columns > 1)
        return false;
    return (!survey->has_divergent_loops || parts <= MAX_DIVERGENT_PARTS) && fits_budgets(survey);
}

/* Neighbours in a plane tend to leave a loop together, so there the squarer gang wins; elsewhere the longer row. */
static bool is_better(const Survey *survey, const Survey *best) {
    if (!survey->has_loops)
        return false;
    if (survey->has_divergent_loops)
        return survey->gang->columns > 1;
    return survey->cost < best->cost;
}

static bool makes_assumptions(const Plan *plan, const Gang *gang) {
    for (uint32_t id = 0; id < plan->kernel->node_count; id++)
        if (gang->behaviours[id].is_assumed)
            return true;
    return false;
}

/* The best affordable gang of that many parts, if there is one. */
static bool try_parts(Plan *plan, int parts, bool may_span_blocks) {
    Survey best = {0};
    for (int rows = 1; rows <= parts; rows *= 2) {
        Gang gang = {.columns = parts / rows, .rows = rows, .makes_assumptions = true};
        if (!fits_block(plan, &gang, may_span_blocks))
            continue;
        Survey survey = survey_gang(plan, &gang);
        if (is_affordable(&survey) && (!best.plan || is_better(&survey, &best))) {
            best = survey;
            plan->wide = gang;
        }
    }
    return best.plan;
}

/* A square gang can transpose in its registers. */
static bool try_square(Plan *plan) {
    Gang gang = {.columns = 1, .rows = plan->lanes, .makes_assumptions = true};
    if (!fits_block(plan, &gang, true))
        return false;
    Survey survey = survey_gang(plan, &gang);
    plan->wide = gang;
    return survey.has_columns && !survey.has_divergent_loops && fits_budgets(&survey);
}

/* False if the narrow gang is as good. */
static bool choose_wide(Plan *plan, const Survey *narrow) {
    if (try_square(plan))
        return true;
    bool may_span_blocks = !sees_blocks(plan);
    for (int parts = narrow->has_loops ? MAX_LOOP_PARTS : MAX_STRAIGHT_PARTS; parts > 0; parts /= 2)
        if (try_parts(plan, parts, may_span_blocks))
            return parts > 1 || makes_assumptions(plan, &plan->wide);
    return false;
}

/* Going down a band of rows before going along keeps in cache what the rows share. Otherwise long runs of memory, which
 * the processor fetches ahead, are better. */
static void choose_tile(Plan *plan) {
    Survey plane = plan->block[1] > 1 ? survey_gang(plan, &(Gang){.columns = 1, .rows = 2}) : (Survey){0};
    bool is_banded = plane.has_columns || (plane.has_loops && !plane.has_divergent_loops && plan->wide.rows > 1);
    plan->tiling.width = plan->cooperates ? 1 : plan_width(plan, &plan->wide);
    plan->tiling.height = plan->cooperates ? 1 : is_banded ? BAND_ROWS : plan->wide.rows;
}

void plan_choose_gang(Plan *plan) {
    bool is_warp = plan->kernel->has_warp_ops;
    plan->narrow = (Gang){.columns = is_warp ? IR_WARP_SIZE / plan->lanes : 1, .rows = 1};
    Survey narrow = survey_gang(plan, &plan->narrow);
    plan->has_wide = plan->effort == EFFORT_FULL && !is_warp && choose_wide(plan, &narrow);
    if (!plan->has_wide)
        plan->wide = plan->narrow;
    choose_tile(plan);
}
