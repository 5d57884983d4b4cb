/* Running a region for one gang, and passing values from region to region.
 *
 * What the whole block shares is held twice. Every gang starts from the committed value and leaves a pending one,
 * which is committed when they have all run. */
#include "backends/native/emit/gangs.h"

#include "backends/native/emit/statements.h"
#include "backends/native/emit/storage.h"

void gang_begin(Emitter *emitter, const Gang *gang) {
    emitter->gang = gang;
    emitter->epoch++;
    emitter->mask = NULL;
    emitter->run_start = NULL;
    emitter->faulted = NULL;
}

static void restore(Emitter *emitter, const IrNode *node) {
    Slot *slot = &emitter->slots[node->id];
    Lanes value = plan_is_block_wide(emitter->plan, node)
                      ? lanes_uniform(node->type, emit_read(emitter, slot->committed))
                      : storage_restore(emitter, node);
    slot->lanes = node->op == IR_LOCAL ? variable_create(emitter, node->type, value.stride) : value;
    if (node->op == IR_LOCAL)
        variable_set(emitter, &slot->lanes, &value);
}

void gang_obtain(Emitter *emitter, const IrNode *node, uint32_t first) {
    Slot *slot = &emitter->slots[node->id];
    if (slot->epoch == emitter->epoch || node->op == IR_FOR)
        return;
    slot->epoch = emitter->epoch;
    if (node->id < first && facts_of(emitter, node)->is_carried) {
        restore(emitter, node);
        return;
    }
    for (int i = 0; i < ir_operand_count(node); i++)
        gang_obtain(emitter, node->args[i], first);
    emitter->is_early = true;
    emit_statement(emitter, node);
    emitter->is_early = false;
}

static void enter_region(Emitter *emitter, const Region *region) {
    for (uint32_t id = region->first; id < region->end; id++) {
        const IrNode *node = emitter->plan->facts[id].node;
        for (int i = 0; i < ir_operand_count(node); i++)
            if (node->args[i]->id < region->first)
                gang_obtain(emitter, node->args[i], region->first);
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

void gang_commit(Emitter *emitter, const Region *region) {
    for (uint32_t id = region->first; id < region->end; id++) {
        const IrNode *node = carried_by(emitter, emitter->plan->facts[id].node);
        if (node && plan_is_block_wide(emitter->plan, node))
            LLVMBuildStore(emitter->builder, emit_read(emitter, emitter->slots[node->id].pending),
                           emitter->slots[node->id].committed);
    }
}

/* The lanes from `from` up to `to` are active. */
static void run_masked(Emitter *emitter, const Region *region, LLVMValueRef from, LLVMValueRef to) {
    Lanes lane = {IR_INT32, {1, 0}, {LLVMBuildSub(emitter->builder, emitter->origin[0], from, "")}};
    if (from == emitter->origin[0])
        lane.parts[0] = emit_int(emitter, 0);
    Lanes count = lanes_uniform(IR_INT32, LLVMBuildSub(emitter->builder, to, from, ""));
    Lanes mask = lanes_binary(emitter, IR_BELOW, &lane, &count, gang_varying(emitter->gang));
    emitter->mask = &mask;
    emit_block(emitter, &region->statements);
    emitter->mask = NULL;
}

void gang_run_narrow(Emitter *emitter, const Region *region, LLVMValueRef x_start, LLVMValueRef x_end) {
    gang_begin(emitter, &emitter->plan->narrow);
    enter_region(emitter, region);
    if (x_end)
        run_masked(emitter, region, x_start ? x_start : emitter->origin[0], x_end);
    else
        emit_block(emitter, &region->statements);
    leave_region(emitter, region);
}

void gang_run_remainder(Emitter *emitter, const Region *region, LLVMValueRef x, LLVMValueRef run_start,
                        LLVMValueRef run_end) {
    emitter->origin[0] = x;
    gang_begin(emitter, &emitter->plan->remainder);
    emitter->run_start = run_start;
    run_masked(emitter, region, x, run_end);
}

void gang_run_wide(Emitter *emitter, const Region *region, LLVMValueRef x, LLVMValueRef run_start) {
    emitter->origin[0] = x;
    gang_begin(emitter, &emitter->plan->wide);
    emitter->run_start = run_start;
    enter_region(emitter, region);
    emit_block(emitter, &region->statements);
    leave_region(emitter, region);
}
