/* Accesses that a target lacks, built from those on integers: narrow elements and records. */
#include "core/ir/passes/pass.h"

typedef struct MemoryPass {
    IrRewriter rewriter;
    const IrTarget *target;
} MemoryPass;

/* A store clears its bits and then sets them, each atomically, since other threads may be storing the neighbours. */
static IrNode *access_narrow(IrBuilder *builder, IrAddress address, ScalarType element, IrNode *stored) {
    int bits = 8 * (int)scalar_info(element)->size, in_a_word = 32 / bits;
    IrNode *place = ir_binary(builder, IR_AND, address.index, ir_int32(builder, in_a_word - 1));
    IrNode *shift = ir_binary(builder, IR_SHL, place, ir_int32(builder, __builtin_ctz(bits)));
    address.index = ir_binary(builder, IR_LSR, address.index, ir_int32(builder, __builtin_ctz(in_a_word)));
    if (!stored)
        return ir_wrap(builder, element, ir_binary(builder, IR_LSR, ir_load(builder, IR_INT32, address), shift));
    IrNode *mask = ir_int(builder, IR_INT32, ((int64_t)1 << bits) - 1);
    ir_atomic(builder, IR_ATOMIC_AND, address, ir_unary(builder, IR_NOT, ir_binary(builder, IR_SHL, mask, shift)),
              NULL);
    ir_atomic(builder, IR_ATOMIC_OR, address,
              ir_binary(builder, IR_SHL, ir_binary(builder, IR_AND, stored, mask), shift), NULL);
    return NULL;
}

/* Such a target's buffers are small enough for an int32 to count their words. */
static IrNode *access_field(IrBuilder *builder, IrAddress address, uint32_t stride, IrType type, IrNode *stored) {
    IrNode *start = ir_binary(builder, IR_MUL, address.index, ir_int32(builder, stride / sizeof(int32_t)));
    uint32_t first = address.offset / sizeof(int32_t);
    IrNode *words[2] = {NULL, NULL};
    int count = stored ? split_into_words(builder, stored, words) : (int)(ir_type_size(type) / sizeof(int32_t));
    address.offset = 0;
    for (int i = 0; i < count; i++) {
        address.index = ir_binary(builder, IR_ADD, start, ir_int32(builder, first + i));
        if (stored)
            ir_store(builder, address, words[i]);
        else
            words[i] = ir_load(builder, IR_INT32, address);
    }
    return stored ? NULL : join_words(builder, type, words);
}

static IrNode *lower_access(IrRewriter *rewriter, const IrNode *old) {
    const IrTarget *target = ((MemoryPass *)rewriter)->target;
    if (!old->memory || old->op == IR_CLEAR)
        return rewrite_keep(rewriter, old);
    IrBuilder *builder = &rewriter->builder;
    IrAddress address = rewritten_address(rewriter, old);
    IrNode *value = rewritten(rewriter, old->args[1]);
    if (old->memory->type == IR_VOID && !target->has_bytes)
        return access_field(builder, address, old->memory->stride, old->type, value);
    if (ir_memory_is_narrow(old->memory) && !target->has_bytes)
        return access_narrow(builder, address, old->memory->element, value);
    return rewrite_keep(rewriter, old);
}

IrKernel *pass_memory(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    MemoryPass pass = {.target = target};
    rewrite_begin(&pass.rewriter, arena, kernel, lower_access);
    for (size_t i = 0; i < kernel->memories.count; i++) {
        IrMemory *memory = pass.rewriter.builder.kernel->memories.items[i];
        if ((ir_memory_is_narrow(memory) || memory->type == IR_VOID) && !target->has_bytes) {
            memory->constant_count *= memory->stride / sizeof(int32_t);
            ir_set_element(memory, SCALAR_INT32);
        }
    }
    return rewrite_finish(&pass.rewriter);
}
