/* Facts about operations, and walks over the tree. */
#include "core/ir/ir.h"

static const struct {
    const char *name;
    int operands;
    IrClass class;
} ops[] = {
#define IR_OP(constant, name, operands, class) {name, operands, class},
#include "core/ir/ops.def"
#undef IR_OP
};

const char *ir_op_name(IrOp op) {
    return ops[op].name;
}

IrClass ir_op_class(IrOp op) {
    return ops[op].class;
}

int ir_operand_count(const IrNode *node) {
    if (node->op == IR_CALL)
        return (int)node->callee->params.count;
    return ops[node->op].operands + (node->op == IR_ATOMIC && node->atomic == IR_ATOMIC_CAS);
}

IrOp ir_atomic_op(IrAtomic atomic) {
    static const IrOp applied[IR_ATOMIC_CAS + 1] = {
        [IR_ATOMIC_ADD] = IR_ADD, [IR_ATOMIC_MIN] = IR_MIN, [IR_ATOMIC_MAX] = IR_MAX,
        [IR_ATOMIC_AND] = IR_AND, [IR_ATOMIC_OR] = IR_OR,   [IR_ATOMIC_XOR] = IR_XOR,
    };
    return applied[atomic];
}

void ir_walk(const IrBlock *block, void (*visit)(void *context, IrNode *node), void *context) {
    for (size_t i = 0; i < block->count; i++) {
        IrNode *node = block->items[i];
        visit(context, node);
        ir_walk(node->op == IR_WHILE ? &node->other : &node->body, visit, context);
        ir_walk(node->op == IR_WHILE ? &node->body : &node->other, visit, context);
    }
}

static bool block_contains_class(const IrBlock *block, IrClass class) {
    for (size_t i = 0; i < block->count; i++)
        if (ir_contains_class(block->items[i], class))
            return true;
    return false;
}

bool ir_contains_class(const IrNode *node, IrClass class) {
    return ir_op_class(node->op) == class || block_contains_class(&node->body, class) ||
           block_contains_class(&node->other, class);
}

static void count_uses(void *context, IrNode *node) {
    uint32_t *uses = context;
    for (int i = 0; i < ir_operand_count(node); i++)
        uses[node->args[i]->id]++;
    for (size_t i = 0; i < node->values.count; i++)
        uses[node->values.items[i]->id]++;
    if (node->guard)
        uses[node->guard->id]++;
}

uint32_t *ir_count_uses(Arena *arena, const IrKernel *kernel) {
    uint32_t *uses = ARENA_ARRAY(arena, uint32_t, kernel->node_count);
    ir_walk(&kernel->body, count_uses, uses);
    return uses;
}

int ir_count_assignments(const IrNode *node, const IrNode *local) {
    int count = node->op == IR_SET && node->args[0] == local;
    for (size_t i = 0; i < node->body.count; i++)
        count += ir_count_assignments(node->body.items[i], local);
    for (size_t i = 0; i < node->other.count; i++)
        count += ir_count_assignments(node->other.items[i], local);
    return count;
}

IrBits ir_load_constant(const IrNode *load, uint32_t index) {
    const char *place = load->memory->constants + (size_t)index * load->memory->stride + load->offset;
    return ir_type_size(load->type) == sizeof(uint32_t) ? *(const uint32_t *)place : *(const uint64_t *)place;
}
