/* Cutting a kernel into regions at its barriers, and finding what must pass from one region to another.
 *
 * Nodes are numbered in order, so a branch, a loop and a region are each a range of ids. */
#include "backends/native/plan/steps.h"
#include "core/ir/analysis/cost.h"

typedef struct Finder {
    Plan *plan;
    uint32_t *sizes;    /* by id: the nodes in a recomputed expression */
    uint32_t *assigned; /* by a variable's id: the end of the latest region that sets it */
} Finder;

bool plan_is_long_loop(const IrNode *node) {
    return ir_op_is_loop(node->op) && !ir_loop_is_short(node);
}

static bool is_lane_id(const IrKernel *kernel, const IrNode *node) {
    if (!kernel->has_warp_ops || node->type != IR_INT32 || (node->op != IR_AND && node->op != IR_REM) ||
        node->args[1]->op != IR_CONST || node->args[1]->bits != IR_WARP_SIZE - (node->op == IR_AND))
        return false;
    IrAffine form = ir_affine(node->args[0], NULL);
    for (int i = 0; i < form.count; i++) {
        const IrNode *term = form.terms[i].node;
        bool is_x = term->op == IR_THREAD_ID && term->index == 0;
        bool is_id =
            term->op == IR_THREAD_ID || (term->op == IR_BLOCK_ID && form.terms[i].factor == kernel->block[term->index]);
        if (!is_x && !(is_id && form.terms[i].factor > 0 && form.terms[i].factor % IR_WARP_SIZE == 0 &&
                       form.terms[i].factor <= MAX_BLOCK_THREADS))
            return false;
    }
    bool may_wrap = node->op == IR_REM && form.count > 2;
    return form.constant == 0 && ir_affine_factor(&form, IR_THREAD_ID, 0) == 1 && !may_wrap;
}

/* What the node is a function of. */
static void find_sources(Plan *plan, const IrNode *node) {
    Facts *facts = &plan->facts[node->id];
    facts->is_fixed = facts->is_literal = facts->is_in_block = ir_op_class(node->op) == IR_PURE;
    for (int i = 0; i < ir_operand_count(node); i++) {
        const Facts *operand = &plan->facts[node->args[i]->id];
        facts->is_fixed &= operand->is_fixed;
        facts->is_literal &= operand->is_literal;
        facts->is_in_block &= operand->is_in_block;
    }
    facts->is_lane_id = is_lane_id(plan->kernel, node);
    facts->is_fixed |= node->op == IR_PARAM || node->op == IR_GRID_SIZE;
    facts->is_literal |= facts->is_lane_id;
    facts->is_in_block |= node->op == IR_THREAD_ID;
}

/* True if the block holds a barrier. */
static bool describe_block(Plan *plan, const IrBlock *block, const IrNode *control) {
    bool has_barrier = false;
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        Facts *facts = &plan->facts[node->id];
        facts->node = node;
        facts->control = control;
        facts->is_in_body = control && block == &control->body;
        facts->global_axis = plan->cooperates ? -1 : ir_global_id_axis(plan->kernel, node);
        find_sources(plan, node);
        facts->has_barrier = node->op == IR_BARRIER;
        facts->has_barrier |= describe_block(plan, &node->other, node);
        facts->has_barrier |= describe_block(plan, &node->body, node);
        has_barrier |= facts->has_barrier;
    }
    return has_barrier;
}

static void find_uses(Plan *plan) {
    for (uint32_t id = plan->kernel->node_count; id-- > 0;) {
        const Facts *facts = &plan->facts[id];
        const IrNode *node = facts->node;
        /* A loop comes before its head, so its condition has been marked already. */
        bool is_idle =
            facts->global_axis >= 0 || facts->is_lane_id || (ir_op_class(node->op) == IR_PURE && !facts->is_used);
        for (int i = 0; i < ir_operand_count(node); i++) {
            Facts *operand = &plan->facts[node->args[i]->id];
            operand->is_used |= !is_idle;
            operand->is_in_index |= node->memory ? i == 0 : facts->is_in_index && ir_op_class(node->op) == IR_PURE;
            if (node->op != IR_SET || i > 0)
                operand->last_use = MAX(operand->last_use, id);
        }
    }
}

static void mark_condition(void *context, IrNode *node) {
    Plan *plan = context;
    if (node->op == IR_WHILE)
        plan->facts[node->args[0]->id].is_used = true;
    if (node->op == IR_CHECK && node->args[0]->op == IR_BELOW)
        plan->facts[node->args[0]->id].is_bounds_test = true;
}

Region plan_region_at(const Plan *plan, const IrBlock *block, size_t start) {
    size_t stop = start;
    while (stop < block->count && !plan->facts[block->items[stop]->id].has_barrier)
        stop++;
    Region region = {.statements = {.items = block->items + start, .count = stop - start},
                     .first = block->items[start]->id};
    region.end = stop > start ? block->items[stop - 1]->end : region.first;
    return region;
}

