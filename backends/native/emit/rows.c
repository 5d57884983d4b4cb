/* Splitting edges from the interior. For `if x < w then a.(max (x - 1) 0)`, with w = 200 and gangs of 64 and 16:
 *
 *     narrow at 0;  wide at 16, 80 and 136, with no test among them;  narrow from 192
 *
 * At each place the assumptions' horizons say how long a run the wide gang can have. A plan with a remainder gang gives
 * that the runs that are too short, which here are thread 0 and the threads from 200 on. */
#include "backends/native/emit/rows.h"

#include "backends/native/emit/assumptions.h"
#include "backends/native/emit/gangs.h"

/* The narrow gang covers the threads up to `to`, part by part, in each of the wide gang's rows. `start` is NULL, or the
 * first thread that has not run yet. */
static void sweep_narrow(Emitter *emitter, const Region *region, LLVMValueRef start, LLVMValueRef to,
                         LLVMValueRef end) {
    const Plan *plan = emitter->plan;
    LLVMValueRef x = emitter->origin[0], y = emitter->origin[1];
    int step = gang_width(&plan->narrow);
    Sweep rows = sweep_begin(emitter, emit_int(emitter, 0), emit_int(emitter, plan->wide.rows), 1);
    Sweep columns = sweep_begin(emitter, x, to, step);
    emitter->origin[0] = columns.counter;
    emitter->origin[1] = LLVMBuildAdd(emitter->builder, y, rows.counter, "");
    gang_run_narrow(emitter, region, start, start || plan->block[0] % step != 0 ? end : NULL);
    sweep_end(emitter, &columns);
    sweep_end(emitter, &rows);
    emitter->origin[0] = x;
    emitter->origin[1] = y;
}

typedef LIST(const IrNode *) NodeList;

/* Finds the assumed nodes that a region has, or computes again from an earlier one. */
static void find_assumed(Emitter *emitter, const IrNode *node, const Region *region, NodeList *assumed) {
    Slot *slot = &emitter->slots[node->id];
    if (slot->epoch == emitter->epoch || (node->id < region->first && !facts_of(emitter, node)->is_recomputed))
        return;
    slot->epoch = emitter->epoch;
    for (int i = 0; i < ir_operand_count(node); i++)
        if (node->args[i]->id < region->first)
            find_assumed(emitter, node->args[i], region, assumed);
    if (emitter->plan->wide.behaviours[node->id].is_assumed && facts_of(emitter, node)->is_used)
        LIST_PUSH(emitter->plan->arena, assumed, node);
}

static NodeList assumptions_of(Emitter *emitter, const Region *region) {
    NodeList assumed = {0};
    emitter->epoch++;
    for (uint32_t id = region->first; id < region->end; id++)
        find_assumed(emitter, emitter->plan->facts[id].node, region, &assumed);
    return assumed;
}

static void keep_for_run(Emitter *emitter, const IrNode *node, const Region *region) {
    Slot *slot = &emitter->slots[node->id];
    gang_obtain(emitter, node, region->first);
    slot->at_run_start = arena_copy(emitter->plan->arena, &slot->lanes, sizeof(Lanes));
    slot->run = emitter->origin[0];
}

/* LLVM would not move a load from a table out of the branch that guards it, nor therefore what is made of it. */
static void load_tables(Emitter *emitter, const Region *region) {
    for (uint32_t id = region->first; id < region->end; id++) {
        const Facts *facts = &emitter->plan->facts[id];
        if (facts->node->op == IR_LOAD && facts->is_early && behaviour_of(emitter, facts->node)->stride.x == 0)
            keep_for_run(emitter, facts->node, region);
    }
}

/* Whether the run can leave out the checks of a bounds test: it holds, or it is in an arm that the run does not take.
 */
static LLVMValueRef is_harmless(Emitter *emitter, const IrNode *test, const Region *region) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef result = lanes_of(emitter, test)->parts[0];
    for (const Facts *facts = facts_of(emitter, test); facts->control && facts->control->id >= region->first;
         facts = facts_of(emitter, facts->control)) {
        const IrNode *condition = facts->control->args[0];
        if (facts->control->op != IR_IF || behaviour_of(emitter, facts->control)->diverges ||
            (condition->id >= region->first && !facts_of(emitter, condition)->is_early))
            continue;
        gang_obtain(emitter, condition, region->first);
        LLVMValueRef holds = lanes_of(emitter, condition)->parts[0];
        result = LLVMBuildOr(builder, result, facts->is_in_body ? LLVMBuildNot(builder, holds, "") : holds, "");
    }
    return result;
}

