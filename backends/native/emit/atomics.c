/* A gang's atomics: lane by lane, as one where all the lanes aim at one element, or as vectors where they aim at a run.
 */
#include "backends/native/emit/atomics.h"

#include "backends/llvm/atomic.h"
#include "backends/native/emit/serial.h"

static LLVMValueRef update_atomically(Emitter *emitter, const IrNode *node, LLVMValueRef address, LLVMValueRef b,
                                      LLVMValueRef c) {
    return llvm_atomic(emitter->unit, node, address, b, c, LLVMAtomicOrderingAcquireRelease);
}

static LLVMValueRef combine(Emitter *emitter, const IrNode *atomic, LLVMValueRef a, LLVMValueRef b) {
    return llvm_atomic_result(emitter->unit, atomic, a, b);
}

/* For memory that no other worker sees. */
static LLVMValueRef update_plainly(Emitter *emitter, const IrNode *node, LLVMValueRef address, LLVMValueRef b,
                                   LLVMValueRef c) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef old = LLVMBuildLoad2(builder, LLVMTypeOf(b), address, ""), updated = b;
    if (node->atomic == IR_ATOMIC_CAS)
        updated = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, old, b, ""), c, old, "");
    else if (node->atomic != IR_ATOMIC_EXCHANGE)
        updated = combine(emitter, node, old, b);
    LLVMBuildStore(builder, updated, address);
    return old;
}

/* The lanes all update one element: they work one after another on a copy, which replaces it unless it has changed. */
static void update_together(Emitter *emitter, const IrNode *node, const Lanes *index) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMTypeRef type = llvm_type(emitter->unit, node->type, 1);
    LLVMTypeRef word = LLVMIntTypeInContext(emitter->unit->context, 8 * ir_type_size(node->type));
    LLVMValueRef address = access_address(emitter, node, index->parts[0]);
    LLVMValueRef copy = llvm_add_variable(emitter->unit, type, "");
    LLVMBasicBlockRef again = llvm_add_block(emitter->unit, "retry"), done = llvm_add_block(emitter->unit, "updated");
    emit_jump(emitter, again, again);
    LLVMValueRef old = LLVMBuildLoad2(builder, word, address, "");
    LLVMSetOrdering(old, LLVMAtomicOrderingMonotonic);
    LLVMBuildStore(builder, LLVMBuildBitCast(builder, old, type, ""), copy);
    serial_update(emitter, node, index, copy, update_plainly, true);
    LLVMValueRef updated = LLVMBuildBitCast(builder, LLVMBuildLoad2(builder, type, copy, ""), word, "");
    LLVMValueRef pair = LLVMBuildAtomicCmpXchg(builder, address, old, updated, LLVMAtomicOrderingAcquireRelease,
                                               LLVMAtomicOrderingAcquire, false);
    llvm_branch_likely(emitter->unit, LLVMBuildExtractValue(builder, pair, 1, ""), done, again);
    LLVMPositionBuilderAtEnd(builder, done);
}

/* The one operand that does what all the active lanes' would. */
static LLVMValueRef combined_operand(Emitter *emitter, const IrNode *node) {
    Lanes identity = lanes_uniform(node->type, llvm_const(emitter->unit, node->type, 1, plan_atomic_identity(node)));
    Lanes operands = lanes_blend(emitter, lanes_of(emitter, node->args[1]), &identity);
    LLVMValueRef all = operands.parts[0];
    for (int at = 1; at < gang_parts(emitter->gang); at++)
        all = combine(emitter, node, all, operands.parts[at]);
    for (int half = emitter->gang->lanes / 2; half > 1; half /= 2)
        all = combine(emitter, node, lanes_slice(emitter, all, 0, half), lanes_slice(emitter, all, half, half));
    return combine(emitter, node, LLVMBuildExtractElement(emitter->builder, all, emit_int(emitter, 0), ""),
                   LLVMBuildExtractElement(emitter->builder, all, emit_int(emitter, 1), ""));
}

static bool is_reduction(const Emitter *emitter, const IrMemory *memory) {
    const Reductions *reductions = &emitter->plan->tiling.reductions;
    for (int i = 0; i < reductions->count; i++)
        if (reductions->items[i].slot == memory->slot)
            return true;
    return false;
}

