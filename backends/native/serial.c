/* What must be done one lane at a time: atomics, and scattered stores. Each is a loop over the active lanes, which
 * reads its operands from copies in memory, and so stays small however wide the gang is. */
#include "backends/native/emitter.h"

#include "backends/llvm/pure.h"

enum { UNROLLED_LANES = 4, RESULT_SCRATCH = SCRATCH_COUNT - 1 };

/* Gives the old value, if the node has a result. */
typedef LLVMValueRef Update(Emitter *, const IrNode *, LLVMValueRef address, LLVMValueRef b, LLVMValueRef c);

/* A store or an atomic, for each lane in turn. */
typedef struct Turns {
    const IrNode *node;
    LaneReader operands[3];
    LLVMValueRef place; /* of every update, or NULL to go by the index */
    Update *update;
} Turns;

static LLVMValueRef lane_place(Emitter *emitter, LLVMValueRef copy, IrType type, LLVMValueRef lane) {
    LLVMValueRef index = LLVMBuildZExt(emitter->builder, lane, llvm_type(emitter->unit, IR_INT64, 1), "");
    return LLVMBuildGEP2(emitter->builder, llvm_type(emitter->unit, type, 1), copy, &index, 1, "");
}

static LLVMValueRef part_place(Emitter *emitter, LLVMValueRef copy, IrType type, int row, int column) {
    return lane_place(emitter, copy, type, emit_int(emitter, part_at(emitter, row, column) * emitter->plan->lanes));
}

LaneReader serial_reader(Emitter *emitter, const Lanes *lanes, int scratch) {
    if (lanes->spread.x != STEP_ANY && lanes->spread.y != STEP_ANY)
        return (LaneReader){.lanes = lanes};
    LLVMValueRef copy = emitter->scratch[scratch];
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column)
        LLVMBuildStore(emitter->builder, lanes_vector(emitter, lanes, row, column),
                       part_place(emitter, copy, lanes->type, row, column));
    return (LaneReader){lanes, copy};
}

LLVMValueRef serial_read(Emitter *emitter, const LaneReader *reader, LLVMValueRef lane) {
    LLVMBuilderRef builder = emitter->builder;
    const Lanes *lanes = reader->lanes;
    if (reader->copy)
        return LLVMBuildLoad2(builder, llvm_type(emitter->unit, lanes->type, 1),
                              lane_place(emitter, reader->copy, lanes->type, lane), "");
    if (spread_is_uniform(lanes->spread))
        return lanes->parts[0];
    LLVMValueRef width = emit_int(emitter, plan_width(emitter->plan, emitter->gang));
    bool is_one_row = emitter->gang->rows == 1;
    LLVMValueRef x = is_one_row ? lane : LLVMBuildURem(builder, lane, width, "");
    LLVMValueRef along = LLVMBuildMul(builder, x, emit_int(emitter, lanes->spread.x), "");
    LLVMValueRef down =
        LLVMBuildMul(builder, LLVMBuildUDiv(builder, lane, width, ""), emit_int(emitter, lanes->spread.y), "");
    return LLVMBuildAdd(builder, lanes->parts[0], LLVMBuildAdd(builder, along, down, ""), "");
}

static void take_turn(Emitter *emitter, const Turns *turns, LLVMValueRef lane) {
    const IrNode *node = turns->node;
    LLVMValueRef operands[3] = {NULL};
    for (size_t i = 0; i < COUNT_OF(operands) && turns->operands[i].lanes; i++)
        operands[i] = serial_read(emitter, &turns->operands[i], lane);
    LLVMValueRef address = turns->place ? turns->place : access_address(emitter, node, operands[0]);
    LLVMValueRef old = turns->update(emitter, node, address, operands[1], operands[2]);
    if (emitter->plan->facts[node->id].is_used)
        LLVMBuildStore(emitter->builder, old, lane_place(emitter, emitter->scratch[RESULT_SCRATCH], node->type, lane));
}