/* How many threads from `origin` on the wide gang is right for. */
static LLVMValueRef measure_run(Emitter *emitter, const Region *region, NodeList assumed, LLVMValueRef end) {
    const Plan *plan = emitter->plan;
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef x = emitter->origin[0], length = LLVMBuildSub(builder, end, x, "");
    if (!plan->cooperates && plan->sees_blocks && plan->block[0] % gang_width(&plan->wide) == 0) {
        LLVMValueRef size = emit_int(emitter, plan->block[0]);
        length = emit_least(emitter, length, LLVMBuildSub(builder, size, LLVMBuildURem(builder, x, size, ""), ""));
    }
    /* A lane id, and a value that a warp shares, have their strides only within one warp. */
    if (plan->kernel->has_warp_ops)
        length = emit_least(emitter, length, emit_int(emitter, IR_WARP_SIZE));
    length = LLVMBuildZExt(builder, length, llvm_type(emitter->unit, IR_INT64, 1), "");
    gang_begin(emitter, &plan->wide);
    for (size_t i = 0; i < assumed.count; i++) {
        const IrNode *node = assumed.items[i];
        keep_for_run(emitter, node, region);
        length = emit_least(emitter, length, assumptions_horizon(emitter, node));
        if (facts_of(emitter, node)->is_bounds_test)
            length = LLVMBuildSelect(builder, is_harmless(emitter, node, region), length,
                                     LLVMConstNull(LLVMTypeOf(length)), "");
    }
    return LLVMBuildTrunc(builder, length, LLVMTypeOf(x), "");
}

/* Wide gangs, with no test among them, over a run that has room for one. Returns where they end. Where threads may run
 * twice, the second gang steps back to a whole part and the last to the run's end, so that none of it is left over. */
static LLVMValueRef sweep_run(Emitter *emitter, const Region *region, LLVMValueRef length) {
    const Plan *plan = emitter->plan;
    LLVMBuilderRef builder = emitter->builder;
    int width = gang_width(&plan->wide);
    LLVMValueRef start = emitter->origin[0];
    LLVMValueRef end =
        LLVMBuildAdd(builder, start, plan->is_idempotent ? length : emit_round_down(emitter, length, width), "");
    LLVMValueRef last = emit_offset(emitter, end, -width);
    if (!plan->cooperates)
        load_tables(emitter, region);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder), top = llvm_add_block(emitter->unit, "run");
    emit_jump(emitter, top, top);
    LLVMValueRef x = LLVMBuildPhi(builder, LLVMTypeOf(start), "");
    gang_run_wide(emitter, region, x, start);
    LLVMValueRef next = emit_offset(emitter, x, width);
    if (plan->is_idempotent)
        next = emit_least(emitter, width > plan->lanes ? emit_round_down(emitter, next, plan->lanes) : next, last);
    LLVMAddIncoming(x, (LLVMValueRef[]){start, next}, (LLVMBasicBlockRef[]){before, LLVMGetInsertBlock(builder)}, 2);
    LLVMBasicBlockRef after = llvm_add_block(emitter->unit, "run_done");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntNE, x, last, ""), top, after);
    LLVMPositionBuilderAtEnd(builder, after);
    return end;
}

/* Gives a short run to the remainder gang, unless so many have been so short that the narrow gang would have been a
 * part ahead. `debt` holds by how many threads it would be. Returns the block for when the run is not taken. */
static LLVMBasicBlockRef try_remainder(Emitter *emitter, const Region *region, LLVMValueRef length, LLVMValueRef debt) {
    const Plan *plan = emitter->plan;
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef owed = emit_offset(emitter, emit_read(emitter, debt), plan->remainder_cost);
    owed = LLVMBuildSub(builder, owed, emit_least(emitter, owed, length), "");
    LLVMValueRef pays = LLVMBuildICmp(builder, LLVMIntULE, owed, emit_int(emitter, plan->lanes), "");
    LLVMBasicBlockRef declined =
        emit_when(emitter, LLVMBuildAnd(builder, pays, LLVMBuildIsNotNull(builder, length, ""), ""));
    LLVMBuildStore(builder, owed, debt);
    LLVMValueRef start = emitter->origin[0], end = LLVMBuildAdd(builder, start, length, "");
    Sweep parts = sweep_begin(emitter, start, end, gang_width(&plan->remainder));
    gang_run_remainder(emitter, region, parts.counter, start, end);
    sweep_end(emitter, &parts);
    emitter->origin[0] = start;
    return declined;
}

