/* Pieces of code that several passes build. */
#include "core/ir/passes/pass.h"
#include "core/ir/status.h"

/* A kernel has at most one of each. */
static const char scratch_name[] = "scratch", status_name[] = "status";

static IrMemory *own_memory(IrBuilder *builder, const char *name, IrSpace space, uint32_t length) {
    IrKernel *kernel = builder->kernel;
    for (size_t i = 0; i < kernel->memories.count; i++) {
        IrMemory *memory = kernel->memories.items[i];
        if (memory->name == name && memory->is_internal) {
            memory->length = MAX(memory->length, length);
            return memory;
        }
    }
    IrMemory memory = {.name = name, .space = space, .element = SCALAR_INT32, .length = length, .is_internal = true};
    return ir_add_memory(builder, memory);
}

IrMemory *scratch_memory(IrBuilder *builder, uint32_t length) {
    return own_memory(builder, scratch_name, IR_SHARED, length);
}

IrAddress status_address(IrBuilder *builder, size_t offset) {
    IrMemory *status = own_memory(builder, status_name, IR_STATUS, sizeof(Status) / sizeof(int32_t));
    return (IrAddress){.memory = status, .index = ir_int32(builder, offset / sizeof(int32_t))};
}

bool ir_uses_status(const IrKernel *kernel) {
    for (size_t i = 0; i < kernel->memories.count; i++)
        if (kernel->memories.items[i]->space == IR_STATUS)
            return kernel->memories.items[i]->is_read || kernel->memories.items[i]->is_written;
    return false;
}

int split_into_words(IrBuilder *builder, IrNode *value, IrNode *words[2]) {
    value = ir_pack(builder, value);
    if (ir_type_size(value->type) == sizeof(int32_t)) {
        words[0] = ir_cast(builder, IR_BITCAST, IR_INT32, value);
        return 1;
    }
    IrNode *bits = ir_cast(builder, IR_BITCAST, IR_INT64, value);
    words[0] = ir_cast(builder, IR_CONVERT, IR_INT32, bits);
    words[1] = ir_cast(builder, IR_CONVERT, IR_INT32, ir_binary(builder, IR_LSR, bits, ir_int32(builder, 32)));
    return 2;
}

IrNode *join_words(IrBuilder *builder, IrType type, IrNode *const words[2]) {
    if (type == IR_BOOL)
        return ir_unpack(builder, words[0], type);
    if (ir_type_size(type) == sizeof(int32_t))
        return ir_cast(builder, IR_BITCAST, type, words[0]);
    IrNode *low = ir_cast(builder, IR_CONVERT, IR_INT64, words[0]),
           *high = ir_cast(builder, IR_CONVERT, IR_INT64, words[1]);
    low = ir_binary(builder, IR_AND, low, ir_int(builder, IR_INT64, UINT32_MAX));
    high = ir_binary(builder, IR_SHL, high, ir_int32(builder, 32));
    return ir_cast(builder, IR_BITCAST, type, ir_binary(builder, IR_OR, high, low));
}

IrNode *move_by_words(IrBuilder *builder, IrNode *value, IrNode *(*move)(IrBuilder *, IrNode *word, IrNode *from),
                      IrNode *from) {
    IrNode *words[2] = {NULL, NULL};
    int count = split_into_words(builder, value, words);
    for (int i = 0; i < count; i++)
        words[i] = move(builder, words[i], from);
    return join_words(builder, value->type, words);
}

IrNode *both_hold(IrBuilder *builder, IrNode *a, IrNode *b) {
    return a && b ? ir_binary(builder, IR_AND, a, b) : a ? a : b;
}

IrNode *rewrite_when_active(IrRewriter *rewriter, const IrNode *old, IrNode **active) {
    IrBuilder *builder = &rewriter->builder;
    IrNode *condition = *active;
    if (!condition)
        return rewrite_keep(rewriter, old);
    if (old->op == IR_LOAD || old->op == IR_STORE || old->op == IR_ATOMIC) {
        IrNode *guard = both_hold(builder, condition, rewritten(rewriter, old->guard));
        IrNode *access = rewrite_keep(rewriter, old);
        access->guard = guard;
        return access;
    }
    /* It was proved safe only for the threads that get here. */
    if (ir_op_class(old->op) == IR_PURE && old->args[1] && old->is_safe)
        return ir_binary(builder, old->op, rewritten(rewriter, old->args[0]), rewritten(rewriter, old->args[1]));
    if (ir_op_class(old->op) <= IR_READ || old->op == IR_LOCAL)
        return rewrite_keep(rewriter, old);
    IrBlock *outer = ir_enter_if(builder, condition);
    *active = NULL;
    IrNode *node = rewrite_keep(rewriter, old);
    *active = condition;
    ir_leave(builder, outer);
    return node;
}

IrNode *rewrite_before(IrRewriter *rewriter, const IrNode *node, const IrNode *loop) {
    if (node->id < loop->id)
        return rewritten(rewriter, node);
    for (int i = 0; i < ir_operand_count(node); i++)
        rewrite_before(rewriter, node->args[i], loop);
    IrNode unproved = *node;
    if (node->args[1])
        unproved.is_safe = false;
    return rewriter->results[node->id] = rewrite_keep(rewriter, &unproved);
}
