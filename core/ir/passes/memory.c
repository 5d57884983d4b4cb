/* Accesses that a target lacks, built from those on integers: float atomics, narrow elements and records. */
#include "core/ir/passes/pass.h"

typedef struct MemoryPass {
    IrRewriter rewriter;
    const IrTarget *target;
} MemoryPass;

static bool lacks_atomics(const IrTarget *target, IrType type) {
    return (type == IR_FLOAT32 && !target->has_float32_atomics) || (type == IR_FLOAT64 && !target->has_float64_atomics);
}

/* Compares bits, not floats, so that a NaN ends the loop too. */
static IrNode *add_by_swapping(IrBuilder *builder, IrAddress address, IrNode *addend) {
    IrType bits = ir_bits_type(addend->type);
    IrNode *seen = ir_local(builder, "seen", ir_load(builder, bits, address));
    IrNode *retry = ir_local(builder, "retry", address.guard ? address.guard : ir_bool(builder, true));
    IrBlock *outer = ir_enter_while(builder, retry);
    IrNode *expected = ir_get(builder, seen);
    IrNode *sum = ir_binary(builder, IR_ADD, ir_cast(builder, IR_BITCAST, addend->type, expected), addend);
    address.guard = NULL;
    IrNode *found = ir_atomic(builder, IR_ATOMIC_CAS, address, expected, ir_cast(builder, IR_BITCAST, bits, sum));
    ir_set(builder, seen, found);
    ir_set(builder, retry, ir_binary(builder, IR_NE, found, expected));
    ir_leave(builder, outer);
    return ir_cast(builder, IR_BITCAST, addend->type, ir_get(builder, seen));
}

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
    if (old->op == IR_ATOMIC && lacks_atomics(target, old->type))
        return add_by_swapping(builder, address, value);
    if (old->memory->type == address.memory->type)
        return rewrite_keep(rewriter, old);
    if (old->op == IR_LOAD)
        return ir_cast(builder, IR_BITCAST, old->type, ir_load(builder, address.memory->type, address));
    ir_store(builder, address, ir_cast(builder, IR_BITCAST, address.memory->type, value));
    return NULL;
}

IrKernel *pass_memory(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    MemoryPass pass = {.target = target};
    rewrite_begin(&pass.rewriter, arena, kernel, lower_access);
    for (size_t i = 0; i < kernel->memories.count; i++) {
        IrMemory *memory = pass.rewriter.builder.kernel->memories.items[i];
        if ((ir_memory_is_narrow(memory) || memory->type == IR_VOID) && !target->has_bytes)
            ir_set_element(memory, SCALAR_INT32);
        if (memory->has_atomics && lacks_atomics(target, memory->type))
            ir_set_element(memory, ir_scalar(ir_bits_type(memory->type)));
    }
    return rewrite_finish(&pass.rewriter);
}