/* Gangs that may not overlap would stay astride cache lines to the end of a long run, so one that starts within a part
 * is cut at the end of that. */
static LLVMValueRef cut_to_align(Emitter *emitter, LLVMValueRef length) {
    const Plan *plan = emitter->plan;
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef back = LLVMBuildNeg(builder, emitter->origin[0], "");
    LLVMValueRef head = LLVMBuildAnd(builder, back, emit_int(emitter, plan->lanes - 1), "");
    LLVMValueRef is_long =
        LLVMBuildICmp(builder, LLVMIntUGE, length, emit_int(emitter, 4 * gang_width(&plan->wide)), "");
    return LLVMBuildSelect(builder, LLVMBuildAnd(builder, is_long, LLVMBuildIsNotNull(builder, head, ""), ""), head,
                           length, "");
}

static LLVMValueRef read_volatile(Emitter *emitter, LLVMValueRef variable) {
    LLVMValueRef value = emit_read(emitter, variable);
    LLVMSetVolatile(value, true);
    return value;
}

/* Gives the length back, but by way of a branch. Measuring a run is a long chain of operations, with a division for
 * each axis of a flat index, and the next run's chain begins where this one ends. Most runs are as long as one of the
 * last two, so the processor predicts the branch and starts on the next at once. The reads are volatile so that LLVM
 * cannot see that the two values are equal. */
static LLVMValueRef predict_length(Emitter *emitter, LLVMValueRef length, const LLVMValueRef recent[2]) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef result = llvm_add_variable(emitter->unit, LLVMTypeOf(length), "length");
    LLVMBasicBlockRef done = llvm_add_block(emitter->unit, "measured");
    for (int i = 0; i < 2; i++) {
        LLVMValueRef repeats = LLVMBuildICmp(builder, LLVMIntEQ, length, read_volatile(emitter, recent[i]), "");
        LLVMBasicBlockRef differs = emit_when(emitter, repeats);
        LLVMBuildStore(builder, read_volatile(emitter, recent[i]), result);
        emit_jump(emitter, done, differs);
    }
    LLVMBuildStore(builder, read_volatile(emitter, recent[0]), recent[1]);
    LLVMBuildStore(builder, length, recent[0]);
    LLVMBuildStore(builder, length, result);
    emit_jump(emitter, done, done);
    return emit_read(emitter, result);
}

/* Splits the row into runs for the wide gang, and the edges between them for the narrow one. An edge is at first taken
 * to be a single part; if the wide gang is still wrong after that, it is not tried again for its own width. */
