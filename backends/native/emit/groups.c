/* A dense group fills the memory from one lane's scalars to the next lane's, so it moves as whole vectors. A pair of
 * 32-bit loads is gathered as 64-bit words. Any other group moves as one short vector for each lane, and every few of
 * those are transposed in registers. */
#include "backends/native/emit/groups.h"

#include "backends/native/emit/prefetch.h"
#include "backends/native/emit/rearrange.h"
#include "backends/native/emit/serial.h"

static LLVMValueRef shuffle(Emitter *emitter, LLVMValueRef vector, LLVMValueRef *picks, int count) {
    return LLVMBuildShuffleVector(emitter->builder, vector, LLVMGetPoison(LLVMTypeOf(vector)),
                                  LLVMConstVector(picks, count), "");
}

static LLVMValueRef group_start(const Access *access, const Group *group, LLVMValueRef leaders_address) {
    return emit_byte_offset(access->emitter, leaders_address, -(int64_t)group->leader_place * access->size);
}

/* The values that a part stores, all with the leader's type. */
static void stored_parts(const Access *access, const Group *group, int row, int column, LLVMValueRef *parts) {
    Emitter *emitter = access->emitter;
    LLVMTypeRef type = llvm_type(emitter->unit, access->type, emitter->gang->lanes);
    for (int i = 0; i < MAX_GROUP_SIZE; i++) {
        const Lanes *value = lanes_of(emitter, group->members[MIN(i, group->count - 1)]->args[1]);
        parts[i] = LLVMBuildBitCast(access->builder, lanes_vector(emitter, value, row, column), type, "");
    }
}

/* Whether a thread's scalars make up one int32, as a pixel's four bytes do. Shifts then do the work of shuffles. */
static bool fills_word(const Access *access, const Group *group) {
    return group->count * access->size == sizeof(int32_t);
}

static LLVMValueRef field_shift(const Access *access, int field) {
    return llvm_const(access->emitter->unit, IR_INT32, access->emitter->gang->lanes, (IrBits)8 * access->size * field);
}

static LLVMValueRef load_word_field(const Access *access, const Group *group, LLVMValueRef start, int field) {
    LlvmUnit *unit = access->emitter->unit;
    int lanes = access->emitter->gang->lanes;
    LLVMValueRef words = LLVMBuildBitCast(access->builder, access_fetch(access, start, lanes * group->count),
                                          llvm_type(unit, IR_INT32, lanes), "");
    return LLVMBuildTrunc(access->builder, LLVMBuildLShr(access->builder, words, field_shift(access, field), ""),
                          llvm_stored_type(unit, access->node, lanes), "");
}

static void store_words(const Access *access, const Group *group, LLVMValueRef start, const LLVMValueRef *parts) {
    LLVMBuilderRef builder = access->builder;
    LlvmUnit *unit = access->emitter->unit;
    int lanes = access->emitter->gang->lanes;
    LLVMValueRef low_bits = llvm_const(unit, IR_INT32, lanes, ((IrBits)1 << 8 * access->size) - 1);
    LLVMValueRef words = llvm_const(unit, IR_INT32, lanes, 0);
    for (int i = 0; i < group->count; i++) {
        LLVMValueRef field =
            LLVMBuildShl(builder, LLVMBuildAnd(builder, parts[i], low_bits, ""), field_shift(access, i), "");
        words = LLVMBuildOr(builder, words, field, "");
    }
    access_put(access->emitter, access->node, start,
               LLVMBuildBitCast(builder, words, llvm_stored_type(unit, access->node, lanes * group->count), ""));
}

