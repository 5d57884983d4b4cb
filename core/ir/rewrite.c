/* Rewriting a kernel into a new one. */
#include "core/ir/rewrite.h"

void rewrite_begin(IrRewriter *rewriter, Arena *arena, const IrKernel *old, IrRule *rule) {
    IrKernel *kernel = ARENA_NEW(arena, IrKernel);
    *kernel = (IrKernel){
        .name = old->name,
        .span = old->span,
        .block = {old->block[0], old->block[1], old->block[2]},
        .sites = {old->sites.items, old->sites.count, old->sites.count},
        .vectors_are_distinct = old->vectors_are_distinct,
    };
    *rewriter = (IrRewriter){
        .builder = {.arena = arena, .kernel = kernel, .block = &kernel->body, .span = old->span},
        .rule = rule,
        .old = old,
        .results = ARENA_ARRAY(arena, IrNode *, old->node_count),
    };
    for (size_t i = 0; i < old->params.count; i++)
        LIST_PUSH(arena, &kernel->params, old->params.items[i]);
    for (size_t i = 0; i < old->memories.count; i++)
        ir_add_memory(&rewriter->builder, *old->memories.items[i]);
}

IrKernel *rewrite_finish(IrRewriter *rewriter) {
    rewrite_block(rewriter, &rewriter->old->body);
    ir_finish(rewriter->builder.kernel);
    return rewriter->builder.kernel;
}

void rewrite_node(IrRewriter *rewriter, const IrNode *old) {
    rewriter->builder.span = old->span;
    IrNode *result = rewriter->rule(rewriter, old);
    if (result && !result->name)
        result->name = old->name;
    rewriter->results[old->id] = result;
}

void rewrite_block(IrRewriter *rewriter, const IrBlock *old) {
    for (size_t i = 0; i < old->count; i++)
        rewrite_node(rewriter, old->items[i]);
}

void rewrite_block_into(IrRewriter *rewriter, const IrBlock *old, IrBlock *into) {
    IrBlock *outer = ir_enter(&rewriter->builder, into);
    rewrite_block(rewriter, old);
    ir_leave(&rewriter->builder, outer);
}

IrNode *rewritten(const IrRewriter *rewriter, const IrNode *old) {
    return old ? rewriter->results[old->id] : NULL;
}

IrAddress rewritten_address(const IrRewriter *rewriter, const IrNode *old) {
    return (IrAddress){
        .memory = rewriter->builder.kernel->memories.items[old->memory->id],
        .index = rewritten(rewriter, old->args[0]),
        .offset = old->offset,
        .guard = rewritten(rewriter, old->guard),
    };
}

/* The node as it is, but for its blocks. */
static IrNode *copy_node(IrRewriter *rewriter, const IrNode *old) {
    IrBuilder *builder = &rewriter->builder;
    IrNode *node = ir_emit(builder, old->op, old->type, rewritten(rewriter, old->args[0]),
                           rewritten(rewriter, old->args[1]), rewritten(rewriter, old->args[2]));
    node->bits = old->bits;
    node->unroll = old->unroll;
    node->is_brief = old->is_brief;
    node->is_cold = old->is_cold;
    if (old->memory) {
        IrAddress address = rewritten_address(rewriter, old);
        bool always_holds = address.guard && address.guard->op == IR_CONST && address.guard->bits;
        node->memory = address.memory;
        node->guard = always_holds ? NULL : address.guard;
    }
    for (size_t i = 0; i < old->values.count; i++)
        LIST_PUSH(builder->arena, &node->values, rewritten(rewriter, old->values.items[i]));
    return node;
}

IrNode *rewrite_control(IrRewriter *rewriter, const IrNode *old) {
    return rewriter->results[old->id] = copy_node(rewriter, old);
}

