/* A worker runs whole blocks, so nothing waits for a thread that fails: the kernel's function simply returns. */
#include "backends/native/emit/checks.h"

#include "backends/native/emit/serial.h"

/* Goes on where the condition fails, which is rare, and returns the block for where it holds. */
static LLVMBasicBlockRef unless(Emitter *emitter, LLVMValueRef condition) {
    LLVMBasicBlockRef rare = llvm_add_block(emitter->unit, "rare"), usual = llvm_add_block(emitter->unit, "usual");
    llvm_branch_likely(emitter->unit, condition, usual, rare);
    LLVMPositionBuilderAtEnd(emitter->builder, rare);
    return usual;
}

static LLVMValueRef both(Emitter *emitter, LLVMValueRef a, LLVMValueRef b) {
    return a ? LLVMBuildAnd(emitter->builder, a, b, "") : b;
}

/* How many of the gang's rows need a test of their own. */
static int distinct_rows(const Emitter *emitter, const Lanes *lanes) {
    return lanes->stride.y == 0 ? 1 : emitter->gang->rows;
}

/* From a row's first lane to its last. */
static int64_t span_of(const Emitter *emitter, const Lanes *lanes) {
    return lanes->stride.x * (gang_width(emitter->gang) - 1);
}

/* A row's last lane, as if nothing wrapped. */
static LLVMValueRef exact_last(Emitter *emitter, const Lanes *lanes, int row, bool is_signed) {
    LLVMValueRef first = LLVMBuildIntCast2(emitter->builder, lanes_scalar(emitter, lanes, row),
                                           llvm_type(emitter->unit, IR_INT64, 1), is_signed, "");
    return LLVMBuildAdd(emitter->builder, first, llvm_int64(emitter->unit, span_of(emitter, lanes)), "");
}

/* Whole rows of rising indices are in bounds if their ends are. NULL if the check is not of that kind. */
static LLVMValueRef rows_are_in_bounds(Emitter *emitter, const IrNode *test) {
    const Facts *facts = &emitter->plan->facts[test->id];
    if (emitter->mask || test->op != IR_BELOW || facts->is_carried)
        return NULL;
    const Lanes *index = lanes_of(emitter, test->args[0]), *length = lanes_of(emitter, test->args[1]);
    if (!stride_is_small(index->stride.x) || !stride_is_uniform(length->stride))
        return NULL;
    LLVMValueRef all = NULL, limit = exact_last(emitter, length, 0, false);
    for (int row = 0; row < distinct_rows(emitter, index); row++)
        all = both(emitter, all,
                   LLVMBuildICmp(emitter->builder, LLVMIntULT, exact_last(emitter, index, row, false), limit, ""));
    return all;
}

static void record(Emitter *emitter, size_t offset, int element, LLVMValueRef value) {
    LLVMBuildStore(emitter->builder, value,
                   emit_byte_offset(emitter, emitter->frame, (int64_t)(offset + element * sizeof(int32_t))));
}

/* Along one of the kernel's axes. A lane past the last block repeats it, so is never the first to fail. */
static LLVMValueRef global_id(Emitter *emitter, int axis, LLVMValueRef lane) {
    const Plan *plan = emitter->plan;
    int along = plan_thread_axis(plan, axis), size = plan->kernel->block[axis];
    Lanes id = {IR_INT32, {along == 0, along == 1}, {emitter->origin[along]}};
    if (plan->is_across_blocks)
        id.stride.x = axis == 0 ? size : 0;
    if (plan->cooperates) {
        LLVMValueRef block = emitter->block[plan->is_across_blocks ? axis : along];
        id.parts[0] = LLVMBuildAdd(emitter->builder, id.parts[0],
                                   LLVMBuildMul(emitter->builder, block, emit_int(emitter, size), ""), "");
    }
    return serial_read(emitter, &(LaneReader){.lanes = &id}, lane);
}

/* The end of every report in this gang: from the lane's number to the thread's position. */
static LLVMBasicBlockRef faulted_block(Emitter *emitter) {
    if (emitter->faulted)
        return emitter->faulted;
    LLVMBuilderRef builder = emitter->builder;
    LLVMBasicBlockRef current = LLVMGetInsertBlock(builder);
    emitter->faulted = llvm_add_block(emitter->unit, "faulted");
    LLVMPositionBuilderAtEnd(builder, emitter->faulted);
    LLVMValueRef lane = emit_frame_field(emitter, llvm_type(emitter->unit, IR_INT32, 1), offsetof(Frame, lane));
    for (int axis = 0; axis < 3; axis++)
        record(emitter, offsetof(Frame, position), axis, global_id(emitter, axis, lane));
    LLVMBuildRet(builder, emit_int(emitter, OUTCOME_FAULTED));
    LLVMPositionBuilderAtEnd(builder, current);
    return emitter->faulted;
}