static void take_all_turns(Emitter *emitter, const Turns *turns, int unrolled) {
    int count = plan_width(emitter->plan, emitter->gang) * emitter->gang->rows;
    Sweep sweep = sweep_begin(emitter, emit_int(emitter, 0), emit_int(emitter, count), unrolled);
    for (int i = 0; i < unrolled; i++)
        take_turn(emitter, turns, LLVMBuildNUWAdd(emitter->builder, sweep.counter, emit_int(emitter, i), ""));
    sweep_end(emitter, &sweep);
}

static void take_active_turns(Emitter *emitter, const Turns *turns) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef bits = mask_bits(emitter, emitter->mask);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder), top = llvm_add_block(emitter->unit, "lane");
    emit_jump(emitter, top, top);
    LLVMValueRef remaining = LLVMBuildPhi(builder, LLVMTypeOf(bits), "");
    take_turn(emitter, turns, mask_first_lane(emitter, remaining));
    LLVMValueRef less = LLVMBuildAdd(builder, remaining, LLVMConstAllOnes(LLVMTypeOf(bits)), "");
    LLVMValueRef rest = LLVMBuildAnd(builder, remaining, less, "");
    LLVMAddIncoming(remaining, (LLVMValueRef[]){bits, rest}, (LLVMBasicBlockRef[]){before, LLVMGetInsertBlock(builder)},
                    2);
    LLVMBasicBlockRef after = llvm_add_block(emitter->unit, "lanes_done");
    LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, rest, ""), top, after);
    LLVMPositionBuilderAtEnd(builder, after);
}

static LLVMValueRef update_atomically(Emitter *emitter, const IrNode *node, LLVMValueRef address, LLVMValueRef b,
                                      LLVMValueRef c) {
    return llvm_atomic(emitter->unit, node, address, b, c, LLVMAtomicOrderingAcquireRelease);
}

/* Each lane updates its element, or else `place`, and leaves any result in the scratch for results. */
static void update_each(Emitter *emitter, const IrNode *node, const Lanes *index, LLVMValueRef place, Update *update) {
    Turns turns = {node, {serial_reader(emitter, index, 0)}, place, update};
    for (int i = 1; i < ir_operand_count(node); i++)
        turns.operands[i] = serial_reader(emitter, lanes_of(emitter, node->args[i]), i);
    bool is_hot = plan_is_main_gang(emitter->plan, emitter->gang) && update != update_atomically;
    int unrolled = is_hot ? MIN(UNROLLED_LANES, emitter->plan->lanes) : 1;
    if (!emitter->mask) {
        take_all_turns(emitter, &turns, unrolled);
        return;
    }
    LLVMBasicBlockRef done = llvm_add_block(emitter->unit, "turns_taken");
    if (is_hot) {
        LLVMBasicBlockRef partly = emit_when(emitter, mask_all(emitter, emitter->mask));
        take_all_turns(emitter, &turns, unrolled);
        emit_jump(emitter, done, partly);
    }
    take_active_turns(emitter, &turns);
    emit_jump(emitter, done, done);
}

static LLVMValueRef overwrite(Emitter *emitter, const IrNode *node, LLVMValueRef address, LLVMValueRef b,
                              LLVMValueRef c) {
    (void)c;
    access_put(emitter, node, address, b);
    return NULL;
}

void serial_store(Emitter *emitter, const IrNode *node, const Lanes *index) {
    update_each(emitter, node, index, NULL, overwrite);
}

static LLVMValueRef combine(Emitter *emitter, const IrNode *atomic, LLVMValueRef a, LLVMValueRef b) {
    IrNode operation = {
        .op = ir_atomic_op(atomic->atomic), .type = atomic->type, .args = {atomic->args[1], atomic->args[1]}};
    return llvm_pure(emitter->unit, &operation, (LLVMValueRef[]){a, b}, llvm_lanes(a));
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

/* The lanes all update one element: they take their turns on a copy, which replaces it unless it has changed. */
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
    update_each(emitter, node, index, copy, update_plainly);
    LLVMValueRef updated = LLVMBuildBitCast(builder, LLVMBuildLoad2(builder, type, copy, ""), word, "");
    LLVMValueRef pair = LLVMBuildAtomicCmpXchg(builder, address, old, updated, LLVMAtomicOrderingAcquireRelease,
                                               LLVMAtomicOrderingAcquire, false);
    llvm_branch_likely(emitter->unit, LLVMBuildExtractValue(builder, pair, 1, ""), done, again);
    LLVMPositionBuilderAtEnd(builder, done);
}

