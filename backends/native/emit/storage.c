/* Storage is kept by parts. An interleaved array's element is a vector with a lane for each copy, so that an index that
 * the lanes share is one vector access. */
#include "backends/native/emit/storage.h"

/* The number of a part in storage for each thread. */
static LLVMValueRef part_number(Emitter *emitter, int row, int column) {
    LLVMBuilderRef builder = emitter->builder;
    const Plan *plan = emitter->plan;
    LLVMValueRef first = emit_int(emitter, 0);
    if (plan->cooperates) {
        LLVMValueRef plane = LLVMBuildMul(builder, emitter->origin[2], emit_int(emitter, plan->block[1]), "");
        LLVMValueRef rows = LLVMBuildAdd(builder, plane, emitter->origin[1], "");
        first = LLVMBuildAdd(builder, LLVMBuildMul(builder, rows, emit_int(emitter, plan_parts_per_row(plan)), ""),
                             LLVMBuildUDiv(builder, emitter->origin[0], emit_int(emitter, plan->lanes), ""), "");
    }
    return emit_offset(emitter, first, row * plan_parts_per_row(plan) + column);
}

/* Where a part's share of some storage starts, if each thread has that many bytes. */
static LLVMValueRef part_storage(Emitter *emitter, LLVMValueRef base, uint64_t bytes, int row, int column) {
    bytes *= emitter->gang->lanes;
    LLVMValueRef first = emit_element(emitter, base, part_number(emitter, 0, 0), bytes);
    return emit_byte_offset(emitter, first, (int64_t)bytes * (row * plan_parts_per_row(emitter->plan) + column));
}

static LLVMValueRef array_of_part(Emitter *emitter, const IrMemory *memory, int row, int column) {
    if (memory->space == IR_SHARED)
        return emitter->bases[memory->id];
    return part_storage(emitter, emitter->bases[memory->id], (uint64_t)memory->length * memory->stride, row, column);
}

Lanes storage_access_rows(const Access *access) {
    Emitter *emitter = access->emitter;
    const IrMemory *memory = access->node->memory;
    int lanes = emitter->gang->lanes;
    Lanes result = {.type = access->type, .stride = gang_varying(emitter->gang)};
    FOR_EACH_PART (emitter, result.stride, row, column) {
        LLVMValueRef index = access_row_index(access, row);
        LLVMValueRef address =
            emit_element(emitter, array_of_part(emitter, memory, row, column), index, memory->stride * lanes);
        LLVMValueRef old = result.parts[part_at(emitter, row, column)] = access_fetch(access, address, lanes);
        if (!access->value)
            continue;
        LLVMValueRef value = lanes_vector(emitter, access->value, row, column);
        if (emitter->mask)
            value = LLVMBuildSelect(access->builder, mask_part(emitter, emitter->mask, row, column), value, old, "");
        access_put(emitter, access->node, address, value);
    }
    return result;
}

Lanes storage_index(const Access *access) {
    Emitter *emitter = access->emitter;
    LLVMBuilderRef builder = access->builder;
    int lanes = emitter->gang->lanes;
    Lanes result = {.type = IR_INT32, .stride = gang_varying(emitter->gang)};
    FOR_EACH_PART (emitter, result.stride, row, column) {
        LLVMValueRef per_part = emit_int(emitter, (int64_t)access->node->memory->length * lanes);
        LLVMValueRef part =
            access->node->memory->space == IR_SHARED ? emit_int(emitter, 0) : part_number(emitter, row, column);
        Lanes start = {IR_INT32, {lanes > 1, 0}, {LLVMBuildMul(builder, part, per_part, "")}};
        LLVMValueRef within = LLVMBuildMul(builder, lanes_vector(emitter, access->index, row, column),
                                           llvm_const(emitter->unit, IR_INT32, lanes, lanes), "");
        result.parts[part_at(emitter, row, column)] =
            LLVMBuildAdd(builder, lanes_vector(emitter, &start, 0, 0), within, "");
    }
    return result;
}

static void clear_active_lanes(Emitter *emitter, const IrMemory *memory) {
    LLVMBuilderRef builder = emitter->builder;
    int lanes = emitter->gang->lanes;
    LLVMTypeRef type = llvm_type(emitter->unit, memory->type, lanes);
    Sweep sweep = sweep_begin(emitter, emit_int(emitter, 0), emit_int(emitter, memory->length), 1);
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column) {
        LLVMValueRef address =
            emit_element(emitter, array_of_part(emitter, memory, row, column), sweep.counter, memory->stride * lanes);
        LLVMValueRef old = LLVMBuildLoad2(builder, type, address, "");
        LLVMSetAlignment(old, memory->stride);
        LLVMValueRef cleared =
            LLVMBuildSelect(builder, mask_part(emitter, emitter->mask, row, column), LLVMConstNull(type), old, "");
        LLVMSetAlignment(LLVMBuildStore(builder, cleared, address), memory->stride);
    }
    sweep_end(emitter, &sweep);
}

/* Inactive lanes are outside the array's scope, and are cleared too; unless they may have left a loop with it. */
void storage_clear(Emitter *emitter, const IrMemory *memory) {
    if (memory->escapes && emitter->mask) {
        clear_active_lanes(emitter, memory);
        return;
    }
    LLVMValueRef bytes = llvm_int64(emitter->unit, (int64_t)memory->length * memory->stride * emitter->gang->lanes);
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column)
        LLVMBuildMemSet(emitter->builder, array_of_part(emitter, memory, row, column),
                        LLVMConstNull(llvm_byte_type(emitter->unit)), bytes, memory->stride);
}

static LLVMValueRef carried_place(Emitter *emitter, const IrNode *node, int row, int column) {
    LLVMValueRef base = emit_byte_offset(emitter, emitter->workspace, (int64_t)emitter->plan->facts[node->id].offset);
    if (emitter->plan->facts[node->id].is_per_block)
        return base;
    return part_storage(emitter, base, plan_stored_size(node->type), row, column);
}

static void mark_carried(Emitter *emitter, LLVMValueRef access) {
    LLVMSetAlignment(access, sizeof(int32_t));
    emit_alias_class(emitter, access, "carried");
}

Lanes storage_restore(Emitter *emitter, const IrNode *node) {
    Lanes value = {.type = node->type, .stride = gang_varying(emitter->gang)};
    LLVMTypeRef type = lanes_part_type(emitter, node->type, value.stride);
    FOR_EACH_PART (emitter, value.stride, row, column) {
        LLVMValueRef part = LLVMBuildLoad2(emitter->builder, type, carried_place(emitter, node, row, column), "");
        mark_carried(emitter, part);
        value.parts[part_at(emitter, row, column)] = part;
    }
    return value;
}

void storage_save(Emitter *emitter, const IrNode *node, const Lanes *value) {
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column) {
        LLVMValueRef part = lanes_vector(emitter, value, row, column);
        mark_carried(emitter, LLVMBuildStore(emitter->builder, part, carried_place(emitter, node, row, column)));
    }
}
