/* Choosing the axes, the shapes of the gangs, and the tile that they sweep.
 *
 * More parts hide the latency of a loop's chains of operations, until its variables no longer fit in registers. More
 * rows share whatever depends on x alone, as a hand-written matrix product does. Every part costs time to compile. */
#include "backends/native/plan/steps.h"

static Survey survey_shape(const Plan *plan, int columns, int rows) {
    return plan_survey(plan, (Gang){.lanes = plan->lanes, .columns = columns, .rows = rows, .makes_assumptions = true});
}

static bool sees_blocks(const Plan *plan) {
    for (uint32_t id = 0; id < plan->kernel->node_count; id++) {
        const Facts *facts = &plan->facts[id];
        bool is_position = facts->node->op == IR_THREAD_ID || facts->node->op == IR_BLOCK_ID;
        if (is_position && (int)facts->node->index == plan->tiling.axes[0] && facts->is_used && facts->global_axis < 0)
            return true;
    }
    return false;
}

static void set_axes(Plan *plan, int x, int y) {
    int *axes = plan->tiling.axes;
    axes[0] = x;
    axes[1] = y;
    axes[2] = 3 - x - y;
    for (int axis = 0; axis < 3; axis++)
        plan->block[plan_thread_axis(plan, axis)] = plan->kernel->block[axis];
    plan->sees_blocks = sees_blocks(plan);
    plan->lanes = plan->cpu->lanes;
    while (plan->cooperates && !plan->is_across_blocks && plan->lanes > 2 && plan->lanes / 2 >= plan->block[0])
        plan->lanes /= 2;
}

/* Lanes run along the first axis that the block has, unless memory runs along the next. */
static void choose_axes(Plan *plan) {
    const int32_t *block = plan->kernel->block;
    if (plan->is_across_blocks) {
        set_axes(plan, 0, 1);
        return;
    }
    int x = 0;
    while (x < 3 && block[x] == 1)
        x++;
    x %= 3;
    int y = block[(x + 1) % 3] > 1 || block[(x + 2) % 3] == 1 ? (x + 1) % 3 : (x + 2) % 3;
    set_axes(plan, x, y);
    if (block[y] == 1 || block[y] < MIN(block[x], plan->lanes) || plan->kernel->has_warp_ops)
        return;
    Survey survey = plan_survey(plan, (Gang){.lanes = plan->lanes, .columns = 1, .rows = 2});
    if (survey.along[1] > survey.along[0])
        set_axes(plan, y, x);
}

static bool fits_block(const Plan *plan, int width, int rows) {
    if (plan->block[1] % rows != 0)
        return false;
    if (plan->cooperates)
        return width <= plan->block[0];
    return !plan->sees_blocks || plan->block[0] % width == 0 || plan->block[0] % plan->lanes != 0;
}

static bool fits_budgets(const Survey *survey) {
    const Plan *plan = survey->plan;
    size_t threads = (size_t)gang_width(&survey->gang) * survey->gang.rows;
    return threads * plan->kernel->private_bytes <= PRIVATE_BUDGET && survey->size <= CODE_BUDGET &&
           survey->loop_registers <= plan->cpu->registers;
}

static bool is_affordable(const Survey *survey) {
    int parts = gang_parts(&survey->gang);
    if (parts == 1) /* its assumptions make it smaller than the narrow gang, which is compiled anyway */
        return true;
    if (survey->straight_registers * 100 > survey->plan->cpu->registers * REGISTER_PRESSURE_PERCENT)
        return false;
    /* Each lane is following a cache line of its own, and the first-level cache has room for few more. */
    if (survey->streams_in_loops && survey->gang.columns > 1)
        return false;
    return (!survey->has_divergent_loops || parts <= MAX_DIVERGENT_PARTS) && fits_budgets(survey);
}

/* Neighbours in a plane tend to leave a loop together, so there the squarer gang wins; elsewhere the longer row. */
static bool is_better(const Survey *survey, const Survey *best) {
    if (!survey->plan->kernel->has_loops)
        return false;
    if (survey->has_divergent_loops)
        return survey->gang.columns > 1;
    return survey->cost < best->cost;
}

