/* Running a region for each gang, and passing values from region to region.
 *
 * What the whole block shares is held twice. Every gang starts from the committed value and leaves a pending one,
 * which is committed when they have all run. */
#include "backends/native/emit/regions.h"

#include "backends/native/emit/assumptions.h"
#include "backends/native/emit/statements.h"
#include "backends/native/emit/storage.h"

static void begin_gang(Emitter *emitter, const Gang *gang) {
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
    emitter->is_early = true;
    emit_statement(emitter, node);
    emitter->is_early = false;
}

static void enter_region(Emitter *emitter, const Region *region) {
    for (uint32_t id = region->first; id < region->end; id++) {
        const IrNode *node = emitter->plan->facts[id].node;
        for (int i = 0; i < ir_operand_count(node); i++)
            if (node->args[i]->id < region->first)
                obtain(emitter, node->args[i], region->first);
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

/* The narrow gang covers the threads up to `to`, part by part, in each of the wide gang's rows. */
static void sweep_narrow(Emitter *emitter, const Region *region, LLVMValueRef to, LLVMValueRef end) {
    const Plan *plan = emitter->plan;
    LLVMValueRef x = emitter->origin[0], y = emitter->origin[1];
    int step = gang_width(&plan->narrow);
    Sweep rows = sweep_begin(emitter, emit_int(emitter, 0), emit_int(emitter, plan->wide.rows), 1);
    Sweep columns = sweep_begin(emitter, x, to, step);
    emitter->origin[0] = columns.counter;
    emitter->origin[1] = LLVMBuildAdd(emitter->builder, y, rows.counter, "");
    run_narrow(emitter, region, plan->block[0] % step != 0 ? end : NULL);
    sweep_end(emitter, &columns);
    sweep_end(emitter, &rows);
    emitter->origin[0] = x;
    emitter->origin[1] = y;
}

static void run_wide(Emitter *emitter, const Region *region, LLVMValueRef x, LLVMValueRef run_start) {
    emitter->origin[0] = x;
    begin_gang(emitter, &emitter->plan->wide);
    emitter->run_start = run_start;
    enter_region(emitter, region);
    emit_block(emitter, &region->statements);
    leave_region(emitter, region);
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
    obtain(emitter, node, region->first);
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
    begin_gang(emitter, &plan->wide);
    for (size_t i = 0; i < assumed.count; i++) {
        const IrNode *node = assumed.items[i];
        keep_for_run(emitter, node, region);
        length = emit_least(emitter, length, assumptions_horizon(emitter, node));
    }
    return LLVMBuildTrunc(builder, length, LLVMTypeOf(x), "");
}

static LLVMValueRef round_down(Emitter *emitter, LLVMValueRef value, int power_of_two) {
    return LLVMBuildAnd(emitter->builder, value, emit_int(emitter, -power_of_two), "");
}

/* Wide gangs, with no test among them, over a run that has room for one. Returns where they end. Where threads may run
 * twice, the second gang steps back to a whole part and the last to the run's end, so that none of it is left over. */
static LLVMValueRef sweep_run(Emitter *emitter, const Region *region, LLVMValueRef length) {
    const Plan *plan = emitter->plan;
    LLVMBuilderRef builder = emitter->builder;
    int width = gang_width(&plan->wide);
    LLVMValueRef start = emitter->origin[0];
    LLVMValueRef end =
        LLVMBuildAdd(builder, start, plan->is_idempotent ? length : round_down(emitter, length, width), "");
    LLVMValueRef last = emit_offset(emitter, end, -width);
    if (!plan->cooperates && !plan->tiling.is_banded)
        load_tables(emitter, region);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder), top = llvm_add_block(emitter->unit, "run");
    emit_jump(emitter, top, top);
    LLVMValueRef x = LLVMBuildPhi(builder, LLVMTypeOf(start), "");
    run_wide(emitter, region, x, start);
    LLVMValueRef next = emit_offset(emitter, x, width);
    if (plan->is_idempotent)
        next = emit_least(emitter, width > plan->lanes ? round_down(emitter, next, plan->lanes) : next, last);
    LLVMAddIncoming(x, (LLVMValueRef[]){start, next}, (LLVMBasicBlockRef[]){before, LLVMGetInsertBlock(builder)}, 2);
    LLVMBasicBlockRef after = llvm_add_block(emitter->unit, "run_done");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntNE, x, last, ""), top, after);
    LLVMPositionBuilderAtEnd(builder, after);
    return end;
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
    LLVMBuildStore(builder, from, position);
    LLVMBuildStore(builder, part, edge);
    LLVMBasicBlockRef top = llvm_add_block(unit, "row"), wide = llvm_add_block(unit, "wide");
    LLVMBasicBlockRef narrow = llvm_add_block(unit, "narrow"), onward = llvm_add_block(unit, "onward");
    emit_jump(emitter, top, top);
    LLVMValueRef x = emitter->origin[0] = emit_read(emitter, position);
    LLVMValueRef length = measure_run(emitter, region, assumed, end);
    llvm_branch_likely(unit, LLVMBuildICmp(builder, LLVMIntUGE, length, width, ""), wide, narrow);

    LLVMPositionBuilderAtEnd(builder, wide);
    LLVMBuildStore(builder, sweep_run(emitter, region, length), position);
    LLVMBuildStore(builder, part, edge);
    emit_jump(emitter, onward, narrow);

    emitter->origin[0] = round_down(emitter, x, plan->lanes);
    LLVMValueRef edge_end = LLVMBuildAdd(builder, emitter->origin[0], emit_read(emitter, edge), "");
    sweep_narrow(emitter, region, emit_least(emitter, edge_end, to), end);
    LLVMBuildStore(builder, edge_end, position);
    LLVMBuildStore(builder, width, edge);
    emit_jump(emitter, onward, onward);

    LLVMBasicBlockRef done = llvm_add_block(unit, "row_done");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, emit_read(emitter, position), to, ""), top, done);
    LLVMPositionBuilderAtEnd(builder, done);
    emitter->origin[0] = from;
}