/* It may fold to a constant or to one of its operands, of which nothing is known. */
IrNode *rewrite_as_safe(IrRewriter *rewriter, const IrNode *old) {
    IrNode *a = rewritten(rewriter, old->args[0]), *b = rewritten(rewriter, old->args[1]);
    IrNode *node = ir_binary(&rewriter->builder, old->op, a, b);
    if (node->op == old->op && node != a && node != b)
        node->is_safe = true;
    return node;
}

static IrNode *keep_pure(IrRewriter *rewriter, const IrNode *old) {
    IrBuilder *builder = &rewriter->builder;
    IrNode *a = rewritten(rewriter, old->args[0]), *b = rewritten(rewriter, old->args[1]);
    if (!a)
        return copy_node(rewriter, old);
    if (old->op == IR_CALL)
        return ir_call(builder, old->callee, a, b, rewritten(rewriter, old->args[2]));
    if (old->op == IR_CONVERT || old->op == IR_BITCAST)
        return ir_cast(builder, old->op, old->type, a);
    if (old->args[2])
        return ir_ternary(builder, old->op, a, b, rewritten(rewriter, old->args[2]));
    if (!b)
        return ir_unary(builder, old->op, a);
    return old->is_safe ? rewrite_as_safe(rewriter, old) : ir_binary(builder, old->op, a, b);
}

static IrNode *keep_control(IrRewriter *rewriter, const IrNode *old) {
    const IrNode *condition = rewritten(rewriter, old->args[0]);
    if (old->op == IR_IF && condition->op == IR_CONST) {
        rewrite_block(rewriter, condition->bits ? &old->body : &old->other);
        return NULL;
    }
    IrNode *node = rewrite_control(rewriter, old);
    rewrite_block_into(rewriter, &old->other, &node->other);
    if (old->op == IR_WHILE)
        node->args[0] = rewritten(rewriter, old->args[0]);
    rewrite_block_into(rewriter, &old->body, &node->body);
    return node;
}

IrNode *rewrite_keep(IrRewriter *rewriter, const IrNode *old) {
    if (old->op == IR_CHECK) {
        ir_check(&rewriter->builder, rewritten(rewriter, old->args[0]), old->index, rewritten(rewriter, old->args[1]),
                 rewritten(rewriter, old->args[2]));
        return NULL;
    }
    switch (ir_op_class(old->op)) {
    case IR_PURE: return keep_pure(rewriter, old);
    case IR_CONTROL: return keep_control(rewriter, old);
    default: return copy_node(rewriter, old);
    }
}

typedef struct CopiedCallee {
    const IrKernel *original, *copy;
} CopiedCallee;

typedef struct Copier {
    IrRewriter rewriter;
    LIST(CopiedCallee) callees;
} Copier;

static const IrKernel *copy_callee(Copier *copier, const IrKernel *original) {
    for (size_t i = 0; i < copier->callees.count; i++)
        if (copier->callees.items[i].original == original)
            return copier->callees.items[i].copy;
    Arena *arena = copier->rewriter.builder.arena;
    const IrKernel *copy = ir_copy(arena, original);
    LIST_PUSH(arena, &copier->callees, (CopiedCallee){original, copy});
    return copy;
}

static IrNode *copy_with_callee(IrRewriter *rewriter, const IrNode *old) {
    IrNode *node = rewrite_keep(rewriter, old);
    if (old->op == IR_CALL && node->op == IR_CALL)
        node->callee = copy_callee((Copier *)rewriter, old->callee);
    return node;
}

IrKernel *ir_copy(Arena *arena, const IrKernel *kernel) {
    Copier copier = {0};
    rewrite_begin(&copier.rewriter, arena, kernel, copy_with_callee);
    for (size_t i = 0; i < kernel->memories.count; i++) {
        IrMemory *memory = copier.rewriter.builder.kernel->memories.items[i];
        if (memory->constants)
            memory->constants = arena_copy(arena, memory->constants, (size_t)memory->constant_count * memory->stride);
    }
    return rewrite_finish(&copier.rewriter);
}
