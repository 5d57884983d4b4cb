/* Prefetching. A loop that a GPU would run in step across a block jumps through memory when one gang runs it alone,
 * and the processor does not foresee that. So each access in it asks for what the next gang will want at the same
 * iteration; or, where threads cooperate, for what the next block will, if the last two were a modest distance apart.
 */
#include "backends/native/emit/prefetch.h"

static bool prefetches(const Plan *plan, const IrNode *access) {
    int64_t step = plan->facts[access->id].jumps ? plan->wide.behaviours[access->args[0]->id].stride.x : 0;
    return plan->effort == EFFORT_FULL && plan->wide.rows == 1 && step != 0 && plan_is_contiguous(access, step);
}

static LLVMValueRef next_gang(const Emitter *emitter, const IrNode *access) {
    return emit_int(emitter, MAX(gang_width(&emitter->plan->wide), CACHE_LINE / (int)access->memory->stride));
}

static LLVMValueRef new_cell(Emitter *emitter) {
    LLVMValueRef cell = llvm_add_variable(emitter->unit, llvm_type(emitter->unit, IR_INT32, 1), "");
    LLVMBuildStore(emitter->builder, emit_int(emitter, 0), cell);
    return cell;
}

void prefetch_begin(Emitter *emitter) {
    const Plan *plan = emitter->plan;
    for (uint32_t id = 0; id < plan->kernel->node_count; id++) {
        const IrNode *node = plan->facts[id].node;
        if (!prefetches(plan, node))
            continue;
        emitter->slots[id].distance = next_gang(emitter, node);
        emitter->slots[id].latest = new_cell(emitter);
        emitter->slots[id].earlier = new_cell(emitter);
    }
}

void prefetch_next_block(Emitter *emitter) {
    LLVMBuilderRef builder = emitter->builder;
    for (uint32_t id = 0; id < emitter->plan->kernel->node_count; id++) {
        Slot *slot = &emitter->slots[id];
        if (!slot->distance)
            continue;
        LLVMValueRef latest = emit_read(emitter, slot->latest);
        LLVMValueRef moved = LLVMBuildSub(builder, latest, emit_read(emitter, slot->earlier), "");
        LLVMBuildStore(builder, latest, slot->earlier);
        LLVMValueRef is_modest = LLVMBuildICmp(builder, LLVMIntULT, emit_offset(emitter, moved, -1),
                                               emit_int(emitter, FURTHEST_PREFETCH), "");
        slot->distance = LLVMBuildSelect(builder, is_modest, moved, slot->distance, "");
    }
}

typedef enum Cache { SECOND_LEVEL = 2, FIRST_LEVEL = 3 } Cache;

static void prefetch_line(Emitter *emitter, LLVMValueRef address, Cache cache) {
    enum { READ = 0, DATA = 1 };
    LLVMTypeRef type = LLVMTypeOf(address);
    LLVMValueRef arguments[] = {address, emit_int(emitter, READ), emit_int(emitter, cache), emit_int(emitter, DATA)};
    llvm_intrinsic(emitter->unit, "llvm.prefetch", &type, 1, arguments, COUNT_OF(arguments));
}

void prefetch_down_column(Emitter *emitter, const IrNode *access, LLVMValueRef address) {
    if (access->memory->space == IR_VECTOR)
        prefetch_line(emitter, emit_byte_offset(emitter, address, COLUMN_PREFETCH_DISTANCE), SECOND_LEVEL);
}

static int gang_bytes(const Emitter *emitter, const IrNode *access) {
    int64_t step = facts_of(emitter, access)->leads_stream ? behaviour_of(emitter, access->args[0])->stride.x : 1;
    return gang_width(emitter->gang) * (int)(step * access->memory->stride);
}

/* What the gang would touch if its first lane's element were that many bytes after the index. */
static void prefetch(Emitter *emitter, const IrNode *access, LLVMValueRef index, int ahead, Cache cache) {
    LLVMValueRef first = access_address(emitter, access, index);
    for (int offset = 0; offset < gang_bytes(emitter, access); offset += CACHE_LINE)
        prefetch_line(emitter, emit_byte_offset(emitter, first, ahead + offset), cache);
}

void prefetch_beside(Emitter *emitter, const IrNode *access, const Lanes *index) {
    const Slot *slot = &emitter->slots[access->id];
    if (emitter->gang->lanes == 1 && facts_of(emitter, access)->walks_row)
        prefetch(emitter, access, index->parts[0], PREFETCH_DISTANCE, FIRST_LEVEL);
    if (!plan_is_main_gang(emitter->plan, emitter->gang) || emitter->gang->lanes == 1)
        return;
    if (facts_of(emitter, access)->leads_stream)
        prefetch(emitter, access, index->parts[0], MAX(PREFETCH_DISTANCE, 2 * gang_bytes(emitter, access)),
                 FIRST_LEVEL);
    if (!slot->distance)
        return;
    LLVMBuildStore(emitter->builder, index->parts[0], slot->latest);
    prefetch(emitter, access, LLVMBuildAdd(emitter->builder, index->parts[0], slot->distance, ""), 0, SECOND_LEVEL);
}