static void store_dense(const Access *access, const Group *group, int row, int column) {
    Emitter *emitter = access->emitter;
    int lanes = emitter->gang->lanes, count = group->count;
    LLVMValueRef parts[MAX_GROUP_SIZE], picks[MAX_LANES];
    stored_parts(access, group, row, column, parts);
    LLVMValueRef start = group_start(access, group, access_lane_address(access, row, column * lanes));
    if (fills_word(access, group)) {
        store_words(access, group, start, parts);
        return;
    }
    /* Narrow scalars are cut down first, and then move all at once. */
    int length = ir_memory_is_narrow(access->node->memory) ? count * lanes : lanes;
    LLVMTypeRef stored = llvm_stored_type(emitter->unit, access->node, lanes);
    for (int i = 0; i < MAX_GROUP_SIZE; i++)
        parts[i] = LLVMBuildTruncOrBitCast(access->builder, parts[i], stored, "");
    LLVMValueRef all = lanes_concatenate(emitter, parts, count > 2 ? MAX_GROUP_SIZE : 2);
    for (int first = 0; first < count * lanes; first += length) {
        for (int i = 0, place = first; i < length; i++, place++)
            picks[i] = emit_int(emitter, place % count * lanes + place / count);
        access_put(emitter, access->node, emit_byte_offset(emitter, start, (int64_t)first * access->size),
                   shuffle(emitter, all, picks, length));
    }
}

/* Where one lane's scalars start. The lane is counted over the whole gang. */
static LLVMValueRef lane_start(const Access *access, const Group *group, const LaneReader *reader, int row, int lane) {
    Emitter *emitter = access->emitter;
    if (!emitter->mask && stride_is_small(access->index->stride.x))
        return group_start(access, group, access_lane_address(access, row, lane));
    LLVMValueRef index = serial_read(emitter, reader, emit_int(emitter, row * gang_width(emitter->gang) + lane));
    return group_start(access, group, access_address(emitter, access->node, index));
}

/* Vector j is made of the short vectors of lanes j, j + count, j + 2 count and so on. */
static void load_transposed(const Access *access, const Group *group, const LaneReader *reader, int row, int column,
                            LLVMValueRef *parts) {
    Emitter *emitter = access->emitter;
    int lanes = emitter->gang->lanes, count = group->count;
    for (int j = 0; j < count; j++) {
        LLVMValueRef pieces[MAX_LANES];
        for (int piece = 0; piece < lanes / count; piece++)
            pieces[piece] =
                access_fetch(access, lane_start(access, group, reader, row, column * lanes + piece * count + j), count);
        parts[j] = lanes_concatenate(emitter, pieces, lanes / count);
    }
    rearrange_transpose(emitter, parts, count);
}

static void store_transposed(const Access *access, const Group *group, const LaneReader *reader, int row, int column) {
    Emitter *emitter = access->emitter;
    int lanes = emitter->gang->lanes, count = group->count;
    LLVMValueRef parts[MAX_GROUP_SIZE];
    stored_parts(access, group, row, column, parts);
    rearrange_transpose(emitter, parts, count);
    for (int lane = 0; lane < lanes; lane++) {
        access_put(emitter, access->node, lane_start(access, group, reader, row, column * lanes + lane),
                   lanes_slice(emitter, parts[lane % count], lane / count * count, count));
    }
}

static void store_group(const Access *access, const Group *group, GroupForm form) {
    Emitter *emitter = access->emitter;
    LaneReader reader = serial_reader(emitter, access->index, 0);
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column) {
        if (form == GROUP_DENSE)
            store_dense(access, group, row, column);
        else
            store_transposed(access, group, &reader, row, column);
    }
}

/* An inactive lane reads the start of the memory, which has room for a group since some lane is active. */
static void load_group(const Access *access, const Group *group, GroupForm form) {
    Emitter *emitter = access->emitter;
    Lanes index = *access->index;
    if (emitter->mask) {
        bool is_record = access->node->memory->stride != access->size;
        Lanes harmless = lanes_uniform(IR_INT32, emit_int(emitter, is_record ? 0 : group->leader_place));
        index = lanes_blend(emitter, &index, &harmless);
    }
    LaneReader reader = serial_reader(emitter, &index, 0);
    Stride stride = {STRIDE_VARYING, index.stride.y ? STRIDE_VARYING : 0};
    FOR_EACH_PART (emitter, stride, row, column) {
        LLVMValueRef parts[MAX_GROUP_SIZE] = {NULL};
        if (form == GROUP_TRANSPOSED)
            load_transposed(access, group, &reader, row, column, parts);
        for (int i = 0; i < group->count; i++) {
            const IrNode *member = group->members[i];
            if (form == GROUP_DENSE) {
                LLVMValueRef start =
                    group_start(access, group, access_lane_address(access, row, column * emitter->gang->lanes));
                parts[i] = fills_word(access, group) ? load_word_field(access, group, start, i)
                                                     : rearrange_pick_field(access, start, group->count, i);
            }
            Lanes *result = &emitter->slots[member->id].lanes;
            result->type = member->type;
            result->stride = stride;
            result->parts[part_at(emitter, row, column)] =
                llvm_extend_loaded(emitter->unit, member, parts[i], lanes_part_type(emitter, member->type, stride));
        }
    }
}

