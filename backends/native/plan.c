/* Making a plan, and laying out the workspace and the tiles that follow from it. */
#include "backends/native/plan.h"

#include "core/ir/analysis/cost.h"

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
    size_t margin = kernel->shared_bytes ? plan_width(plan, &plan->wide) * sizeof(int64_t) : 0;
    reserve(plan, margin);
    plan->memory_offsets = ARENA_ARRAY(plan->arena, size_t, kernel->memories.count);
    for (size_t i = 0; i < kernel->memories.count; i++) {
        const IrMemory *memory = kernel->memories.items[i];
        size_t copies = memory->space == IR_PRIVATE ? threads : memory->space == IR_SHARED;
        plan->memory_offsets[i] = reserve(plan, copies * memory->length * memory->stride);
    }
    reserve(plan, margin);
    for (uint32_t id = 0; id < kernel->node_count; id++) {
        Facts *facts = &plan->facts[id];
        if (facts->is_carried && !plan_is_block_wide(plan, facts->node))
            facts->offset = reserve(plan, threads * plan_stored_size(facts->node->type));
    }
}

bool plan_is_long_loop(const IrNode *node) {
    return ir_op_is_loop(node->op) && (plan_constant_turns(node) < 0 || !ir_loop_is_short(node));
}

static uint64_t work_of_block(Workload *workload, const IrBlock *block) {
    uint64_t work = 0;
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        bool is_long = plan_is_long_loop(node);
        int64_t turns = is_long ? 1 : plan_constant_turns(node);
        workload->has_long_loops |= is_long;
        uint64_t turn = work_of_block(workload, &node->other) + work_of_block(workload, &node->body);
        workload->looping += is_long ? turn : 0;
        work += 1 + MAX(turns, 1) * turn;
    }
    return work;
}

Workload plan_measure(const IrKernel *kernel) {
    Workload workload = {0};
    workload.operations = 1 + work_of_block(&workload, &kernel->body) + kernel->private_bytes / sizeof(int32_t);
    return workload;
}

static void measure_tiles(Plan *plan) {
    Tiling *tiling = &plan->tiling;
    for (int axis = 0; axis < 3; axis++)
        tiling->per_block[axis] = plan->cooperates ? 1 : plan->block[axis];
    uint64_t threads = plan->cooperates ? (uint64_t)ir_block_threads(plan->kernel) : tiling->width * tiling->height;
    Workload workload = plan_measure(plan->kernel);
    tiling->has_long_loops = workload.has_long_loops;
    tiling->work = workload.operations * MAX(threads / plan->lanes, 1);
}

static bool is_tally(const Plan *plan, const IrMemory *memory, IrAtomic *atomic) {
    const IrNode *first = NULL;
    for (uint32_t id = 0; id < plan->kernel->node_count; id++) {
        const IrNode *node = plan->facts[id].node;
        if (node->memory != memory)
            continue;
        first = first ? first : node;
        if (node->op != IR_ATOMIC || plan->facts[id].is_used || !tally_may_regroup(node) ||
            node->atomic != first->atomic)
            return false;
        *atomic = node->atomic;
    }
    return first;
}

static void find_tallies(Plan *plan) {
    const IrKernel *kernel = plan->kernel;
    Tallies *tallies = &plan->tiling.tallies;
    plan->tiling.vector_count = kernel->vector_count;
    for (size_t i = 0; kernel->vectors_are_distinct && i < kernel->memories.count && tallies->count < MAX_TALLIES;
         i++) {
        const IrMemory *memory = kernel->memories.items[i];
        IrAtomic atomic;
        if (memory->space == IR_VECTOR && memory->has_atomics && memory->type != IR_VOID &&
            is_tally(plan, memory, &atomic))
            tallies->items[tallies->count++] = (Tally){memory->slot, memory->type, atomic};
    }
}

bool plan_make(Plan *plan, Arena *arena, const IrKernel *kernel, const Cpu *cpu, Effort effort, Diag *diag) {
    *plan = (Plan){.arena = arena, .kernel = kernel, .cpu = cpu, .effort = effort};
    plan->cooperates = kernel->has_barriers || kernel->shared_bytes > 0;
    plan_find_facts(plan);
    plan_choose_axes(plan);
    plan_choose_gang(plan);
    lay_out_workspace(plan);
    measure_tiles(plan);
    find_tallies(plan);
    if (plan->tiling.workspace_bytes <= MAX_WORKSPACE_BYTES)
        return true;
    return diag_error(diag, NO_SPAN, "the arrays of %s need %zu bytes on each core, but the limit is %zu", kernel->name,
                      plan->tiling.workspace_bytes, MAX_WORKSPACE_BYTES);
}
