/* Running a region for each gang, and passing values from region to region.
 *
 * What the whole block shares is held twice. Every gang starts from the committed value and leaves a pending one,
 * which is committed when they have all run. */
#include "backends/native/emitter.h"

static const Facts *facts_of(const Emitter *emitter, const IrNode *node) {
    return &emitter->plan->facts[node->id];
}

static void begin_gang(Emitter *emitter, const Gang *gang) {
    emitter->gang = gang;
    emitter->epoch++;
    emitter->mask = NULL;
    emitter->assumptions_hold = NULL;
    emitter->faulted = NULL;
}

static void restore(Emitter *emitter, const IrNode *node) {
    Slot *slot = &emitter->slots[node->id];
    Lanes value = plan_is_block_wide(emitter->plan, node)
                      ? lanes_uniform(node->type, emit_read(emitter, slot->committed))
                      : storage_restore(emitter, node);
    slot->lanes = node->op == IR_LOCAL ? variable_create(emitter, node->type, value.spread) : value;
    if (node->op == IR_LOCAL)
        variable_set(emitter, &slot->lanes, &value);
}

/* Gives the gang the value of a node from before the region, which starts at `first`, or of an early one within it.
 * The counter of a loop around the region is at hand already. */
static void obtain(Emitter *emitter, const IrNode *node, uint32_t first) {
    Slot *slot = &emitter->slots[node->id];
    if (slot->epoch == emitter->epoch || node->op == IR_FOR)
        return;
    slot->epoch = emitter->epoch;
    if (node->id < first && facts_of(emitter, node)->is_carried) {
        restore(emitter, node);
        return;
    }
    for (int i = 0; i < ir_operand_count(node); i++)
        obtain(emitter, node->args[i], first);
    emit_statement(emitter, node);
    if (behaviour_of(emitter, node)->is_assumed)
        emit_assumption(emitter, node);
}

static void enter_region(Emitter *emitter, const Region *region) {
    for (uint32_t id = region->first; id < region->end; id++) {
        const IrNode *node = emitter->plan->facts[id].node;
        for (int i = 0; i < ir_operand_count(node); i++)
            if (node->args[i]->id < region->first)
                obtain(emitter, node->args[i], region->first);
        if (behaviour_of(emitter, node)->is_assumed)
            obtain(emitter, node, region->first);
    }
}

/* The carried node that this one gives a value to, or NULL. */
static const IrNode *carried_by(const Emitter *emitter, const IrNode *node) {
    const IrNode *target = node->op == IR_SET ? node->args[0] : node;
    return facts_of(emitter, target)->is_carried ? target : NULL;
}

static void leave_region(Emitter *emitter, const Region *region) {
    unsigned saved = ++emitter->epoch;
    for (uint32_t id = region->first; id < region->end; id++) {
        const IrNode *node = carried_by(emitter, emitter->plan->facts[id].node);
        if (!node || emitter->slots[node->id].epoch == saved)
            continue;
        Slot *slot = &emitter->slots[node->id];
        slot->epoch = saved;
        Lanes value = node->op == IR_LOCAL ? variable_get(emitter, &slot->lanes) : slot->lanes;
        if (plan_is_block_wide(emitter->plan, node))
            LLVMBuildStore(emitter->builder, value.parts[0], slot->pending);
        else
            storage_save(emitter, node, &value);
    }
}

static void commit_region(Emitter *emitter, const Region *region) {
    for (uint32_t id = region->first; id < region->end; id++) {
        const IrNode *node = carried_by(emitter, emitter->plan->facts[id].node);
        if (node && plan_is_block_wide(emitter->plan, node))
            LLVMBuildStore(emitter->builder, emit_read(emitter, emitter->slots[node->id].pending),
                           emitter->slots[node->id].committed);
    }
}

