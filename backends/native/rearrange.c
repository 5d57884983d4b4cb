/* Accesses that are scattered for one part but dense for several together: fields of records, and columns. They move
 * whole vectors, and shuffle them in registers. */
#include "backends/native/access.h"

LLVMValueRef rearrange_pick(const Access *access, int row, int column, int stride) {
    int lanes = access->emitter->plan->lanes;
    /* All the fields of consecutive records come from the same load. */
    int field = access->index->spread.x == 1 ? (int)(access->node->offset / access->size) : 0;
    LLVMValueRef start =
        access_bytes(access->emitter, access_lane_address(access, row, column * lanes), -(int64_t)field * access->size);
    LLVMValueRef all =
        access_fetch(access, start, access->index->spread.x == 1 ? lanes * stride : (lanes - 1) * stride + 1);
    LLVMValueRef picks[MAX_LANES];
    for (int lane = 0; lane < lanes; lane++)
        picks[lane] = emit_int(access->emitter, lane * stride + field);
    return LLVMBuildShuffleVector(access->builder, all, LLVMGetPoison(LLVMTypeOf(all)), LLVMConstVector(picks, lanes),
                                  "");
}

static bool is_field(const IrNode *node, const IrNode *first, unsigned place) {
    return node->op == IR_STORE && node->memory == first->memory && node->args[0] == first->args[0] &&
           ir_access_size(node) == ir_access_size(first) && node->offset == place * ir_access_size(first);
}

/* The vectors end to end. Their number is a power of two. */
static LLVMValueRef concatenate(Emitter *emitter, const LLVMValueRef *vectors, unsigned count) {
    if (count == 1)
        return vectors[0];
    LLVMValueRef left = concatenate(emitter, vectors, count / 2);
    LLVMValueRef right = concatenate(emitter, vectors + count / 2, count / 2);
    LLVMValueRef picks[MAX_PICKED_STRIDE * MAX_LANES];
    for (unsigned i = 0; i < 2 * llvm_lanes(left); i++)
        picks[i] = emit_int(emitter, i);
    return LLVMBuildShuffleVector(emitter->builder, left, right, LLVMConstVector(picks, 2 * llvm_lanes(left)), "");
}

static void store_records(const Access *access, IrNode *const *stores, unsigned fields, int row, int column) {
    Emitter *emitter = access->emitter;
    unsigned lanes = emitter->plan->lanes;
    LLVMTypeRef type = llvm_type(emitter->unit, access->type, lanes);
    LLVMValueRef vectors[MAX_PICKED_STRIDE], picks[MAX_PICKED_STRIDE * MAX_LANES];
    for (unsigned i = 0; i < MAX_PICKED_STRIDE; i++) {
        const Lanes *field = lanes_of(emitter, stores[MIN(i, fields - 1)]->args[1]);
        vectors[i] = LLVMBuildBitCast(access->builder, lanes_vector(emitter, field, row, column), type, "");
    }
    for (unsigned i = 0; i < fields * lanes; i++)
        picks[i] = emit_int(emitter, i % fields * lanes + i / fields);
    LLVMValueRef all = concatenate(emitter, vectors, fields > 2 ? MAX_PICKED_STRIDE : 2);
    access_put(emitter, access->node, access_lane_address(access, row, column * (int)lanes),
               LLVMBuildShuffleVector(access->builder, all, LLVMGetPoison(LLVMTypeOf(all)),
                                      LLVMConstVector(picks, fields * lanes), ""));
}

size_t rearrange_store_records(Emitter *emitter, IrNode *const *statements, size_t count) {
    const IrNode *first = statements[0];
    if (first->op != IR_STORE || emitter->mask || lanes_of(emitter, first->args[0])->spread.x != 1)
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

bool rearrange_can_turn(const Access *access) {
    const Emitter *emitter = access->emitter;
    Spread index = access->index->spread;
    return !emitter->mask && plan_is_square(emitter->plan, emitter->gang) &&
           plan_is_contiguous(access->node, index.y) && index.x != 0 && index.x != 1;
}

/* Transposes the parts of a square gang, by swapping ever smaller squares across the diagonal. */
static void turn(Emitter *emitter, LLVMValueRef *rows) {
    int lanes = emitter->plan->lanes;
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
    if (step_is_small(access->index->spread.x))
        return access_lane_address(access, 0, lane);
    LLVMValueRef top = lanes_vector(emitter, access->index, 0, 0);
    return access_address(emitter, access->node,
                          LLVMBuildExtractElement(access->builder, top, emit_int(emitter, lane), ""));
}

Lanes rearrange_load_turned(const Access *access) {
    int lanes = access->emitter->plan->lanes;
    Lanes result = {.type = access->type, .spread = {STEP_ANY, STEP_ANY}};
    LLVMTypeRef type = lanes_part_type(access->emitter, result.type, result.spread);
    for (int lane = 0; lane < lanes; lane++)
        result.parts[lane] = LLVMBuildZExtOrBitCast(
            access->builder, access_fetch(access, column_address(access, lane), lanes), type, "");
    turn(access->emitter, result.parts);
    return result;
}

void rearrange_store_turned(const Access *access) {
    Emitter *emitter = access->emitter;
    Lanes value = lanes_widen(emitter, access->value, gang_varying(emitter->gang));
    turn(emitter, value.parts);
    for (int lane = 0; lane < emitter->plan->lanes; lane++)
        access_put(emitter, access->node, column_address(access, lane), value.parts[lane]);
}
