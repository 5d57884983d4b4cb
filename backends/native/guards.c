/* The tests that a compiled kernel makes of itself: checks, polls, and the wide gang's assumptions.
 *
 * A worker runs whole blocks, so nothing waits for a thread that fails: the kernel's function simply returns. */
#include "backends/native/emitter.h"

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
    return lanes->spread.y == 0 ? 1 : emitter->gang->rows;
}

/* From a row's first lane to its last. */
static int64_t span_of(const Emitter *emitter, const Lanes *lanes) {
    return lanes->spread.x * (plan_width(emitter->plan, emitter->gang) - 1);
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
    if (!step_is_small(index->spread.x) || !spread_is_uniform(length->spread))
        return NULL;
    LLVMValueRef all = NULL, limit = exact_last(emitter, length, 0, false);
    for (int row = 0; row < distinct_rows(emitter, index); row++)
        all = both(emitter, all,
                   LLVMBuildICmp(emitter->builder, LLVMIntULT, exact_last(emitter, index, row, false), limit, ""));
    return all;
}

static void record(Emitter *emitter, size_t offset, int element, LLVMValueRef value) {
    LLVMBuildStore(emitter->builder, value,
                   access_bytes(emitter, emitter->frame, (int64_t)(offset + element * sizeof(int32_t))));
}

/* The end of every report in this gang: from the lane's number to the thread's position. */
static LLVMBasicBlockRef faulted_block(Emitter *emitter) {
    if (emitter->faulted)
        return emitter->faulted;
    const Plan *plan = emitter->plan;
    LLVMBuilderRef builder = emitter->builder;
    LLVMBasicBlockRef current = LLVMGetInsertBlock(builder);
    emitter->faulted = llvm_add_block(emitter->unit, "faulted");
    LLVMPositionBuilderAtEnd(builder, emitter->faulted);
    LLVMValueRef lane = emit_frame_field(emitter, llvm_type(emitter->unit, IR_INT32, 1), offsetof(Frame, lane));
    for (int axis = 0; axis < 3; axis++) {
        Lanes position = {IR_INT32, {axis == 0, axis == 1}, {emitter->origin[axis]}};
        LLVMValueRef id = serial_read(emitter, &(LaneReader){.lanes = &position}, lane);
        if (plan->cooperates) {
            LLVMValueRef start = LLVMBuildMul(builder, emitter->block[axis], emit_int(emitter, plan->block[axis]), "");
            id = LLVMBuildAdd(builder, start, id, "");
        }
        record(emitter, offsetof(Frame, position), plan->tiling.axes[axis], id);
    }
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
    const Lanes *holds = lanes_of(emitter, node->args[0]);
    LLVMValueRef passes =
        spread_is_uniform(holds->spread) ? holds->parts[0] : rows_are_in_bounds(emitter, node->args[0]);
    if (!passes) {
        Lanes failing = mask_narrow(emitter, holds, false);
        passes = LLVMBuildNot(emitter->builder, mask_any(emitter, &failing), "");
    }
    LLVMBasicBlockRef usual = unless(emitter, passes);
    report(emitter, node);
    LLVMPositionBuilderAtEnd(emitter->builder, usual);
}

static LLVMValueRef read_flag(Emitter *emitter, size_t offset) {
    LLVMValueRef place = emit_frame_field(emitter, llvm_pointer_type(emitter->unit, 0), offset);
    LLVMValueRef flag = LLVMBuildLoad2(emitter->builder, llvm_type(emitter->unit, IR_INT32, 1), place, "");
    LLVMSetVolatile(flag, true);
    return flag;
}

