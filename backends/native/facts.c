/* Cutting a kernel into regions at its barriers, and finding what must pass from one region to another.
 *
 * Nodes are numbered in order, so a branch, a loop and a region are each a range of ids. */
#include "backends/native/plan.h"

#include "core/ir/eval.h"

/* The largest expression that is computed again rather than stored. */
enum { MAX_RECOMPUTED_NODES = 40 };

typedef struct Finder {
    Plan *plan;
    uint32_t *sizes;    /* by id: the nodes in a recomputed expression */
    uint32_t *assigned; /* by a variable's id: the end of the latest region that sets it */
} Finder;

static bool is_input(const IrNode *node, IrOp op, uint32_t axis) {
    return node->op == op && node->index == axis;
}

static bool is_block_start(const IrKernel *kernel, const IrNode *node, uint32_t axis) {
    for (int i = 0; node->op == IR_MUL && i < 2; i++) {
        const IrNode *size = node->args[1 - i];
        if (is_input(node->args[i], IR_BLOCK_ID, axis) && size->op == IR_CONST)
            return size->bits == (IrBits)kernel->block[axis];
    }
    return false;
}

static int global_axis(const IrKernel *kernel, const IrNode *node) {
    if (node->op == IR_BLOCK_ID && kernel->block[node->index] == 1)
        return (int)node->index;
    for (int i = 0; node->op == IR_ADD && i < 2; i++) {
        const IrNode *thread = node->args[i];
        if (thread->op == IR_THREAD_ID && is_block_start(kernel, node->args[1 - i], thread->index))
            return (int)thread->index;
    }
    return -1;
}

static uint32_t end_of(const Plan *plan, const IrBlock *block, uint32_t at_least) {
    uint32_t end = block->count ? plan->facts[block->items[block->count - 1]->id].end : 0;
    return MAX(end, at_least);
}

/* True if the block holds a barrier. */
static bool describe_block(Plan *plan, const IrBlock *block) {
    bool has_barrier = false;
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        Facts *facts = &plan->facts[node->id];
        facts->node = node;
        facts->global_axis = plan->cooperates ? -1 : global_axis(plan->kernel, node);
        facts->has_barrier = node->op == IR_BARRIER;
        facts->has_barrier |= describe_block(plan, &node->other);
        facts->has_barrier |= describe_block(plan, &node->body);
        facts->end = end_of(plan, &node->other, end_of(plan, &node->body, node->id + 1));
        if (node->op == IR_GET)
            plan->facts[node->args[0]->id].last_read = MAX(plan->facts[node->args[0]->id].last_read, node->id);
        has_barrier |= facts->has_barrier;
    }
    return has_barrier;
}

static void find_uses(Plan *plan) {
    for (uint32_t id = plan->kernel->node_count; id-- > 0;) {
        const Facts *facts = &plan->facts[id];
        bool is_idle = facts->global_axis >= 0 || (facts->node->op == IR_MUL && !facts->is_used);
        for (int i = 0; !is_idle && i < ir_operand_count(facts->node); i++)
            plan->facts[facts->node->args[i]->id].is_used = true;
    }
}

Region plan_region_at(const Plan *plan, const IrBlock *block, size_t start) {
    size_t stop = start;
    while (stop < block->count && !plan->facts[block->items[stop]->id].has_barrier)
        stop++;
    Region region = {.statements = {.items = block->items + start, .count = stop - start},
                     .first = block->items[start]->id};
    region.end = end_of(plan, &region.statements, region.first);
    return region;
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
    for (int i = 0; is_computed(node) && i < ir_operand_count(node); i++)
        if (node->args[i]->id >= region->first && !finder->plan->facts[node->args[i]->id].is_early)
            return false;
    return is_computed(node);
}

static void find_jumps(Plan *plan, const Region *region) {
    const IrNode *loop = NULL;
    for (uint32_t id = region->first; id < region->end; id++) {
        const IrNode *node = plan->facts[id].node;
        loop = plan_is_long_loop(node) ? node : loop && id < plan->facts[loop->id].end ? loop : NULL;
        plan->facts[id].jumps =
            loop && node->op == IR_LOAD && node->memory->space == IR_VECTOR && node->args[0]->id >= loop->id;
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

void plan_find_facts(Plan *plan) {
    uint32_t count = plan->kernel->node_count;
    plan->facts = ARENA_ARRAY(plan->arena, Facts, count);
    describe_block(plan, &plan->kernel->body);
    find_uses(plan);
    Finder finder = {plan, ARENA_ARRAY(plan->arena, uint32_t, count), ARENA_ARRAY(plan->arena, uint32_t, count)};
    study_block(&finder, &plan->kernel->body);
}

int64_t plan_constant_turns(const IrNode *loop) {
    if (loop->op != IR_FOR || loop->type != IR_INT32 || loop->args[0]->op != IR_CONST || loop->args[1]->op != IR_CONST)
        return -1;
    int64_t distance = ir_bits_int(IR_INT32, loop->args[1]->bits) - ir_bits_int(IR_INT32, loop->args[0]->bits);
    return MAX(distance * loop->step + 1, 0);
}
