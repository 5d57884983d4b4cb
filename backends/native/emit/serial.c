/* Atomics and scattered stores. Each is a loop over the active lanes, which
 * reads its operands from copies in memory, and so stays small however wide the gang is. */
#include "backends/native/emit/serial.h"

enum { RESULT_SCRATCH = SCRATCH_COUNT - 1 };

/* A store or an atomic, for one lane after another. */
typedef struct LaneLoop {
    const IrNode *node;
    LaneReader operands[3];
    LLVMValueRef place; /* of every update, or NULL to go by the index */
    LaneUpdate *update;
} LaneLoop;

static LLVMValueRef lane_place(Emitter *emitter, LLVMValueRef copy, IrType type, LLVMValueRef lane) {
    LLVMValueRef index = LLVMBuildZExt(emitter->builder, lane, llvm_type(emitter->unit, IR_INT64, 1), "");
    return LLVMBuildGEP2(emitter->builder, llvm_type(emitter->unit, type, 1), copy, &index, 1, "");
}

static LLVMValueRef part_place(Emitter *emitter, LLVMValueRef copy, IrType type, int row, int column) {
    return lane_place(emitter, copy, type, emit_int(emitter, part_at(emitter, row, column) * emitter->gang->lanes));
}

/* The pieces are volatile, or LLVM would join them again. */
static void spill_part(Emitter *emitter, LLVMValueRef vector, IrType type, LLVMValueRef place) {
    int lanes = emitter->gang->lanes, size = (int)ir_type_size(type), count = MIN(lanes, MAX_FORWARDED_BYTES / size);
    if (emitter->gang->short_bits)
        vector = LLVMBuildZExt(emitter->builder, vector, llvm_type(emitter->unit, IR_INT32, lanes), "");
    for (int first = 0; first < lanes; first += count) {
        LLVMValueRef piece = count < lanes ? lanes_slice(emitter, vector, first, count) : vector;
        LLVMSetVolatile(
            LLVMBuildStore(emitter->builder, piece, emit_byte_offset(emitter, place, (int64_t)first * size)),
            count < lanes);
    }
}

LaneReader serial_reader(Emitter *emitter, const Lanes *lanes, int scratch) {
    if (lanes->stride.x != STRIDE_VARYING && lanes->stride.y != STRIDE_VARYING)
        return (LaneReader){.lanes = lanes};
    LLVMValueRef copy = emitter->scratch[scratch];
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column)
        spill_part(emitter, lanes_vector(emitter, lanes, row, column), lanes->type,
                   part_place(emitter, copy, lanes->type, row, column));
    return (LaneReader){lanes, copy};
}

LLVMValueRef serial_read(Emitter *emitter, const LaneReader *reader, LLVMValueRef lane) {
    LLVMBuilderRef builder = emitter->builder;
    const Lanes *lanes = reader->lanes;
    if (reader->copy)
        return LLVMBuildLoad2(builder, llvm_type(emitter->unit, lanes->type, 1),
                              lane_place(emitter, reader->copy, lanes->type, lane), "");
    if (stride_is_uniform(lanes->stride))
        return lanes->parts[0];
    LLVMValueRef width = emit_int(emitter, gang_width(emitter->gang));
    bool is_one_row = emitter->gang->rows == 1;
    LLVMValueRef x = is_one_row ? lane : LLVMBuildURem(builder, lane, width, "");
    LLVMValueRef along = LLVMBuildMul(builder, x, emit_int(emitter, lanes->stride.x), "");
    LLVMValueRef down =
        LLVMBuildMul(builder, LLVMBuildUDiv(builder, lane, width, ""), emit_int(emitter, lanes->stride.y), "");
    return LLVMBuildAdd(builder, lanes->parts[0], LLVMBuildAdd(builder, along, down, ""), "");
}

static void visit_lane(Emitter *emitter, const LaneLoop *loop, LLVMValueRef lane) {
    const IrNode *node = loop->node;
    LLVMValueRef operands[3] = {NULL};
    for (size_t i = 0; i < COUNT_OF(operands) && loop->operands[i].lanes; i++)
        operands[i] = serial_read(emitter, &loop->operands[i], lane);
    LLVMValueRef address = loop->place ? loop->place : access_address(emitter, node, operands[0]);
    LLVMValueRef old = loop->update(emitter, node, address, operands[1], operands[2]);
    if (emitter->plan->facts[node->id].is_used)
        LLVMBuildStore(emitter->builder, old, lane_place(emitter, emitter->scratch[RESULT_SCRATCH], node->type, lane));
}

