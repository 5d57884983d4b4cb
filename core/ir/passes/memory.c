/* Accesses that a target lacks, built from those on integers: float atomics, bytes and records. */
#include "core/ir/passes/pass.h"

typedef struct MemoryPass {
    IrRewriter rewriter;
    const IrTarget *target;
} MemoryPass;

static bool lacks_atomics(const IrTarget *target, IrType type) {
    return (type == IR_FLOAT32 && !target->has_float32_atomics) || (type == IR_FLOAT64 && !target->has_float64_atomics);
}

static IrType integer_like(IrType type) {
    return type == IR_FLOAT32 ? IR_INT32 : type == IR_FLOAT64 ? IR_INT64 : type;
}

/* Compares bits, not floats, so that a NaN ends the loop too. */
static IrNode *add_by_swapping(IrBuilder *builder, IrAddress address, IrNode *addend) {
    IrType bits = integer_like(addend->type);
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

/* A store clears its byte and then sets it, each atomically, since other threads may be storing the neighbours. */
static IrNode *access_byte(IrBuilder *builder, IrAddress address, IrNode *stored) {
    IrNode *place = ir_binary(builder, IR_AND, address.index, ir_int32(builder, 3));
    IrNode *shift = ir_binary(builder, IR_SHL, place, ir_int32(builder, 3)), *byte = ir_int32(builder, UINT8_MAX);
    address.index = ir_binary(builder, IR_LSR, address.index, ir_int32(builder, 2));
    if (!stored)
        return ir_binary(builder, IR_AND, ir_binary(builder, IR_LSR, ir_load(builder, IR_INT32, address), shift), byte);
    ir_atomic(builder, IR_ATOMIC_AND, address, ir_unary(builder, IR_NOT, ir_binary(builder, IR_SHL, byte, shift)),
              NULL);
    ir_atomic(builder, IR_ATOMIC_OR, address,
              ir_binary(builder, IR_SHL, ir_binary(builder, IR_AND, stored, byte), shift), NULL);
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
    if (old->memory->stride != address.memory->stride)
        return access_byte(builder, address, value);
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
        if ((memory->stride == 1 || memory->type == IR_VOID) && !target->has_bytes) {
            memory->type = IR_INT32;
            memory->stride = sizeof(int32_t);
        }
        if (memory->has_atomics && lacks_atomics(target, memory->type))
            memory->type = integer_like(memory->type);
    }
    return rewrite_finish(&pass.rewriter);
}