/* The one operand that does what all the active lanes' would. */
static LLVMValueRef combined_operand(Emitter *emitter, const IrNode *node) {
    static const char *const reductions[] = {
        [IR_ATOMIC_ADD] = "llvm.vector.reduce.add",  [IR_ATOMIC_MIN] = "llvm.vector.reduce.smin",
        [IR_ATOMIC_MAX] = "llvm.vector.reduce.smax", [IR_ATOMIC_AND] = "llvm.vector.reduce.and",
        [IR_ATOMIC_OR] = "llvm.vector.reduce.or",    [IR_ATOMIC_XOR] = "llvm.vector.reduce.xor",
    };
    Lanes identity =
        lanes_uniform(node->type, llvm_const(emitter->unit, node->type, 1, tally_identity(node->atomic, node->type)));
    Lanes operands = lanes_blend(emitter, lanes_of(emitter, node->args[1]), &identity);
    LLVMValueRef all = operands.parts[0];
    for (int at = 1; at < gang_parts(emitter->gang); at++)
        all = combine(emitter, node, all, operands.parts[at]);
    LLVMTypeRef type = LLVMTypeOf(all);
    return llvm_intrinsic(emitter->unit, reductions[node->atomic], &type, 1, &all, 1);
}

static void update_all(Emitter *emitter, const IrNode *node, const Lanes *index, Update *update) {
    bool is_one_element = spread_is_uniform(index->spread);
    if (is_one_element && tally_may_regroup(node) && !emitter->plan->facts[node->id].is_used)
        update(emitter, node, access_address(emitter, node, index->parts[0]), combined_operand(emitter, node), NULL);
    else if (is_one_element && update == update_atomically)
        update_together(emitter, node, index);
    else
        update_each(emitter, node, index, NULL, update);
}

static bool is_tally(const Emitter *emitter, const IrMemory *memory) {
    const Tallies *tallies = &emitter->plan->tiling.tallies;
    for (int i = 0; i < tallies->count; i++)
        if (tallies->items[i].slot == memory->slot)
            return true;
    return false;
}

/* Only the launch knows whether this worker has the tally to itself. */
static void update_tally(Emitter *emitter, const IrNode *node, const Lanes *index) {
    LLVMValueRef owns = emit_frame_field(emitter, llvm_type(emitter->unit, IR_INT32, 1), offsetof(Frame, owns_tallies));
    LLVMBasicBlockRef shared = emit_when(emitter, LLVMBuildIsNotNull(emitter->builder, owns, ""));
    LLVMBasicBlockRef done = llvm_add_block(emitter->unit, "tallied");
    update_all(emitter, node, index, update_plainly);
    emit_jump(emitter, done, shared);
    update_all(emitter, node, index, update_atomically);
    emit_jump(emitter, done, done);
}

Lanes serial_atomic(Emitter *emitter, const IrNode *node, const Lanes *index) {
    if (node->memory->space != IR_VECTOR)
        update_all(emitter, node, index, update_plainly);
    else if (is_tally(emitter, node->memory))
        update_tally(emitter, node, index);
    else
        update_all(emitter, node, index, update_atomically);
    Lanes result = {.type = node->type, .spread = gang_varying(emitter->gang)};
    FOR_EACH_PART (emitter, result.spread, row, column) {
        LLVMValueRef place = part_place(emitter, emitter->scratch[RESULT_SCRATCH], node->type, row, column);
        LLVMValueRef part =
            LLVMBuildLoad2(emitter->builder, lanes_part_type(emitter, node->type, result.spread), place, "");
        result.parts[part_at(emitter, row, column)] = LLVMBuildFreeze(emitter->builder, part, "");
    }
    return result;
}
