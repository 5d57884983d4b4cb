/* Running a whole block: each region for all the threads that it has work for, under the branches and loops that hold
 * barriers. */
#include "backends/native/emit/blocks.h"

#include "backends/native/emit/gangs.h"
#include "backends/native/emit/rows.h"
#include "backends/native/emit/statements.h"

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

/* As `gang_obtain`, for the first thread alone. */
static LLVMValueRef first_value(Emitter *emitter, const IrNode *node, uint32_t first) {
    start_at_first_thread(emitter);
    gang_begin(emitter, &emitter->plan->narrow);
    gang_obtain(emitter, node, first);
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
    range.from = emit_round_down(emitter, emit_least(emitter, range.from, emit_offset(emitter, range.to, -1)), step);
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
        gang_run_wide(emitter, region, zero, NULL);
    else if (plan->is_across_blocks)
        gang_run_narrow(emitter, region, NULL, NULL);
    else
        emit_row(emitter, region, busy.to, emit_int(emitter, plan->block[0]));
    sweep_end(emitter, &down);
    sweep_end(emitter, &planes);
}

static void run_for_block(Emitter *emitter, const Region *region) {
    if (is_block_wide(emitter, region)) {
        start_at_first_thread(emitter);
        gang_run_narrow(emitter, region, NULL, NULL);
    } else {
        sweep_block(emitter, region);
    }
    gang_commit(emitter, region);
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