static void report(Emitter *emitter, const IrNode *node) {
    Lanes failing = mask_narrow(emitter, lanes_of(emitter, node->args[0]), false);
    LLVMValueRef lane = mask_first_lane(emitter, mask_bits(emitter, &failing));
    record(emitter, offsetof(Frame, lane), 0, lane);
    record(emitter, offsetof(Frame, site), 0, emit_int(emitter, node->index));
    for (int i = 0; i < 2; i++) {
        LaneReader reader = serial_reader(emitter, lanes_of(emitter, node->args[i + 1]), i);
        record(emitter, offsetof(Frame, values), i, serial_read(emitter, &reader, lane));
    }
    LLVMBuildBr(emitter->builder, faulted_block(emitter));
}

void emit_check(Emitter *emitter, const IrNode *node) {
    if (plan_assumes_check(emitter->plan, emitter->gang, node))
        return;
    const Lanes *holds = lanes_of(emitter, node->args[0]);
    LLVMValueRef passes =
        stride_is_uniform(holds->stride) ? holds->parts[0] : rows_are_in_bounds(emitter, node->args[0]);
    if (!passes) {
        Lanes failing = mask_narrow(emitter, holds, false);
        passes = LLVMBuildNot(emitter->builder, mask_any(emitter, &failing), "");
    }
    LLVMBasicBlockRef usual = unless(emitter, passes);
    report(emitter, node);
    LLVMPositionBuilderAtEnd(emitter->builder, usual);
}

void emit_note_thread(Emitter *emitter) {
    LLVMValueRef lane = mask_first_lane(emitter, mask_bits(emitter, emitter->mask));
    for (int axis = 0; axis < 3; axis++)
        record(emitter, offsetof(Frame, position), axis, global_id(emitter, axis, lane));
}

void emit_noted_fault(Emitter *emitter, uint32_t site, LLVMValueRef index, LLVMValueRef length) {
    record(emitter, offsetof(Frame, site), 0, emit_int(emitter, site));
    record(emitter, offsetof(Frame, values), 0, index);
    record(emitter, offsetof(Frame, values), 1, length);
    LLVMBuildRet(emitter->builder, emit_int(emitter, OUTCOME_FAULTED));
}

static LLVMValueRef read_flag(Emitter *emitter, size_t offset) {
    LLVMValueRef place = emit_frame_field(emitter, llvm_pointer_type(emitter->unit, 0), offset);
    LLVMValueRef flag = LLVMBuildLoad2(emitter->builder, llvm_type(emitter->unit, IR_INT32, 1), place, "");
    LLVMSetVolatile(flag, true);
    return flag;
}

void emit_poll(Emitter *emitter, const IrNode *loop) {
    if (!plan_is_long_loop(loop) || emitter->plan->is_callee)
        return;
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef fuel =
        emit_offset(emitter, LLVMBuildLoad2(builder, llvm_type(emitter->unit, IR_INT32, 1), emitter->fuel, ""), -1);
    LLVMBuildStore(builder, fuel, emitter->fuel);
    LLVMBasicBlockRef usual = unless(emitter, LLVMBuildIsNotNull(builder, fuel, ""));
    if (emitter->plan->effort == EFFORT_BASELINE) {
        emit_jump(emitter, emitter->stopped, usual);
        return;
    }
    LLVMBuildStore(builder, emit_int(emitter, ITERATIONS_PER_POLL), emitter->fuel);
    LLVMValueRef interrupt = read_flag(emitter, offsetof(Frame, interrupt));
    LLVMValueRef either = LLVMBuildOr(builder, interrupt, read_flag(emitter, offsetof(Frame, stop)), "");
    llvm_branch_likely(emitter->unit, LLVMBuildIsNull(builder, either, ""), usual, emitter->stopped);
    LLVMPositionBuilderAtEnd(builder, usual);
}

/* LLVM would join blocks again if it could see that the first always leads to the second. */
void emit_block_break(Emitter *emitter) {
    LLVMBasicBlockRef usual = llvm_add_block(emitter->unit, "continued");
    LLVMValueRef goes_on = LLVMBuildIsNull(emitter->builder, read_flag(emitter, offsetof(Frame, stop)), "");
    llvm_branch_likely(emitter->unit, goes_on, usual, emitter->stopped);
    LLVMPositionBuilderAtEnd(emitter->builder, usual);
}
