/* A batch has an array for each of the queue's lists, in the workspace. The slots are checked only when they are taken.
 * Which thread gets which is open, so the first that is out of bounds is given to the latest thread that appended. */
#include "backends/native/emit/queues.h"

#include "backends/native/emit/address.h"
#include "backends/native/emit/checks.h"

void queue_begin(Emitter *emitter) {
    if (!emitter->plan->queue.atomic)
        return;
    emitter->batched = llvm_add_variable(emitter->unit, llvm_type(emitter->unit, IR_INT32, 1), "batched");
    LLVMBuildStore(emitter->builder, emit_int(emitter, 0), emitter->batched);
}

static LLVMValueRef batch_of(Emitter *emitter, const IrMemory *list) {
    return emit_byte_offset(emitter, emitter->workspace, (int64_t)emitter->plan->memory_offsets[list->id]);
}

static void check_room(Emitter *emitter, const QueueList *list, LLVMValueRef first, LLVMValueRef count) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef length = emitter->params[list->memory->length];
    LLVMValueRef room = LLVMBuildSub(builder, length, emit_least(emitter, first, length), "");
    LLVMBasicBlockRef fits = emit_when(emitter, LLVMBuildICmp(builder, LLVMIntULT, room, count, ""));
    emit_noted_fault(emitter, list->site, LLVMBuildAdd(builder, first, room, ""), length);
    LLVMPositionBuilderAtEnd(builder, fits);
}

static void flush_above(Emitter *emitter, int most) {
    const Queue *queue = &emitter->plan->queue;
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef count = emit_read(emitter, emitter->batched);
    LLVMBasicBlockRef flush = llvm_add_block(emitter->unit, "flush"), after = llvm_add_block(emitter->unit, "flushed");
    llvm_branch_likely(emitter->unit, LLVMBuildICmp(builder, LLVMIntULE, count, emit_int(emitter, most), ""), after,
                       flush);
    LLVMPositionBuilderAtEnd(builder, flush);
    LLVMValueRef counter =
        access_address(emitter, queue->atomic, emit_int(emitter, (int64_t)queue->atomic->args[0]->bits));
    LLVMValueRef first =
        LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpAdd, counter, count, LLVMAtomicOrderingAcquireRelease, false);
    for (int i = 0; i < queue->count; i++)
        check_room(emitter, &queue->lists[i], first, count);
    for (int i = 0; i < queue->count; i++) {
        const IrMemory *list = queue->lists[i].memory;
        LLVMValueRef bytes = LLVMBuildMul(builder, count, emit_int(emitter, list->stride), "");
        LLVMBuildMemCpy(builder, emit_element(emitter, emitter->bases[list->id], first, list->stride), 1,
                        batch_of(emitter, list), 1, bytes);
    }
    LLVMBuildStore(builder, emit_int(emitter, 0), emitter->batched);
    emit_jump(emitter, after, after);
}

void queue_flush(Emitter *emitter) {
    if (emitter->plan->queue.atomic)
        flush_above(emitter, 0);
}

/* `at` plus how many of a part's lanes are active. */
static LLVMValueRef advance(Emitter *emitter, LLVMValueRef at, LLVMValueRef mask) {
    LLVMTypeRef type = LLVMIntTypeInContext(emitter->unit->context, llvm_lanes(mask));
    LLVMValueRef bits = LLVMBuildBitCast(emitter->builder, mask, type, "");
    bits = LLVMBuildZExt(emitter->builder, bits, LLVMTypeOf(at), "");
    type = LLVMTypeOf(at);
    return LLVMBuildAdd(emitter->builder, at, llvm_intrinsic(emitter->unit, "llvm.ctpop", &type, 1, &bits, 1), "");
}

/* The atomic's result is the gang's first place in the batch. */
static void reserve(Emitter *emitter, const IrNode *atomic) {
    flush_above(emitter, QUEUE_BATCH);
    emit_note_thread(emitter);
    LLVMValueRef first = emit_read(emitter, emitter->batched), end = first;
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column)
        end = advance(emitter, end, mask_part(emitter, emitter->mask, row, column));
    LLVMBuildStore(emitter->builder, end, emitter->batched);
    emitter->slots[atomic->id].lanes = lanes_uniform(IR_INT32, first);
}

/* Without an instruction for it, every lane stores, and only an active one moves the place on. */
static void pack_part(Emitter *emitter, const IrNode *store, LLVMValueRef at, LLVMValueRef values, LLVMValueRef mask) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef batch = batch_of(emitter, store->memory);
    int lanes = emitter->gang->lanes;
    if (lanes == 1) {
        access_put(emitter, store, emit_element(emitter, batch, at, store->memory->stride), values);
    } else if (emitter->plan->cpu->has_mask_registers && !ir_memory_is_narrow(store->memory)) {
        LLVMTypeRef type = LLVMTypeOf(values);
        LLVMValueRef arguments[] = {values, emit_element(emitter, batch, at, store->memory->stride), mask};
        llvm_intrinsic(emitter->unit, "llvm.masked.compressstore", &type, 1, arguments, COUNT_OF(arguments));
    } else {
        for (int lane = 0; lane < lanes; lane++) {
            access_put(emitter, store, emit_element(emitter, batch, at, store->memory->stride),
                       LLVMBuildExtractElement(builder, values, emit_int(emitter, lane), ""));
            LLVMValueRef is_active = LLVMBuildExtractElement(builder, mask, emit_int(emitter, lane), "");
            at = LLVMBuildAdd(builder, at, LLVMBuildZExt(builder, is_active, LLVMTypeOf(at), ""), "");
        }
    }
}

static void pack(Emitter *emitter, const IrNode *store) {
    LLVMValueRef at = lanes_of(emitter, store->args[0])->parts[0];
    FOR_EACH_PART (emitter, gang_varying(emitter->gang), row, column) {
        LLVMValueRef mask = mask_part(emitter, emitter->mask, row, column);
        pack_part(emitter, store, at, lanes_vector(emitter, lanes_of(emitter, store->args[1]), row, column), mask);
        at = advance(emitter, at, mask);
    }
}

void queue_emit(Emitter *emitter, const IrNode *node) {
    if (node->op == IR_ATOMIC)
        reserve(emitter, node);
    else if (node->op == IR_STORE)
        pack(emitter, node);
}