/* Each half of a part's lanes fills a register with its pairs. */
static void load_pairs(const Access *access, const Group *group) {
    Emitter *emitter = access->emitter;
    int lanes = emitter->gang->lanes;
    Stride stride = {STRIDE_VARYING, access->index->stride.y ? STRIDE_VARYING : 0};
    LLVMTypeRef words = llvm_type(emitter->unit, IR_INT64, lanes / 2);
    FOR_EACH_PART (emitter, stride, row, column) {
        LLVMValueRef indices = lanes_vector(emitter, access->index, row, column), halves[2], picks[MAX_LANES];
        LLVMValueRef mask = mask_part(emitter, emitter->mask, stride.y == 0 ? -1 : row, column);
        if (plan_group_spans_check(emitter->plan, emitter->gang, group)) {
            LLVMValueRef length = llvm_splat(emitter->unit, emitter->params[access->node->memory->length], lanes);
            LLVMValueRef other = emit_offset(emitter, indices, group->leader_place ? -1 : 1);
            mask =
                LLVMBuildAnd(access->builder, mask, LLVMBuildICmp(access->builder, LLVMIntULT, other, length, ""), "");
        }
        for (int half = 0; half < 2; half++) {
            int first = half * lanes / 2;
            LLVMValueRef pairs =
                access_gather_wider(access, words, lanes_slice(emitter, indices, first, lanes / 2),
                                    -group->leader_place, lanes_slice(emitter, mask, first, lanes / 2));
            halves[half] = LLVMBuildBitCast(access->builder, pairs, LLVMTypeOf(indices), "");
        }
        for (int i = 0; i < 2; i++) {
            for (int lane = 0; lane < lanes; lane++)
                picks[lane] = emit_int(emitter, 2 * lane + i);
            const IrNode *member = group->members[i];
            Lanes *result = &emitter->slots[member->id].lanes;
            result->type = member->type;
            result->stride = stride;
            LLVMValueRef part =
                LLVMBuildShuffleVector(access->builder, halves[0], halves[1], LLVMConstVector(picks, lanes), "");
            result->parts[part_at(emitter, row, column)] =
                llvm_extend_loaded(emitter->unit, member, part, lanes_part_type(emitter, member->type, stride));
        }
    }
}

bool groups_emit(Emitter *emitter, const IrNode *node) {
    GroupForm form = plan_group_form(emitter->plan, emitter->gang, node);
    if (form == GROUP_APART || !plan_is_main_gang(emitter->plan, emitter->gang))
        return false;
    const Group *group = facts_of(emitter, node)->group;
    if (emitter->mask && form != GROUP_PAIRED) {
        /* Under a mask each row has indices of its own, so the result must be allowed to differ between rows. */
        bool rows_must_agree = emitter->gang->rows > 1 && behaviour_of(emitter, group->leader)->stride.y == 0;
        if (node->op == IR_STORE || rows_must_agree || group->count == 3 ||
            group->count * ir_access_size(node) < MIN_GROUP_BYTES)
            return false;
        form = GROUP_TRANSPOSED;
    }
    if (form == GROUP_DENSE || (form == GROUP_TRANSPOSED && !emitter->mask))
        prefetch_beside(emitter, node, lanes_of(emitter, node->args[0]));
    if (node != group->leader)
        return true;
    Access access = access_describe(emitter, node);
    if (form == GROUP_PAIRED)
        load_pairs(&access, group);
    else if (node->op == IR_LOAD)
        load_group(&access, group, form);
    else
        store_group(&access, group, form);
    return true;
}
