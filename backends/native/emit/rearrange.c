/* Accesses that are scattered for one part but dense for several together: fields of records, and columns. They move
 * whole vectors, and shuffle them in registers. */
#include "backends/native/emit/rearrange.h"

#include "backends/native/emit/prefetch.h"

/* The last of the loads ends `short_by` scalars before the others would have it. */
static LLVMValueRef pick(const Access *access, LLVMValueRef start, int stride, int field, int short_by) {
    Emitter *emitter = access->emitter;
    int lanes = emitter->gang->lanes;
    LLVMValueRef vectors[MAX_PICKED_STRIDE] = {NULL}, picks[MAX_LANES];
    for (int i = 0; i < stride; i++) {
        int64_t offset = i * lanes - (i == stride - 1 ? short_by : 0);
        vectors[i] = access_fetch(access, emit_byte_offset(emitter, start, offset * access->size), lanes);
    }
    for (int i = stride; i < MAX_PICKED_STRIDE; i++)
        vectors[i] = vectors[0];
    for (int lane = 0; lane < lanes; lane++) {
        int place = lane * stride + field;
        picks[lane] = emit_int(emitter, place >= (stride - 1) * lanes ? place + short_by : place);
    }
    LLVMValueRef all = lanes_concatenate(emitter, vectors, stride > 2 ? MAX_PICKED_STRIDE : 2);
    return LLVMBuildShuffleVector(access->builder, all, LLVMGetPoison(LLVMTypeOf(all)), LLVMConstVector(picks, lanes),
                                  "");
}

/* Narrow scalars come all at once. */
LLVMValueRef rearrange_pick_field(const Access *access, LLVMValueRef start, int stride, int field) {
    if (!ir_memory_is_narrow(access->node->memory))
        return pick(access, start, stride, field, 0);
    int lanes = access->emitter->gang->lanes;
    LLVMValueRef all = access_fetch(access, start, lanes * stride), picks[MAX_LANES];
    for (int lane = 0; lane < lanes; lane++)
        picks[lane] = emit_int(access->emitter, lane * stride + field);
    return LLVMBuildShuffleVector(access->builder, all, LLVMGetPoison(LLVMTypeOf(all)), LLVMConstVector(picks, lanes),
                                  "");
}

/* All the fields of consecutive records come from the same loads. Otherwise nothing past the last lane's is read. */
LLVMValueRef rearrange_pick(const Access *access, int row, int column, int stride) {
    LLVMValueRef first = access_lane_address(access, row, column * access->emitter->gang->lanes);
    if (access->index->stride.x != 1)
        return pick(access, first, stride, 0, stride - 1);
    int64_t offset = access->node->offset;
    return pick(access, emit_byte_offset(access->emitter, first, -offset), stride, (int)(offset / access->size), 0);
}

bool rearrange_can_transpose(const Access *access) {
    const Emitter *emitter = access->emitter;
    Stride index = access->index->stride;
    return gang_is_square(emitter->gang) && plan_is_contiguous(access->node, index.y) && index.x != 0 && index.x != 1;
}

/* It swaps ever smaller squares across the diagonal. */
void rearrange_transpose(Emitter *emitter, LLVMValueRef *rows, int count) {
    int lanes = emitter->gang->lanes;
    for (int side = count / 2; side > 0; side /= 2) {
        LLVMValueRef upper[MAX_LANES], lower[MAX_LANES];
        for (int lane = 0; lane < lanes; lane++) {
            upper[lane] = emit_int(emitter, lane & side ? lanes + lane - side : lane);
            lower[lane] = emit_int(emitter, lane & side ? lanes + lane : lane + side);
        }
        for (int row = 0; row < count; row++) {
            if (row & side)
                continue;
            LLVMValueRef a = rows[row], b = rows[row + side];
            rows[row] = LLVMBuildShuffleVector(emitter->builder, a, b, LLVMConstVector(upper, lanes), "");
            rows[row + side] = LLVMBuildShuffleVector(emitter->builder, a, b, LLVMConstVector(lower, lanes), "");
        }
    }
}

static LLVMValueRef column_address(const Access *access, int lane) {
    Emitter *emitter = access->emitter;
    LLVMValueRef address;
    if (stride_is_small(access->index->stride.x)) {
        address = access_lane_address(access, 0, lane);
    } else {
        LLVMValueRef top = lanes_vector(emitter, access->index, 0, 0);
        address = access_address(emitter, access->node,
                                 LLVMBuildExtractElement(access->builder, top, emit_int(emitter, lane), ""));
    }
    prefetch_down_column(emitter, access->node, address);
    return address;
}

Lanes rearrange_load_transposed(const Access *access) {
    int lanes = access->emitter->gang->lanes;
    Lanes result = {.type = access->type, .stride = {STRIDE_VARYING, STRIDE_VARYING}};
    LLVMTypeRef type = lanes_part_type(access->emitter, result.type, result.stride);
    for (int lane = 0; lane < lanes; lane++)
        result.parts[lane] = llvm_extend_loaded(access->emitter->unit, access->node,
                                                access_fetch(access, column_address(access, lane), lanes), type);
    rearrange_transpose(access->emitter, result.parts, lanes);
    return result;
}

void rearrange_store_transposed(const Access *access) {
    Emitter *emitter = access->emitter;
    Lanes value = lanes_widen(emitter, access->value, gang_varying(emitter->gang));
    rearrange_transpose(emitter, value.parts, emitter->gang->lanes);
    for (int lane = 0; lane < emitter->gang->lanes; lane++)
        access_put(emitter, access->node, column_address(access, lane), value.parts[lane]);
}
