/* Accesses that are scattered for one part but dense for several together: fields of records, and columns. They move
 * whole vectors, and shuffle them in registers. */
#include "backends/native/emit/rearrange.h"

/* How far before its first lane's scalar a part may be read from, so that neighbouring accesses share their loads: all
 * the fields of records, and in a shared array, which has margins, indices that differ by a constant. -1 for not at
 * all, nor past the last lane's. */
static int field_of(const Access *access, int stride) {
    if (access->index->stride.x == 1)
        return (int)(access->node->offset / access->size);
    if (access->node->memory->space == IR_SHARED)
        return (int)((uint32_t)ir_affine(access->node->args[0], NULL).constant % stride);
    return -1;
}

LLVMValueRef rearrange_pick(const Access *access, int row, int column, int stride) {
    Emitter *emitter = access->emitter;
    int lanes = emitter->gang->lanes, field = field_of(access, stride);
    /* The last load then steps back, to end at the last lane's scalar. */
    int overlap = field < 0 ? stride - 1 : 0;
    field = MAX(field, 0);
    LLVMValueRef first = access_lane_address(access, row, column * lanes), vectors[MAX_PICKED_STRIDE], picks[MAX_LANES];
    for (int i = 0; i < MAX_PICKED_STRIDE; i++) {
        int offset = i * lanes - field - (i == stride - 1 ? overlap : 0);
        vectors[i] = i < stride
                         ? access_fetch(access, emit_byte_offset(emitter, first, (int64_t)offset * access->size), lanes)
                         : LLVMGetPoison(LLVMTypeOf(vectors[0]));
    }
    for (int lane = 0; lane < lanes; lane++) {
        int place = lane * stride + field;
        picks[lane] = emit_int(emitter, place >= (stride - 1) * lanes ? place + overlap : place);
    }
    LLVMValueRef all = lanes_concatenate(emitter, vectors, stride > 2 ? MAX_PICKED_STRIDE : 2);
    return LLVMBuildShuffleVector(access->builder, all, LLVMGetPoison(LLVMTypeOf(all)), LLVMConstVector(picks, lanes),
                                  "");
}

static bool is_field(const IrNode *node, const IrNode *first, unsigned place) {
    return node->op == IR_STORE && node->memory == first->memory && node->args[0] == first->args[0] &&
           ir_access_size(node) == ir_access_size(first) && node->offset == place * ir_access_size(first);
}

static void store_records(const Access *access, IrNode *const *stores, unsigned fields, int row, int column) {
    Emitter *emitter = access->emitter;
    unsigned lanes = emitter->gang->lanes;
    LLVMTypeRef type = llvm_type(emitter->unit, access->type, lanes);
    LLVMValueRef vectors[MAX_PICKED_STRIDE], picks[MAX_PICKED_STRIDE * MAX_LANES];
    for (unsigned i = 0; i < MAX_PICKED_STRIDE; i++) {
        const Lanes *field = lanes_of(emitter, stores[MIN(i, fields - 1)]->args[1]);
        vectors[i] = LLVMBuildBitCast(access->builder, lanes_vector(emitter, field, row, column), type, "");
    }
    for (unsigned i = 0; i < fields * lanes; i++)
        picks[i] = emit_int(emitter, i % fields * lanes + i / fields);
    LLVMValueRef all = lanes_concatenate(emitter, vectors, fields > 2 ? MAX_PICKED_STRIDE : 2);
    access_put(emitter, access->node, access_lane_address(access, row, column * (int)lanes),
               LLVMBuildShuffleVector(access->builder, all, LLVMGetPoison(LLVMTypeOf(all)),
                                      LLVMConstVector(picks, fields * lanes), ""));
}

size_t rearrange_store_records(Emitter *emitter, IrNode *const *statements, size_t count) {
    const IrNode *first = statements[0];
    if (first->op != IR_STORE || emitter->mask || lanes_of(emitter, first->args[0])->stride.x != 1)
        return 0;
    Access access = access_describe(emitter, first);
    unsigned fields = first->memory->stride / access.size;
    if (fields < 2 || fields > MAX_PICKED_STRIDE || fields > count || first->memory->stride % access.size != 0)
        return 0;
    for (unsigned i = 0; i < fields; i++)
        if (!is_field(statements[i], first, i))
            return 0;
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column)
        store_records(&access, statements, fields, row, column);
    return fields;
}

bool rearrange_can_transpose(const Access *access) {
    const Emitter *emitter = access->emitter;
    Stride index = access->index->stride;
    return !emitter->mask && gang_is_square(emitter->gang) && plan_is_contiguous(access->node, index.y) &&
           index.x != 0 && index.x != 1;
}

/* Transposes the parts of a square gang, by swapping ever smaller squares across the diagonal. */
static void transpose(Emitter *emitter, LLVMValueRef *rows) {
    int lanes = emitter->gang->lanes;
    for (int side = lanes / 2; side > 0; side /= 2) {
        LLVMValueRef upper[MAX_LANES], lower[MAX_LANES];
        for (int lane = 0; lane < lanes; lane++) {
            upper[lane] = emit_int(emitter, lane & side ? lanes + lane - side : lane);
            lower[lane] = emit_int(emitter, lane & side ? lanes + lane : lane + side);
        }
        for (int row = 0; row < lanes; row++) {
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
    if (stride_is_small(access->index->stride.x))
        return access_lane_address(access, 0, lane);
    LLVMValueRef top = lanes_vector(emitter, access->index, 0, 0);
    return access_address(emitter, access->node,
                          LLVMBuildExtractElement(access->builder, top, emit_int(emitter, lane), ""));
}

Lanes rearrange_load_transposed(const Access *access) {
    int lanes = access->emitter->gang->lanes;
    Lanes result = {.type = access->type, .stride = {STRIDE_VARYING, STRIDE_VARYING}};
    LLVMTypeRef type = lanes_part_type(access->emitter, result.type, result.stride);
    for (int lane = 0; lane < lanes; lane++)
        result.parts[lane] = LLVMBuildZExtOrBitCast(
            access->builder, access_fetch(access, column_address(access, lane), lanes), type, "");
    transpose(access->emitter, result.parts);
    return result;
}

void rearrange_store_transposed(const Access *access) {
    Emitter *emitter = access->emitter;
    Lanes value = lanes_widen(emitter, access->value, gang_varying(emitter->gang));
    transpose(emitter, value.parts);
    for (int lane = 0; lane < emitter->gang->lanes; lane++)
        access_put(emitter, access->node, column_address(access, lane), value.parts[lane]);
}