static void split_row(Emitter *emitter, const Region *region, NodeList assumed, LLVMValueRef to, LLVMValueRef end) {
    const Plan *plan = emitter->plan;
    LlvmUnit *unit = emitter->unit;
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef from = emitter->origin[0];
    LLVMValueRef part = emit_int(emitter, gang_width(&plan->narrow)),
                 width = emit_int(emitter, gang_width(&plan->wide));
    LLVMValueRef position = llvm_add_variable(unit, LLVMTypeOf(from), "x"),
                 edge = llvm_add_variable(unit, LLVMTypeOf(from), "edge");
    LLVMValueRef debt = llvm_add_variable(unit, LLVMTypeOf(from), "debt");
    bool has_remainder = plan->remainder_cost > 0;
    LLVMValueRef recent[2];
    for (int i = 0; i < 2; i++) {
        recent[i] = llvm_add_variable(unit, LLVMTypeOf(from), "recent_length");
        LLVMBuildStore(builder, emit_int(emitter, 0), recent[i]);
    }
    LLVMBuildStore(builder, from, position);
    LLVMBuildStore(builder, part, edge);
    LLVMBuildStore(builder, emit_int(emitter, 0), debt);
    LLVMBasicBlockRef top = llvm_add_block(unit, "row"), wide = llvm_add_block(unit, "wide");
    LLVMBasicBlockRef narrow = llvm_add_block(unit, "narrow"), onward = llvm_add_block(unit, "onward");
    emit_jump(emitter, top, top);
    LLVMValueRef x = emitter->origin[0] = emit_read(emitter, position);
    LLVMValueRef length = measure_run(emitter, region, assumed, end);
    if (has_remainder)
        length = predict_length(emitter, length, recent);
    if (has_remainder && !plan->is_idempotent)
        length = cut_to_align(emitter, length);
    llvm_branch_likely(unit, LLVMBuildICmp(builder, LLVMIntUGE, length, width, ""), wide, narrow);

    /* This comes before the wide gang, whose run keeps values that are not at hand here. */
    LLVMPositionBuilderAtEnd(builder, narrow);
    if (has_remainder) {
        LLVMBasicBlockRef declined = try_remainder(emitter, region, length, debt);
        LLVMBuildStore(builder, LLVMBuildAdd(builder, x, length, ""), position);
        emit_jump(emitter, onward, declined);
    }
    emitter->origin[0] = emit_round_down(emitter, x, plan->lanes);
    LLVMValueRef edge_end = LLVMBuildAdd(builder, emitter->origin[0], emit_read(emitter, edge), "");
    sweep_narrow(emitter, region, has_remainder ? x : NULL, emit_least(emitter, edge_end, to), end);
    LLVMBuildStore(builder, edge_end, position);
    LLVMBuildStore(builder, width, edge);
    emit_jump(emitter, onward, wide);

    emitter->origin[0] = x;
    gang_begin(emitter, &plan->wide);
    LLVMBuildStore(builder, sweep_run(emitter, region, length), position);
    LLVMBuildStore(builder, part, edge);
    LLVMBuildStore(builder, emit_int(emitter, 0), debt);
    emit_jump(emitter, onward, onward);

    LLVMBasicBlockRef done = llvm_add_block(unit, "row_done");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, emit_read(emitter, position), to, ""), top, done);
    LLVMPositionBuilderAtEnd(builder, done);
    emitter->origin[0] = from;
}

/* A row that is one gang wide needs no loop. LLVM can then move the tests along x out of the loop over the rows. */
static void choose_gang(Emitter *emitter, const Region *region, NodeList assumed, LLVMValueRef to, LLVMValueRef end) {
    LLVMValueRef x = emitter->origin[0], width = emit_int(emitter, gang_width(&emitter->plan->wide));
    LLVMValueRef fits =
        LLVMBuildICmp(emitter->builder, LLVMIntUGE, measure_run(emitter, region, assumed, end), width, "");
    LLVMBasicBlockRef wide = llvm_add_block(emitter->unit, "wide"), narrow = llvm_add_block(emitter->unit, "narrow");
    LLVMBasicBlockRef done = llvm_add_block(emitter->unit, "row_done");
    llvm_branch_likely(emitter->unit, fits, wide, narrow);
    LLVMPositionBuilderAtEnd(emitter->builder, wide);
    gang_run_wide(emitter, region, x, x);
    emit_jump(emitter, done, narrow);
    sweep_narrow(emitter, region, NULL, to, end);
    emit_jump(emitter, done, done);
}

void emit_row(Emitter *emitter, const Region *region, LLVMValueRef to, LLVMValueRef end) {
    const Plan *plan = emitter->plan;
    if (!plan->has_wide) {
        sweep_narrow(emitter, region, NULL, to, end);
        return;
    }
    NodeList assumed = assumptions_of(emitter, region);
    int width = gang_width(&plan->wide);
    bool is_one_gang = plan->cooperates ? plan->block[0] == width : plan->tiling.is_banded;
    if (plan->cooperates && is_one_gang)
        emitter->origin[0] = emit_int(emitter, 0);
    if (assumed.count > 0 || plan->block[0] % width != 0) {
        (is_one_gang ? choose_gang : split_row)(emitter, region, assumed, to, end);
        return;
    }
    LLVMValueRef from = plan->cooperates ? emit_round_down(emitter, emitter->origin[0], width) : emitter->origin[0];
    Sweep sweep = sweep_begin(emitter, from, to, width);
    gang_run_wide(emitter, region, sweep.counter, NULL);
    sweep_end(emitter, &sweep);
}