static void visit_all_lanes(Emitter *emitter, const LaneLoop *loop, int unrolled) {
    int count = gang_width(emitter->gang) * emitter->gang->rows;
    Sweep sweep = sweep_begin(emitter, emit_int(emitter, 0), emit_int(emitter, count), unrolled);
    for (int i = 0; i < unrolled; i++)
        visit_lane(emitter, loop, LLVMBuildNUWAdd(emitter->builder, sweep.counter, emit_int(emitter, i), ""));
    sweep_end(emitter, &sweep);
}

static void visit_active_lanes(Emitter *emitter, const LaneLoop *loop) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef bits = mask_bits(emitter, emitter->mask);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder), top = llvm_add_block(emitter->unit, "lane");
    emit_jump(emitter, top, top);
    LLVMValueRef remaining = LLVMBuildPhi(builder, LLVMTypeOf(bits), "");
    visit_lane(emitter, loop, mask_first_lane(emitter, remaining));
    LLVMValueRef less = LLVMBuildAdd(builder, remaining, LLVMConstAllOnes(LLVMTypeOf(bits)), "");
    LLVMValueRef rest = LLVMBuildAnd(builder, remaining, less, "");
    LLVMAddIncoming(remaining, (LLVMValueRef[]){bits, rest}, (LLVMBasicBlockRef[]){before, LLVMGetInsertBlock(builder)},
                    2);
    LLVMBasicBlockRef after = llvm_add_block(emitter->unit, "lanes_done");
    LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, rest, ""), top, after);
    LLVMPositionBuilderAtEnd(builder, after);
}

void serial_update(Emitter *emitter, const IrNode *node, const Lanes *index, LLVMValueRef place, LaneUpdate *update,
                   bool is_quick) {
    LaneLoop loop = {node, {serial_reader(emitter, index, 0)}, place, update};
    for (int i = 1; i < ir_operand_count(node); i++)
        loop.operands[i] = serial_reader(emitter, lanes_of(emitter, node->args[i]), i);
    bool is_hot = plan_is_main_gang(emitter->plan, emitter->gang) && is_quick;
    int unrolled = is_hot ? MIN(UNROLLED_LANES, emitter->gang->lanes) : 1;
    if (!emitter->mask) {
        visit_all_lanes(emitter, &loop, unrolled);
        return;
    }
    LLVMBasicBlockRef done = llvm_add_block(emitter->unit, "lanes_visited");
    if (is_hot) {
        LLVMBasicBlockRef partly = emit_when(emitter, mask_all(emitter, emitter->mask));
        visit_all_lanes(emitter, &loop, unrolled);
        emit_jump(emitter, done, partly);
    }
    visit_active_lanes(emitter, &loop);
    emit_jump(emitter, done, done);
}

static LLVMValueRef overwrite(Emitter *emitter, const IrNode *node, LLVMValueRef address, LLVMValueRef b,
                              LLVMValueRef c) {
    (void)c;
    access_put(emitter, node, address, b);
    return NULL;
}

void serial_store(Emitter *emitter, const IrNode *node, const Lanes *index, bool may_be_full) {
    serial_update(emitter, node, index, NULL, overwrite, may_be_full);
}

Lanes serial_results(Emitter *emitter, const IrNode *node) {
    Lanes result = {.type = node->type, .stride = gang_varying(emitter->gang)};
    FOR_EACH_PART (emitter, result.stride, row, column) {
        LLVMValueRef place = part_place(emitter, emitter->scratch[RESULT_SCRATCH], node->type, row, column);
        LLVMValueRef part =
            LLVMBuildLoad2(emitter->builder, lanes_part_type(emitter, node->type, result.stride), place, "");
        result.parts[part_at(emitter, row, column)] = LLVMBuildFreeze(emitter->builder, part, "");
    }
    return result;
}