/* Counting turns takes an integer unit, which vector code leaves idle. */
void emit_poll(Emitter *emitter, const IrNode *loop) {
    if (!plan_is_long_loop(loop))
        return;
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef fuel =
        emit_offset(emitter, LLVMBuildLoad2(builder, llvm_type(emitter->unit, IR_INT32, 1), emitter->fuel, ""), -1);
    LLVMBuildStore(builder, fuel, emitter->fuel);
    LLVMBasicBlockRef usual = unless(emitter, LLVMBuildIsNotNull(builder, fuel, ""));
    if (emitter->plan->effort == EFFORT_DRAFT) {
        emit_jump(emitter, emitter->stopped, usual);
        return;
    }
    LLVMBuildStore(builder, emit_int(emitter, TURNS_PER_POLL), emitter->fuel);
    LLVMValueRef interrupt = read_flag(emitter, offsetof(Frame, interrupt));
    LLVMValueRef either = LLVMBuildOr(builder, interrupt, read_flag(emitter, offsetof(Frame, stop)), "");
    llvm_branch_likely(emitter->unit, LLVMBuildIsNull(builder, either, ""), usual, emitter->stopped);
    LLVMPositionBuilderAtEnd(builder, usual);
}

static void assume(Emitter *emitter, LLVMValueRef condition) {
    emitter->assumptions_hold = both(emitter, emitter->assumptions_hold, condition);
}

static void assume_equal(Emitter *emitter, LLVMValueRef a, LLVMValueRef b) {
    if (a != b)
        assume(emitter, LLVMBuildICmp(emitter->builder, LLVMIntEQ, a, b, ""));
}

/* The operation on the operands' values at one end of a row. */
static LLVMValueRef at_end(Emitter *emitter, const IrNode *node, int row, bool is_last) {
    Lanes ends[2];
    for (int i = 0; i < 2; i++) {
        const Lanes *operand = lanes_of(emitter, node->args[i]);
        ends[i] = lanes_uniform(IR_INT32, emit_offset(emitter, lanes_scalar(emitter, operand, row),
                                                      is_last ? span_of(emitter, operand) : 0));
    }
    return lanes_compute(emitter, node, (const Lanes *[3]){&ends[0], &ends[1]}, ends[0].spread).parts[0];
}

/* Along a row whose operands do not wrap, each of these operations is monotonic, or rises no faster than its operand.
 * So if it is as assumed at both ends, it is so between them. */
static void assume_of_rows(Emitter *emitter, const IrNode *node, int rows) {
    bool compares = ir_op_compares(node->op);
    LLVMValueRef first = at_end(emitter, node, 0, false);
    for (int row = 0; row < rows; row++) {
        LLVMValueRef start = row ? at_end(emitter, node, row, false) : first;
        if (compares)
            assume_equal(emitter, start, first);
        assume_equal(emitter, at_end(emitter, node, row, true),
                     emit_offset(emitter, start, span_of(emitter, lanes_of(emitter, node))));
    }
}

static void assume_no_wrapping(Emitter *emitter, const IrNode *node, bool is_signed) {
    if (node->op == IR_THREAD_ID || emitter->plan->facts[node->id].global_axis >= 0)
        return;
    const Lanes *operand = lanes_of(emitter, node);
    LLVMBuilderRef builder = emitter->builder;
    for (int row = 0; operand->spread.x != 0 && row < distinct_rows(emitter, operand); row++) {
        LLVMValueRef last = exact_last(emitter, operand, row, is_signed);
        LLVMValueRef wrapped = LLVMBuildTrunc(builder, last, llvm_type(emitter->unit, IR_INT32, 1), "");
        assume_equal(emitter, last, LLVMBuildIntCast2(builder, wrapped, LLVMTypeOf(last), is_signed, ""));
    }
}

void emit_assumption(Emitter *emitter, const IrNode *node) {
    const Lanes *a = lanes_of(emitter, node->args[0]), *b = lanes_of(emitter, node->args[1]);
    bool is_signed = node->op != IR_BELOW && node->op != IR_LSR;
    assume_no_wrapping(emitter, node->args[0], is_signed);
    assume_no_wrapping(emitter, node->args[1], is_signed);
    int rows = MAX(distinct_rows(emitter, a), distinct_rows(emitter, b));
    /* An equality is the same in all lanes if both of the orderings are. */
    IrNode monotonic = *node;
    if (node->op == IR_EQ || node->op == IR_NE) {
        monotonic.op = IR_LT;
        assume_of_rows(emitter, &monotonic, rows);
        monotonic.op = IR_LE;
    }
    assume_of_rows(emitter, &monotonic, rows);
}
