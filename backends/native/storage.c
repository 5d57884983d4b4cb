/* Storage for each thread: private arrays, and values that outlive a barrier.
 *
 * It is kept by parts. A private array's element is a vector with a lane for each thread, so that an index that the
 * lanes share is one vector access. */
#include "backends/native/access.h"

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
    bytes *= emitter->plan->lanes;
    LLVMValueRef first = access_element(emitter, base, part_number(emitter, 0, 0), bytes);
    return access_bytes(emitter, first, (int64_t)bytes * (row * plan_parts_per_row(emitter->plan) + column));
}

static LLVMValueRef private_array(Emitter *emitter, const IrMemory *memory, int row, int column) {
    return part_storage(emitter, emitter->bases[memory->id], (uint64_t)memory->length * memory->stride, row, column);
}

Lanes storage_access_rows(const Access *access) {
    Emitter *emitter = access->emitter;
    const IrMemory *memory = access->node->memory;
    int lanes = emitter->plan->lanes;
    Lanes result = {.type = access->type, .spread = gang_varying(emitter->gang)};
    FOR_EACH_PART (emitter, result.spread, row, column) {
        LLVMValueRef index = access_row_index(access, row);
        LLVMValueRef address =
            access_element(emitter, private_array(emitter, memory, row, column), index, memory->stride * lanes);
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
    int lanes = emitter->plan->lanes;
    Lanes result = {.type = IR_INT32, .spread = gang_varying(emitter->gang)};
    FOR_EACH_PART (emitter, result.spread, row, column) {
        LLVMValueRef per_part = emit_int(emitter, (int64_t)access->node->memory->length * lanes);
        Lanes start = {IR_INT32, {1, 0}, {LLVMBuildMul(builder, part_number(emitter, row, column), per_part, "")}};
        LLVMValueRef within = LLVMBuildMul(builder, lanes_vector(emitter, access->index, row, column),
                                           llvm_const(emitter->unit, IR_INT32, lanes, lanes), "");
        result.parts[part_at(emitter, row, column)] =
            LLVMBuildAdd(builder, lanes_vector(emitter, &start, 0, 0), within, "");
    }
    return result;
}

/* Inactive lanes are cleared too: they are outside the array's scope. */
void storage_clear(Emitter *emitter, const IrMemory *memory) {
    LLVMValueRef bytes = llvm_int64(emitter->unit, (int64_t)memory->length * memory->stride * emitter->plan->lanes);
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column)
        LLVMBuildMemSet(emitter->builder, private_array(emitter, memory, row, column),
                        LLVMConstNull(llvm_byte_type(emitter->unit)), bytes, memory->stride);
}

static LLVMValueRef carried_place(Emitter *emitter, const IrNode *node, int row, int column) {
    LLVMValueRef base = access_bytes(emitter, emitter->workspace, (int64_t)emitter->plan->facts[node->id].offset);
    return part_storage(emitter, base, plan_stored_size(node->type), row, column);
}

Lanes storage_restore(Emitter *emitter, const IrNode *node) {
    Lanes value = {.type = node->type, .spread = gang_varying(emitter->gang)};
    LLVMTypeRef type = lanes_part_type(emitter, node->type, value.spread);
    FOR_EACH_PART (emitter, value.spread, row, column) {
        LLVMValueRef part = LLVMBuildLoad2(emitter->builder, type, carried_place(emitter, node, row, column), "");
        LLVMSetAlignment(part, sizeof(int32_t));
        value.parts[part_at(emitter, row, column)] = part;
    }
    return value;
}

void storage_save(Emitter *emitter, const IrNode *node, const Lanes *value) {
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column) {
        LLVMValueRef part = lanes_vector(emitter, value, row, column);
        LLVMSetAlignment(LLVMBuildStore(emitter->builder, part, carried_place(emitter, node, row, column)),
                         sizeof(int32_t));
    }
}
