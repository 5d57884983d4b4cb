/* A part with a stride of s scalars lies within |s| vectors of memory. Each of those is moved under a mask that has
 * only the active lanes' places, so nothing else is touched, not even to be read:
 *
 *     stride 2, lanes a b c d      =>      a . b .      c . d .
 *     stride -1                    =>      d c b a
 *
 * A register holds more narrow scalars than the part has lanes, so one channel of a row of RGB pixels is a single move.
 */
#include "backends/native/emit/sparse.h"

#include <stdlib.h>

/* In scalars; 0 if it is not a small whole number of them. */
static int stride_in_scalars(const Access *access) {
    int64_t stride = access->index->stride.x;
    if (stride == STRIDE_VARYING || llabs(stride) > MAX_PICKED_STRIDE ||
        access->node->memory->stride % access->size != 0)
        return 0;
    stride *= access->node->memory->stride / access->size;
    return llabs(stride) <= MAX_PICKED_STRIDE ? (int)stride : 0;
}

/* Without mask registers it pays only where the mask is full. */
bool sparse_is_possible(const Access *access) {
    const Emitter *emitter = access->emitter;
    int stride = stride_in_scalars(access);
    return stride != 0 && plan_is_main_gang(emitter->plan, emitter->gang) &&
           (emitter->plan->cpu->has_mask_registers || (stride == -1 && !emitter->mask));
}

/* Where a lane's scalar lies, counted from the lowest of the part's. */
static int place_of(int lane, int lanes, int stride) {
    return stride > 0 ? lane * stride : (lanes - 1 - lane) * -stride;
}

/* The scalars in one of the vectors. */
static int piece_length(const Access *access) {
    int lanes = access->emitter->gang->lanes, stride = abs(stride_in_scalars(access));
    return lanes * MAX(MIN(stride > 2 ? 4 : stride, (int)(sizeof(int32_t) / access->size)), 1);
}

static int piece_count(const Access *access) {
    return (abs(stride_in_scalars(access)) * access->emitter->gang->lanes - 1) / piece_length(access) + 1;
}

static LLVMValueRef piece_address(const Access *access, int row, int column, int piece) {
    int lanes = access->emitter->gang->lanes;
    LLVMValueRef lowest =
        access_lane_address(access, row, column * lanes + (access->index->stride.x < 0 ? lanes - 1 : 0));
    return emit_byte_offset(access->emitter, lowest, (int64_t)piece * piece_length(access) * access->size);
}

/* The lanes of a part at their places in one of the vectors, with zeros between them. */
static LLVMValueRef spread_out(const Access *access, LLVMValueRef part, int piece) {
    Emitter *emitter = access->emitter;
    int lanes = emitter->gang->lanes, stride = stride_in_scalars(access);
    int length = piece_length(access);
    LLVMValueRef picks[MAX_LANES];
    for (int i = 0; i < length; i++)
        picks[i] = emit_int(emitter, lanes);
    for (int lane = 0; lane < lanes; lane++)
        if (place_of(lane, lanes, stride) / length == piece)
            picks[place_of(lane, lanes, stride) % length] = emit_int(emitter, lane);
    return LLVMBuildShuffleVector(access->builder, part, LLVMConstNull(LLVMTypeOf(part)),
                                  LLVMConstVector(picks, length), "");
}

LLVMValueRef sparse_load(const Access *access, int row, int column, LLVMValueRef mask) {
    Emitter *emitter = access->emitter;
    int lanes = emitter->gang->lanes, stride = stride_in_scalars(access);
    LLVMValueRef pieces[MAX_PICKED_STRIDE] = {NULL}, picks[MAX_LANES];
    for (int i = 0; i < MAX_PICKED_STRIDE; i++)
        pieces[i] = i < piece_count(access) ? access_fetch_masked(access, piece_address(access, row, column, i),
                                                                  spread_out(access, mask, i))
                                            : pieces[0];
    for (int lane = 0; lane < lanes; lane++)
        picks[lane] = emit_int(emitter, place_of(lane, lanes, stride));
    LLVMValueRef all = lanes_concatenate(emitter, pieces, piece_count(access) > 2 ? MAX_PICKED_STRIDE : 2);
    return LLVMBuildShuffleVector(access->builder, all, LLVMGetPoison(LLVMTypeOf(all)), LLVMConstVector(picks, lanes),
                                  "");
}

void sparse_store(const Access *access) {
    Emitter *emitter = access->emitter;
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column) {
        LLVMValueRef value = lanes_vector(emitter, access->value, row, column),
                     mask = mask_part(emitter, emitter->mask, row, column);
        value = LLVMBuildTruncOrBitCast(access->builder, value,
                                        llvm_stored_type(emitter->unit, access->node, emitter->gang->lanes), "");
        for (int i = 0; i < piece_count(access); i++)
            access_put_masked(access, piece_address(access, row, column, i), spread_out(access, value, i),
                              spread_out(access, mask, i));
    }
}
