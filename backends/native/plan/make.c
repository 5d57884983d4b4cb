/* Making a plan, and laying out the workspace and the tiles that follow from it. */
#include "backends/native/plan/make.h"

#include "backends/native/plan/steps.h"
#include "core/ir/analysis/cost.h"
#include "core/ir/analysis/finish.h"

#include <string.h>

/* For each worker. It keeps every offset within an int32. */
#define MAX_WORKSPACE_BYTES ((size_t)1 << 30)

static size_t reserve(Plan *plan, size_t bytes) {
    size_t offset = plan->tiling.workspace_bytes;
    plan->tiling.workspace_bytes += (bytes + WORKSPACE_ALIGNMENT - 1) / WORKSPACE_ALIGNMENT * WORKSPACE_ALIGNMENT;
    return offset;
}

static void lay_out_workspace(Plan *plan) {
    const IrKernel *kernel = plan->kernel;
    size_t rows = plan->cooperates ? plan->block[1] * plan->block[2] : plan->wide.rows;
    size_t threads = rows * plan_parts_per_row(plan) * plan->lanes;
    /* Idle lanes may read and rewrite what lies just beyond a shared array. */
    size_t margin = gang_width(&plan->wide) * sizeof(int64_t);
    plan->memory_offsets = ARENA_ARRAY(plan->arena, size_t, kernel->memories.count);
    for (size_t i = 0; i < kernel->memories.count; i++) {
        const IrMemory *memory = kernel->memories.items[i];
        size_t bytes = (size_t)memory->length * memory->stride;
        if (memory->space == IR_PRIVATE)
            plan->memory_offsets[i] = reserve(plan, threads * bytes);
        else if (plan_is_interleaved(plan, memory))
            plan->memory_offsets[i] = reserve(plan, plan->lanes * bytes);
        else if (memory->space == IR_SHARED)
            plan->memory_offsets[i] = reserve(plan, margin + bytes + margin) + margin;
    }
    for (int i = 0; i < plan->queue.count; i++) {
        const IrMemory *list = plan->queue.lists[i].memory;
        plan->memory_offsets[list->id] = reserve(plan, (size_t)(QUEUE_BATCH + MAX_PARTS * MAX_LANES) * list->stride);
    }
    for (uint32_t id = 0; id < kernel->node_count; id++) {
        Facts *facts = &plan->facts[id];
        if (facts->is_carried && !plan_is_block_wide(plan, facts->node))
            facts->offset = reserve(plan, (facts->is_per_block ? (size_t)plan->lanes : threads) *
                                              plan_stored_size(facts->node->type));
    }
}

static void measure_loop(void *context, IrNode *node) {
    Workload *workload = context;
    if (plan_is_long_loop(node)) {
        workload->has_long_loops = true;
        workload->looping += ir_iteration_work(node);
    }
}

Workload plan_measure(const IrKernel *kernel) {
    Workload workload = {.operations = 1 + ir_block_work(&kernel->body) + kernel->private_bytes / sizeof(int32_t)};
    ir_walk(&kernel->body, measure_loop, &workload);
    return workload;
}

static void measure_tiles(Plan *plan) {
    Tiling *tiling = &plan->tiling;
    for (int axis = 0; axis < 3; axis++)
        tiling->per_block[axis] = plan->cooperates ? 1 : plan->block[axis];
    uint64_t threads = (uint64_t)tiling->width * tiling->height;
    if (plan->cooperates)
        threads *= ir_block_threads(plan->kernel);
    Workload workload = plan_measure(plan->kernel);
    tiling->has_long_loops = workload.has_long_loops;
    tiling->work = workload.operations * MAX(threads / plan->lanes, 1);
    tiling->vector_count = plan->kernel->vector_count;
    tiling->keeps_order = plan->kernel->has_fences;
}

/* From the facts on. */
static Survey decide(Plan *plan) {
    plan_find_groups(plan);
    plan_find_queue(plan);
    Survey part = plan_choose_gangs(plan);
    lay_out_workspace(plan);
    return part;
}

/* Whether lanes idle, and what gathers cost, depends on the data. So where scalar code has a chance it is compiled too,
 * and the scheduler times both. Its private arrays fit where the gang's do. */
static void consider_scalar(Plan *plan, const Survey *part) {
    if (plan->effort != EFFORT_FULL || plan->is_large || plan->cooperates || plan->kernel->has_warp_ops ||
        gang_is_square(&plan->wide) || part->scalar_time > part->time * SCALAR_CHANCE)
        return;
    plan->twin = arena_copy(plan->arena, plan, sizeof *plan);
    plan_choose_scalar(plan->twin);
    plan->tiling.has_twin = true;
}

/* Where lanes are blocks, a value is one for the whole gang only if neighbouring blocks agree on it too. */
static IrVariance variance_across_blocks(const IrKernel *kernel, const IrNode *node) {
    (void)kernel;
    bool is_blocks_own = node->op == IR_BLOCK_ID ? node->index == 0 : node->memory && node->memory->space == IR_SHARED;
    return is_blocks_own ? IR_VARYING : IR_UNIFORM;
}