void emit_row(Emitter *emitter, const Region *region, LLVMValueRef to, LLVMValueRef end) {
    const Plan *plan = emitter->plan;
    if (!plan->has_wide) {
        sweep_narrow(emitter, region, to, end);
        return;
    }
    NodeList assumed = assumptions_of(emitter, region);
    if (assumed.count > 0 || plan->block[0] % gang_width(&plan->wide) != 0) {
        split_row(emitter, region, assumed, to, end);
        return;
    }
    int width = gang_width(&plan->wide);
    LLVMValueRef from = plan->cooperates ? round_down(emitter, emitter->origin[0], width) : emitter->origin[0];
    Sweep sweep = sweep_begin(emitter, from, to, width);
    run_wide(emitter, region, sweep.counter, NULL);
    sweep_end(emitter, &sweep);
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
    if (value->stride.x != STRIDE_VARYING)
        return value->parts[0];
    LLVMValueRef vector = node->type == IR_BOOL ? lanes_to_bits(emitter, value->parts[0]) : value->parts[0];
    return LLVMBuildExtractElement(emitter->builder, vector, emit_int(emitter, 0), "");
}

/* Threads agree on whatever controls a barrier. */
static LLVMValueRef value_for_block(Emitter *emitter, const IrNode *node) {
    return first_value(emitter, node, UINT32_MAX);
}

/* The threads from `from` to before `to` along the first of a block's axes. There is at least one. */
typedef struct BusyRange {
    LLVMValueRef from, to;
} BusyRange;

static LLVMValueRef first_as_int64(Emitter *emitter, const IrNode *node, const Region *region) {
    return LLVMBuildSExt(emitter->builder, first_value(emitter, node, region->first),
                         llvm_type(emitter->unit, IR_INT64, 1), "");
}

