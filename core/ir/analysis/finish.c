/* Finishing a kernel: numbering it, and summarising it for the runtime and the back ends. */
#include "core/ir/analysis/finish.h"

#include <stdlib.h>

static void number_block(IrKernel *kernel, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++) {
        IrNode *node = block->items[i];
        node->id = kernel->node_count++;
        number_block(kernel, node->op == IR_WHILE ? &node->other : &node->body);
        number_block(kernel, node->op == IR_WHILE ? &node->body : &node->other);
        node->end = kernel->node_count;
    }
}

static void summarise_node(void *context, IrNode *node) {
    IrKernel *kernel = context;
    kernel->has_loops |= ir_op_is_loop(node->op);
    kernel->has_barriers |= node->op == IR_BARRIER;
    kernel->has_warp_ops |= node->op == IR_SHUFFLE || node->op == IR_BALLOT;
    kernel->has_fences |= node->op == IR_FENCE_BLOCK || node->op == IR_FENCE_DEVICE;
    kernel->has_checks |= node->op == IR_CHECK;
    kernel->has_prints |= node->op == IR_PRINT;
    kernel->has_float64 |= node->type == IR_FLOAT64;
    kernel->has_int64 |= node->type == IR_INT64;
    if (node->op == IR_CALL) {
        kernel->has_calls = true;
        kernel->has_float64 |= node->callee->has_float64;
        kernel->has_int64 |= node->callee->has_int64;
        kernel->expanded_count += node->callee->node_count;
    }
    if (node->op == IR_ATOMIC && node->memory->space != IR_STATUS) {
        kernel->has_atomics = true;
        kernel->has_wide_atomics |= ir_type_size(node->type) > sizeof(int32_t);
    }
    if (node->memory) {
        node->memory->is_read |= node->op == IR_LOAD || node->op == IR_ATOMIC;
        node->memory->is_written |= node->op != IR_LOAD;
        node->memory->has_atomics |= node->op == IR_ATOMIC;
    }
}

/* `scopes` has, by memory id, the block that cleared each array, until that block ends. */
static void find_escapes(const IrBlock **scopes, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        find_escapes(scopes, &node->other);
        find_escapes(scopes, &node->body);
        if (!node->memory || node->memory->space != IR_PRIVATE)
            continue;
        const IrBlock **scope = &scopes[node->memory->id];
        node->memory->escapes |= node->op == IR_CLEAR ? *scope && *scope != block : !*scope;
        if (node->op == IR_CLEAR)
            *scope = block;
    }
    for (size_t i = 0; i < block->count; i++)
        if (block->items[i]->op == IR_CLEAR)
            scopes[block->items[i]->memory->id] = NULL;
}

static void summarise(IrKernel *kernel) {
    kernel->has_loops = kernel->has_barriers = kernel->has_warp_ops = kernel->has_fences = false;
    kernel->has_checks = kernel->has_prints = kernel->has_float64 = false;
    kernel->has_int64 = kernel->has_atomics = kernel->has_wide_atomics = false;
    kernel->has_calls = false;
    kernel->expanded_count = kernel->node_count;
    kernel->shared_bytes = kernel->private_bytes = 0;
    for (size_t i = 0; i < kernel->memories.count; i++) {
        IrMemory *memory = kernel->memories.items[i];
        memory->is_read = memory->is_written = memory->has_atomics = memory->escapes = false;
        size_t bytes = (size_t)memory->length * memory->stride;
        kernel->shared_bytes += memory->space == IR_SHARED ? bytes : 0;
        kernel->private_bytes += memory->space == IR_PRIVATE ? bytes : 0;
    }
    ir_walk(&kernel->body, summarise_node, kernel);
    if (kernel->private_bytes > 0) {
        const IrBlock **scopes = memory_alloc(kernel->memories.count * sizeof *scopes);
        find_escapes(scopes, &kernel->body);
        free(scopes);
    }
}

/* Two unrelated multiply-and-fold hashes, so that a collision in the program cache is out of the question. */
static void mix(IrKernel *kernel, uint64_t word) {
    static const uint64_t odd[2] = {0x9e3779b97f4a7c15, 0xd6e8feb86659fd93};
    for (int i = 0; i < 2; i++) {
        unsigned __int128 product = (unsigned __int128)((kernel->fingerprint[i] ^ word) + odd[1 - i]) * odd[i];
        kernel->fingerprint[i] = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
}

static void mix_operand(IrKernel *kernel, const IrNode *operand) {
    mix(kernel, operand ? operand->id + 1 : 0);
}

static void mix_node(void *context, IrNode *node) {
    IrKernel *kernel = context;
    mix(kernel,
        node->op | node->type << 8 | node->unroll << 16 | (uint64_t)(node->memory ? node->memory->id : 0) << 32);
    mix(kernel, node->bits);
    for (int i = 0; i < 2 && node->callee; i++)
        mix(kernel, node->callee->fingerprint[i]);
    mix(kernel, node->body.count | node->other.count << 32);
    for (int i = 0; i < ir_operand_count(node); i++)
        mix_operand(kernel, node->args[i]);
    mix_operand(kernel, node->guard);
    for (size_t i = 0; i < node->values.count; i++)
        mix_operand(kernel, node->values.items[i]);
}

static void take_fingerprint(IrKernel *kernel) {
    kernel->fingerprint[0] = kernel->fingerprint[1] = kernel->vectors_are_distinct;
    for (int axis = 0; axis < 3; axis++)
        mix(kernel, kernel->block[axis]);
    mix(kernel, kernel->params.count | kernel->memories.count << 32);
    for (size_t i = 0; i < kernel->params.count; i++)
        mix(kernel, kernel->params.items[i].type);
    for (size_t i = 0; i < kernel->memories.count; i++) {
        const IrMemory *memory = kernel->memories.items[i];
        mix(kernel, memory->space | memory->element << 8);
        mix(kernel, memory->stride | (uint64_t)memory->length << 32);
        for (size_t k = 0; memory->constants && k < memory->constant_count * memory->stride / sizeof(uint32_t); k++)
            mix(kernel, ((const uint32_t *)memory->constants)[k] | (uint64_t)memory->constant_count << 32);
    }
    ir_walk(&kernel->body, mix_node, kernel);
}

void ir_finish(IrKernel *kernel) {
    ir_prune(kernel);
    kernel->node_count = 0;
    number_block(kernel, &kernel->body);
    ir_validate(kernel);
    summarise(kernel);
    if (kernel->has_loops)
        ir_find_trip_counts(kernel);
    ir_find_variance(kernel, NULL);
    take_fingerprint(kernel);
}