/* `x_end` is NULL if all the lanes exist. */
static void run_narrow(Emitter *emitter, const Region *region, LLVMValueRef x_end) {
    begin_gang(emitter, &emitter->plan->narrow);
    enter_region(emitter, region);
    Lanes mask;
    if (x_end) {
        Lanes lane = {IR_INT32, {1, 0}, {emit_int(emitter, 0)}};
        Lanes count = lanes_uniform(IR_INT32, LLVMBuildSub(emitter->builder, x_end, emitter->origin[0], ""));
        mask = lanes_binary(emitter, IR_BELOW, &lane, &count, gang_varying(emitter->gang));
        emitter->mask = &mask;
    }
    emit_block(emitter, &region->statements);
    leave_region(emitter, region);
    emitter->mask = NULL;
}

/* Covers the wide gang's threads part by part. */
static void fall_back(Emitter *emitter, const Region *region, LLVMValueRef x_end, bool may_overhang) {
    const Plan *plan = emitter->plan;
    LLVMValueRef x = emitter->origin[0], y = emitter->origin[1];
    LLVMValueRef stop = emit_offset(emitter, x, plan_width(plan, &plan->wide));
    if (may_overhang)
        stop = LLVMBuildSelect(emitter->builder, LLVMBuildICmp(emitter->builder, LLVMIntULT, stop, x_end, ""), stop,
                               x_end, "");
    Sweep rows = sweep_begin(emitter, emit_int(emitter, 0), emit_int(emitter, plan->wide.rows), 1);
    Sweep columns = plan->wide.columns > 1 ? sweep_begin(emitter, x, stop, plan->lanes) : (Sweep){.counter = x};
    emitter->origin[0] = columns.counter;
    emitter->origin[1] = LLVMBuildAdd(emitter->builder, y, rows.counter, "");
    run_narrow(emitter, region, plan->block[0] % plan->lanes != 0 ? x_end : NULL);
    sweep_end(emitter, &columns);
    sweep_end(emitter, &rows);
    emitter->origin[0] = x;
    emitter->origin[1] = y;
}

static void expect(Emitter *emitter, LLVMValueRef condition, LLVMBasicBlockRef otherwise) {
    LLVMBasicBlockRef wide = llvm_add_block(emitter->unit, "wide");
    llvm_branch_likely(emitter->unit, condition, wide, otherwise);
    LLVMPositionBuilderAtEnd(emitter->builder, wide);
}

void emit_region(Emitter *emitter, const Region *region, LLVMValueRef x_end) {
    const Plan *plan = emitter->plan;
    int width = plan_width(plan, &plan->wide);
    bool may_overhang = plan->block[0] % width != 0;
    if (!plan->has_wide) {
        run_narrow(emitter, region, may_overhang ? x_end : NULL);
        return;
    }
    LLVMBasicBlockRef narrow = llvm_add_block(emitter->unit, "narrow"),
                      done = llvm_add_block(emitter->unit, "gang_done");
    if (may_overhang)
        expect(emitter,
               LLVMBuildICmp(emitter->builder, LLVMIntULE, emit_offset(emitter, emitter->origin[0], width), x_end, ""),
               narrow);
    begin_gang(emitter, &plan->wide);
    enter_region(emitter, region);
    bool has_assumptions = emitter->assumptions_hold;
    if (has_assumptions)
        expect(emitter, emitter->assumptions_hold, narrow);
    emit_block(emitter, &region->statements);
    leave_region(emitter, region);
    emit_jump(emitter, done, narrow);
    if (may_overhang || has_assumptions)
        fall_back(emitter, region, x_end, may_overhang);
    emit_jump(emitter, done, done);
}

/* Whether running it for one thread does all that running it for every thread would. */
static bool is_block_wide(const Emitter *emitter, const Region *region) {
    for (uint32_t id = region->first; id < region->end; id++) {
        const Facts *facts = &emitter->plan->facts[id];
        const IrNode *node = facts->node;
        if (node->op == IR_SET && node->args[0]->variance != IR_UNIFORM)
            return false;
        if ((node->memory && node->memory->space == IR_PRIVATE) ||
            (node->variance != IR_UNIFORM && !facts->is_recomputed))
            return false;
    }
    return true;
}