/* Sums of floats are regrouped only where privatising does so anyway. */
static bool may_combine_lanes(const Emitter *emitter, const IrNode *node) {
    if (ir_type_is_float(node->type) && node->atomic == IR_ATOMIC_ADD)
        return node->memory->space == IR_VECTOR && emitter->plan->effort == EFFORT_FULL &&
               is_reduction(emitter, node->memory);
    return plan_combines(node) && !facts_of(emitter, node)->is_used;
}

/* One locked instruction does the work of all the lanes, and never has to be tried again. Their old values follow from
 * the first, as when threads take places in a queue. */
static void reserve_together(Emitter *emitter, const IrNode *node, const Lanes *index) {
    LLVMValueRef copy = llvm_add_variable(emitter->unit, llvm_type(emitter->unit, node->type, 1), "");
    LLVMValueRef address = access_address(emitter, node, index->parts[0]);
    LLVMBuildStore(emitter->builder, update_atomically(emitter, node, address, combined_operand(emitter, node), NULL),
                   copy);
    serial_update(emitter, node, index, copy, update_plainly, true);
}

/* For memory that no other worker sees. A row's lanes have an element each, so they need not take turns. */
static void update_runs(Emitter *emitter, const IrNode *node) {
    Access access = access_describe(emitter, node);
    int lanes = emitter->gang->lanes;
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column) {
        LLVMValueRef address = access_lane_address(&access, row, column * lanes);
        LLVMValueRef operand = lanes_vector(emitter, lanes_of(emitter, node->args[1]), row, column);
        if (emitter->mask) {
            LLVMValueRef mask = mask_part(emitter, emitter->mask, row, column);
            LLVMValueRef old = access_fetch_masked(&access, address, mask);
            access_put_masked(&access, address, combine(emitter, node, old, operand), mask);
        } else {
            access_put(emitter, node, address, combine(emitter, node, access_fetch(&access, address, lanes), operand));
        }
    }
}

static Lanes update_all(Emitter *emitter, const IrNode *node, const Lanes *index, LaneUpdate *update) {
    if (emitter->gang->lanes == 1) {
        LLVMValueRef replacement = node->args[2] ? lanes_of(emitter, node->args[2])->parts[0] : NULL;
        return lanes_uniform(node->type, update(emitter, node, access_address(emitter, node, index->parts[0]),
                                                lanes_of(emitter, node->args[1])->parts[0], replacement));
    }
    bool is_one_element = stride_is_uniform(index->stride), is_locked = update == update_atomically;
    if (is_one_element && may_combine_lanes(emitter, node))
        update(emitter, node, access_address(emitter, node, index->parts[0]), combined_operand(emitter, node), NULL);
    else if (!is_locked && plan_updates_runs(emitter->plan, node, index->stride.x))
        update_runs(emitter, node);
    else if (is_one_element && is_locked && ir_type_is_integer(node->type) && plan_combines(node))
        reserve_together(emitter, node, index);
    else if (is_one_element && is_locked)
        update_together(emitter, node, index);
    else
        serial_update(emitter, node, index, NULL, update, !is_locked);
    return serial_results(emitter, node);
}

/* Only the launch knows whether this worker has the vector to itself. */
static void reduce(Emitter *emitter, const IrNode *node, const Lanes *index) {
    LLVMValueRef owns =
        emit_frame_field(emitter, llvm_type(emitter->unit, IR_INT32, 1), offsetof(Frame, owns_reductions));
    LLVMBasicBlockRef own = llvm_add_block(emitter->unit, "own"), shared = llvm_add_block(emitter->unit, "shared");
    LLVMBasicBlockRef done = llvm_add_block(emitter->unit, "reduced");
    llvm_branch_likely(emitter->unit, LLVMBuildIsNotNull(emitter->builder, owns, ""), own, shared);
    LLVMPositionBuilderAtEnd(emitter->builder, own);
    update_all(emitter, node, index, update_plainly);
    emit_jump(emitter, done, shared);
    update_all(emitter, node, index, update_atomically);
    emit_jump(emitter, done, done);
}

Lanes atomic_emit(Emitter *emitter, const IrNode *node, const Lanes *index) {
    if (node->memory->space != IR_VECTOR)
        return update_all(emitter, node, index, update_plainly);
    if (!is_reduction(emitter, node->memory))
        return update_all(emitter, node, index, update_atomically);
    reduce(emitter, node, index);
    return lanes_uniform(node->type, llvm_const(emitter->unit, node->type, 1, 0));
}