static int count_assumptions(const Plan *plan, const Gang *gang) {
    int count = 0;
    for (uint32_t id = 0; id < plan->kernel->node_count; id++)
        count += gang->behaviours[id].is_assumed;
    return count;
}

/* The best affordable gang of that many parts, if there is one. */
static bool try_parts(Plan *plan, int parts) {
    Survey best = {0};
    for (int rows = 1; rows <= parts; rows *= 2) {
        if (!fits_block(plan, parts / rows * plan->lanes, rows))
            continue;
        Survey survey = survey_shape(plan, parts / rows, rows);
        if (is_affordable(&survey) && (!best.plan || is_better(&survey, &best)))
            best = survey;
    }
    plan->wide = best.gang;
    return best.plan;
}

/* A square gang can transpose in its registers. */
static bool try_square(Plan *plan) {
    if (!fits_block(plan, plan->lanes, plan->lanes))
        return false;
    Survey survey = survey_shape(plan, 1, plan->lanes);
    plan->wide = survey.gang;
    return survey.has_columns && !survey.has_divergent_loops && fits_budgets(&survey);
}

static bool has_bytes(const Plan *plan) {
    for (size_t i = 0; i < plan->kernel->memories.count; i++)
        if (plan->kernel->memories.items[i]->element == SCALAR_UINT8)
            return true;
    return false;
}

/* A row of that many parts' threads, in fewer parts. Only those must be affordable. */
static bool try_short_lanes(Plan *plan, int parts) {
    if (plan->cooperates || parts == 1 || !has_bytes(plan) || !fits_block(plan, parts * plan->lanes, 1))
        return false;
    Survey whole = survey_shape(plan, parts, 1);
    Gang *gang = &whole.gang;
    gang->short_bits = plan_find_short_lanes(plan, gang);
    if (!gang->short_bits || (whole.has_divergent_loops && parts > MAX_DIVERGENT_PARTS))
        return false;
    gang->lanes *= 32 / gang->short_bits;
    gang->columns /= 32 / gang->short_bits;
    plan->wide = *gang;
    Survey packed = survey_shape(plan, gang->columns, 1);
    return is_affordable(&packed);
}

/* False if the narrow gang is as good. */
static bool choose_wide(Plan *plan) {
    if (plan->kernel->has_warp_ops) {
        plan->wide = survey_shape(plan, plan->narrow.columns, 1).gang;
        return count_assumptions(plan, &plan->wide) > 0;
    }
    if (plan->is_across_blocks) {
        plan->wide = (Gang){.lanes = plan->lanes, .columns = 1, .rows = plan->lanes};
        plan_find_strides(plan, &plan->wide);
        return plan->block[1] % plan->lanes == 0;
    }
    if (try_square(plan))
        return true;
    for (int parts = plan->kernel->has_loops ? MAX_LOOP_PARTS : MAX_STRAIGHT_PARTS; parts > 0; parts /= 2) {
        if (try_short_lanes(plan, parts) || try_parts(plan, parts))
            return parts > 1 || count_assumptions(plan, &plan->wide) > 0;
    }
    return false;
}

/* As in a matrix product, where every row goes down the same columns. */
static bool rows_share_a_load(const Plan *plan) {
    for (uint32_t id = 0; id < plan->kernel->node_count; id++) {
        const IrNode *node = plan->facts[id].node;
        if (node->op != IR_LOAD || node->memory->space != IR_VECTOR)
            continue;
        Stride stride = plan->wide.behaviours[node->args[0]->id].stride;
        if (stride.x != 0 && stride.y == 0)
            return true;
    }
    return false;
}

/* Going down a band of rows before going along keeps in cache what the rows share. Otherwise long runs of memory, which
 * the processor fetches ahead, are better. */