static void start_at_first_thread(Emitter *emitter) {
    for (int axis = 0; axis < 3; axis++)
        emitter->origin[axis] = emit_int(emitter, 0);
}

/* As `obtain`, for the first thread alone. */
static LLVMValueRef first_value(Emitter *emitter, const IrNode *node, uint32_t first) {
    start_at_first_thread(emitter);
    begin_gang(emitter, &emitter->plan->narrow);
    obtain(emitter, node, first);
    const Lanes *value = lanes_of(emitter, node);
    if (value->spread.x != STEP_ANY)
        return value->parts[0];
    LLVMValueRef vector = node->type == IR_BOOL ? lanes_to_bits(emitter, value->parts[0]) : value->parts[0];
    return LLVMBuildExtractElement(emitter->builder, vector, emit_int(emitter, 0), "");
}

/* Threads agree on whatever controls a barrier. */
static LLVMValueRef value_for_block(Emitter *emitter, const IrNode *node) {
    return first_value(emitter, node, UINT32_MAX);
}

/* The condition of a region's only statement with an effect, if that is a branch with one arm. */
static const IrNode *sole_condition(const Emitter *emitter, const Region *region) {
    const IrNode *condition = NULL;
    for (size_t i = 0; i < region->statements.count; i++) {
        const IrNode *node = region->statements.items[i];
        bool is_kept = facts_of(emitter, node)->is_carried && !plan_is_block_wide(emitter->plan, node);
        if (node->op == IR_IF && node->other.count == 0 && !condition)
            condition = node->args[0];
        else if (ir_op_class(node->op) > IR_READ || is_kept)
            return NULL;
    }
    return condition;
}

/* A region that is `if t < n then ...`, as in a reduction, has nothing for the gangs beyond n. */
static LLVMValueRef busy_threads(Emitter *emitter, const Region *region) {
    const Plan *plan = emitter->plan;
    LLVMValueRef all = emit_int(emitter, plan->block[0]);
    const IrNode *test = sole_condition(emitter, region);
    if (!test || (test->op != IR_LT && test->op != IR_LE && test->op != IR_EQ) || facts_of(emitter, test)->is_carried)
        return all;
    const IrNode *thread = test->args[0], *bound = test->args[1];
    if (thread->op != IR_THREAD_ID || (int)thread->index != plan->tiling.axes[0] || bound->variance != IR_UNIFORM ||
        (bound->id >= region->first && !facts_of(emitter, bound)->is_early))
        return all;
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef limit = first_value(emitter, bound, region->first);
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULT, limit, all, ""),
                           emit_offset(emitter, limit, test->op != IR_LT), all, "");
}

static void run_for_block(Emitter *emitter, const Region *region) {
    const Plan *plan = emitter->plan;
    if (is_block_wide(emitter, region)) {
        start_at_first_thread(emitter);
        run_narrow(emitter, region, NULL);
    } else {
        int steps[3] = {plan_width(plan, &plan->wide), plan->wide.rows, 1};
        LLVMValueRef ends[3] = {busy_threads(emitter, region), emit_int(emitter, plan->block[1]),
                                emit_int(emitter, plan->block[2])};
        Sweep sweeps[3];
        for (int axis = 2; axis >= 0; axis--) {
            sweeps[axis] = sweep_begin(emitter, emit_int(emitter, 0), ends[axis], steps[axis]);
            emitter->origin[axis] = sweeps[axis].counter;
        }
        emit_region(emitter, region, emit_int(emitter, plan->block[0]));
        for (int axis = 0; axis < 3; axis++)
            sweep_end(emitter, &sweeps[axis]);
    }
    commit_region(emitter, region);
}

void emit_cooperative_block(Emitter *emitter, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++) {
        Region region = plan_region_at(emitter->plan, block, i);
        if (region.statements.count > 0)
            run_for_block(emitter, &region);
        i += region.statements.count;
        if (i < block->count && block->items[i]->op != IR_BARRIER)
            emit_uniform_control(emitter, block->items[i], emit_cooperative_block, value_for_block);
    }
}