static LLVMValueRef clamp(Emitter *emitter, LLVMValueRef value, int64_t least, int64_t most) {
    LLVMTypeRef type = LLVMTypeOf(value);
    value = llvm_intrinsic(emitter->unit, "llvm.smax", &type, 1,
                           (LLVMValueRef[]){value, llvm_int64(emitter->unit, least)}, 2);
    return llvm_intrinsic(emitter->unit, "llvm.smin", &type, 1,
                          (LLVMValueRef[]){value, llvm_int64(emitter->unit, most)}, 2);
}

/* The moving operand is its first value plus or minus the thread's id, unless it starts so near an end that it wraps.
 */
static void apply_bound(Emitter *emitter, const Region *region, const Bound *bound, int32_t threads, BusyRange *range) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef moving = first_as_int64(emitter, bound->moving, region),
                 fixed = first_as_int64(emitter, bound->fixed, region);
    LLVMValueRef may_wrap =
        LLVMBuildICmp(builder, LLVMIntNE, moving, clamp(emitter, moving, INT32_MIN + threads, INT32_MAX - threads), "");
    LLVMValueRef meeting =
        bound->rises ? LLVMBuildSub(builder, fixed, moving, "") : LLVMBuildSub(builder, moving, fixed, "");
    LLVMValueRef end =
        LLVMBuildAdd(builder, meeting, llvm_int64(emitter->unit, bound->is_upper == bound->is_inclusive), "");
    end = clamp(emitter, end, bound->is_upper, threads - !bound->is_upper);
    end = LLVMBuildTrunc(builder, end, LLVMTypeOf(range->to), "");
    LLVMValueRef *known = bound->is_upper ? &range->to : &range->from;
    LLVMValueRef is_tighter = LLVMBuildICmp(builder, bound->is_upper ? LLVMIntULT : LLVMIntUGT, end, *known, "");
    *known = LLVMBuildSelect(builder, LLVMBuildAnd(builder, is_tighter, LLVMBuildNot(builder, may_wrap, ""), ""), end,
                             *known, "");
}

static BusyRange busy_threads(Emitter *emitter, const Region *region, int step) {
    const Plan *plan = emitter->plan;
    int32_t threads = plan->kernel->block[plan->tiling.axes[0]];
    BusyRange range = {emit_int(emitter, 0), emit_int(emitter, threads)};
    Bounds bounds = plan_find_bounds(plan, region);
    for (int i = 0; i < bounds.count; i++)
        apply_bound(emitter, region, &bounds.items[i], threads, &range);
    range.from = round_down(emitter, emit_least(emitter, range.from, emit_offset(emitter, range.to, -1)), step);
    return range;
}

static void sweep_block(Emitter *emitter, const Region *region) {
    const Plan *plan = emitter->plan;
    bool transposes = plan->is_across_blocks && plan_region_transposes(plan, region);
    int rows = plan->is_across_blocks && !transposes ? 1 : plan->wide.rows;
    BusyRange busy = busy_threads(emitter, region, plan->is_across_blocks ? rows : gang_width(&plan->narrow));
    LLVMValueRef zero = emit_int(emitter, 0);
    Sweep planes = sweep_begin(emitter, zero, emit_int(emitter, plan->block[2]), 1);
    Sweep down = plan->is_across_blocks ? sweep_begin(emitter, busy.from, busy.to, rows)
                                        : sweep_begin(emitter, zero, emit_int(emitter, plan->block[1]), rows);
    emitter->origin[0] = plan->is_across_blocks ? zero : busy.from;
    emitter->origin[1] = down.counter;
    emitter->origin[2] = planes.counter;
    if (transposes)
        run_wide(emitter, region, zero, NULL);
    else if (plan->is_across_blocks)
        run_narrow(emitter, region, NULL);
    else
        emit_row(emitter, region, busy.to, emit_int(emitter, plan->block[0]));
    sweep_end(emitter, &down);
    sweep_end(emitter, &planes);
}

static void run_for_block(Emitter *emitter, const Region *region) {
    if (is_block_wide(emitter, region)) {
        start_at_first_thread(emitter);
        run_narrow(emitter, region, NULL);
    } else {
        sweep_block(emitter, region);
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