static void choose_tile(Plan *plan) {
    Tiling *tiling = &plan->tiling;
    if (plan->cooperates) {
        tiling->width = plan->is_across_blocks ? plan->lanes : 1;
        tiling->height = 1;
        return;
    }
    Survey plane = plan->block[1] > 1 ? survey_shape(plan, 1, 2) : (Survey){0};
    bool loops_in_step = plane.has_loops && !plane.has_divergent_loops && plan->wide.rows > 1;
    tiling->is_banded = plane.has_columns || (loops_in_step && rows_share_a_load(plan));
    tiling->width = gang_width(&plan->wide);
    tiling->height = tiling->is_banded ? BAND_ROWS : plan->wide.rows;
}

/* Running a thread again changes nothing if it reads nothing that any thread writes. */
static bool is_idempotent(const Plan *plan) {
    const IrKernel *kernel = plan->kernel;
    for (size_t i = 0; i < kernel->memories.count; i++) {
        const IrMemory *memory = kernel->memories.items[i];
        if (memory->space == IR_VECTOR && memory->is_read && memory->is_written)
            return false;
    }
    return kernel->vectors_are_distinct && !plan->cooperates && !plan->sees_blocks && !kernel->has_warp_ops;
}

static void choose_narrow(Plan *plan) {
    int columns = plan->kernel->has_warp_ops ? IR_WARP_SIZE / plan->lanes : 1;
    plan->narrow = (Gang){.lanes = plan->lanes, .columns = columns, .rows = 1};
    plan_find_strides(plan, &plan->narrow);
}

/* Only AVX-512 can mask the lanes of a vector of bytes. */
static bool masks_are_quick(const Plan *plan) {
    for (size_t i = 0; i < plan->kernel->memories.count; i++)
        if (ir_memory_is_narrow(plan->kernel->memories.items[i]) && !plan->cpu->has_mask_registers)
            return false;
    return true;
}

/* Its runs start at any thread, whereas what a thread keeps across a barrier is stored by whole parts. A loop waits on
 * its chain of operations, so there a second part costs little. */
static void choose_remainder(Plan *plan, const Survey *part) {
    if (!plan->has_wide || plan->cooperates || plan->kernel->has_warp_ops || plan->tiling.is_banded ||
        !masks_are_quick(plan))
        return;
    double narrow_time = plan_survey(plan, plan->narrow).time;
    if (part->time * 100 > narrow_time * REMAINDER_PERCENT)
        return;
    const Gang *wide = &plan->wide;
    bool has_two_parts = part->has_loops && wide->rows == 1 && wide->columns >= 4;
    plan->remainder = (Gang){.lanes = plan->lanes,
                             .columns = has_two_parts ? 2 : 1,
                             .rows = wide->rows,
                             .makes_assumptions = true,
                             .behaviours = wide->behaviours};
    double time = part->time + count_assumptions(plan, wide) * HORIZON_TIME;
    plan->remainder_cost = 1 + (int)(plan->lanes * time / narrow_time);
}

Survey plan_choose_gangs(Plan *plan) {
    choose_axes(plan);
    choose_narrow(plan);
    Survey part = plan->effort == EFFORT_FULL ? survey_shape(plan, 1, 1) : (Survey){0};
    plan->is_large = part.size + part.control_size > LARGE_SIZE || plan->kernel->has_calls;
    plan->is_tangled = part.control_size > TANGLED_SIZE;
    plan->has_wide = plan->effort == EFFORT_FULL && !plan->is_large && choose_wide(plan);
    if (!plan->has_wide)
        plan->wide = plan->narrow;
    plan->is_idempotent = is_idempotent(plan);
    choose_tile(plan);
    choose_remainder(plan, &part);
    return plan->is_across_blocks ? survey_shape(plan, 1, 1) : part; /* which asks about the wide gang */
}

void plan_choose_scalar(Plan *plan) {
    plan->lanes = 1;
    choose_narrow(plan);
    plan->has_wide = plan->tiling.is_banded = false;
    plan->remainder_cost = 0;
    plan->wide = plan->narrow;
}