static void find_divergent_barrier(void *found, IrNode *node) {
    *(bool *)found |=
        ir_op_class(node->op) == IR_CONTROL && node->variance != IR_UNIFORM && ir_contains_class(node, IR_SYNC);
}

/* The lanes past the last block repeat it, in step. So they must only load and store, and never wait for a block. */
static bool may_run_across_blocks(const Plan *plan) {
    const IrKernel *kernel = plan->kernel;
    for (size_t i = 0; i < kernel->memories.count; i++)
        if (kernel->memories.items[i]->space == IR_VECTOR && kernel->memories.items[i]->has_atomics)
            return false;
    return plan->effort == EFFORT_FULL && !plan->is_large && plan->cooperates && !kernel->has_warp_ops &&
           !kernel->has_fences && kernel->block[2] == 1 &&
           kernel->shared_bytes * plan->cpu->lanes <= ACROSS_BLOCKS_BUDGET;
}

/* A variable is left out, since each thread must find it as it was when the region started. */
static void mark_value_per_block(void *is_per_block, IrNode *node) {
    ((bool *)is_per_block)[node->id] = node->variance == IR_UNIFORM && node->op != IR_LOCAL;
}

/* Without one, a block spends its time on its vectors, which lanes of threads read best. */
static bool has_barrier_in_loop(const Plan *plan) {
    for (uint32_t id = 0; id < plan->kernel->node_count; id++)
        if (plan->facts[id].has_barrier && ir_op_is_loop(plan->facts[id].node->op))
            return true;
    return false;
}

/* The twin takes a tile's blocks one after another. */
static void add_twin_of_threads(Plan *across, const Plan *threads) {
    across->twin = arena_copy(across->arena, threads, sizeof *threads);
    plan_find_streams(across->twin);
    across->tiling.has_twin = true;
    across->tiling.workspace_bytes = MAX(across->tiling.workspace_bytes, threads->tiling.workspace_bytes);
}

/* A sorting network, a scan or an FFT in shared memory scatters the indices of neighbouring threads. But one thread of
 * several blocks has a single index, so with their arrays interleaved each access is a whole vector. */
static void consider_across_blocks(Plan *plan, double time, Goal goal) {
    IrKernel *kernel = ir_copy(plan->arena, plan->kernel);
    bool *is_per_block = ARENA_ARRAY(plan->arena, bool, kernel->node_count);
    ir_walk(&kernel->body, mark_value_per_block, is_per_block);
    ir_find_variance(kernel, variance_across_blocks);
    bool has_divergent_barrier = false;
    ir_walk(&kernel->body, find_divergent_barrier, &has_divergent_barrier);
    if (has_divergent_barrier)
        return;
    Plan across = {.arena = plan->arena,
                   .kernel = kernel,
                   .cpu = plan->cpu,
                   .effort = plan->effort,
                   .cooperates = true,
                   .is_across_blocks = true};
    plan_find_facts(&across);
    for (uint32_t id = 0; id < kernel->node_count; id++)
        across.facts[id].is_per_block = is_per_block[id];
    double percent = 100 * decide(&across).time / (time * plan->cpu->lanes / plan->lanes);
    bool is_clear = percent <= ACROSS_BLOCKS_PERCENT;
    bool is_close = percent <= ACROSS_BLOCKS_CHANCE_PERCENT && has_barrier_in_loop(plan) &&
                    memcmp(plan->tiling.axes, across.tiling.axes, sizeof across.tiling.axes) == 0;
    if (!(is_clear || is_close) || across.tiling.workspace_bytes > ACROSS_BLOCKS_BUDGET)
        return;
    if (goal.has_many_blocks) {
        if (!is_clear)
            add_twin_of_threads(&across, plan);
        *plan = across;
    }
    plan->tiling.depends_on_blocks = true;
}

bool plan_make(Plan *plan, Arena *arena, const IrKernel *kernel, const Cpu *cpu, Goal goal, Diag *diag) {
    kernel = plan_prepare(arena, kernel, &goal);
    *plan = (Plan){.arena = arena, .kernel = kernel, .cpu = cpu, .effort = goal.effort};
    plan->cooperates = kernel->has_barriers || kernel->shared_bytes > 0;
    plan_find_facts(plan);
    Survey part = decide(plan);
    if (may_run_across_blocks(plan))
        consider_across_blocks(plan, part.time, goal);
    measure_tiles(plan);
    plan_find_streams(plan);
    plan_find_reductions(plan);
    plan_find_callees(plan);
    consider_scalar(plan, &part);
    plan_dump(plan);
    if (plan->tiling.workspace_bytes <= MAX_WORKSPACE_BYTES)
        return true;
    return diag_error(diag, NO_SPAN, "the arrays of %s need %zu bytes on each core, but the limit is %zu", kernel->name,
                      plan->tiling.workspace_bytes, MAX_WORKSPACE_BYTES);
}