bool plan_region_transposes(const Plan *plan, const Region *region) {
    bool has_columns = false;
    for (uint32_t id = region->first; plan->has_wide && id < region->end; id++) {
        const IrNode *node = plan->facts[id].node;
        if ((node->op == IR_LOAD || node->op == IR_STORE) && node->memory->space == IR_VECTOR) {
            Stride index = plan->wide.behaviours[node->args[0]->id].stride;
            has_columns |= index.x != 0 && plan_is_contiguous(node, index.y);
        }
    }
    return has_columns && ir_block_cost(&ir_size_costs, &region->statements) * plan->lanes <= CODE_BUDGET;
}

static bool is_computed(const IrNode *node) {
    return ir_op_class(node->op) == IR_PURE || ir_op_class(node->op) == IR_INPUT;
}

static void decide_recomputing(Finder *finder, const IrNode *node) {
    Plan *plan = finder->plan;
    bool is_uniform = node->variance == IR_UNIFORM;
    bool is_cheap = is_computed(node) && (is_uniform || !ir_type_is_float(node->type));
    uint32_t size = 1;
    for (int i = 0; is_cheap && i < ir_operand_count(node); i++) {
        const IrNode *operand = node->args[i];
        is_cheap = plan->facts[operand->id].is_recomputed || plan_is_block_wide(plan, operand);
        size += finder->sizes[operand->id];
    }
    plan->facts[node->id].is_recomputed = is_cheap && size <= MAX_RECOMPUTED_NODES;
    finder->sizes[node->id] = plan->facts[node->id].is_recomputed ? size : 0;
}

static void need_later(Plan *plan, const IrNode *node) {
    Facts *facts = &plan->facts[node->id];
    facts->is_carried = !facts->is_recomputed;
    for (int i = 0; facts->is_recomputed && i < ir_operand_count(node); i++)
        need_later(plan, node->args[i]);
}

static bool is_early(const Finder *finder, const Region *region, const IrNode *node) {
    if (node->op == IR_GET)
        return node->args[0]->id < region->first && finder->assigned[node->args[0]->id] != region->end;
    if (!is_computed(node) && !(node->op == IR_LOAD && ir_is_read_only(finder->plan->kernel, node->memory)))
        return false;
    for (int i = 0; i < ir_operand_count(node); i++)
        if (node->args[i]->id >= region->first && !finder->plan->facts[node->args[i]->id].is_early)
            return false;
    return true;
}

static void find_jumps(Plan *plan, const Region *region) {
    const IrNode *loop = NULL;
    for (uint32_t id = region->first; id < region->end; id++) {
        const IrNode *node = plan->facts[id].node;
        loop = plan_is_long_loop(node) ? node : loop && id < loop->end ? loop : NULL;
        plan->facts[id].jumps = loop && (node->op == IR_LOAD || node->op == IR_STORE) &&
                                node->memory->space == IR_VECTOR && node->args[0]->id >= loop->id;
    }
}

static void study_region(Finder *finder, const Region *region) {
    Plan *plan = finder->plan;
    find_jumps(plan, region);
    for (uint32_t id = region->first; id < region->end; id++)
        if (plan->facts[id].node->op == IR_SET)
            finder->assigned[plan->facts[id].node->args[0]->id] = region->end;
    for (uint32_t id = region->first; id < region->end; id++) {
        const IrNode *node = plan->facts[id].node;
        decide_recomputing(finder, node);
        plan->facts[id].is_early = is_early(finder, region, node);
        for (int i = 0; i < ir_operand_count(node); i++)
            if (node->args[i]->id < region->first)
                need_later(plan, node->args[i]);
    }
}

static void study_block(Finder *finder, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++) {
        Region region = plan_region_at(finder->plan, block, i);
        study_region(finder, &region);
        i += region.statements.count;
        if (i == block->count)
            break;
        const IrNode *node = block->items[i];
        study_block(finder, &node->other);
        study_block(finder, &node->body);
        for (int k = 0; k < ir_operand_count(node); k++)
            need_later(finder->plan, node->args[k]);
    }
}

/* The variable is then itself the mask of the lanes that go on, which saves a register and an operation. */
static void negate_exit_flags(void *context, IrNode *loop) {
    Plan *plan = context;
    for (size_t i = 0; loop->op == IR_WHILE && i < loop->other.count; i++) {
        const IrNode *node = loop->other.items[i];
        if (node->op == IR_NOT && node->type == IR_BOOL && node->args[0]->op == IR_GET) {
            Facts *flag = &plan->facts[node->args[0]->args[0]->id];
            flag->is_negated = !flag->is_carried && plan->effort == EFFORT_FULL;
        }
    }
}

void plan_find_facts(Plan *plan) {
    uint32_t count = plan->kernel->node_count;
    plan->facts = ARENA_ARRAY(plan->arena, Facts, count);
    describe_block(plan, &plan->kernel->body, NULL);
    ir_walk(&plan->kernel->body, mark_condition, plan);
    find_uses(plan);
    Finder finder = {plan, ARENA_ARRAY(plan->arena, uint32_t, count), ARENA_ARRAY(plan->arena, uint32_t, count)};
    study_block(&finder, &plan->kernel->body);
    ir_walk(&plan->kernel->body, negate_exit_flags, plan);
}
