/* The IR's rules, as assertions: a kernel that breaks one is our own bug. */
#include "core/ir/analysis/finish.h"

#include <assert.h>
#include <stdlib.h>

typedef struct Validator {
    const IrKernel *kernel;
    const IrNode **visible; /* by id */
} Validator;

static bool is_visible(const Validator *validator, const IrNode *node) {
    return node && node->id < validator->kernel->node_count && validator->visible[node->id] == node;
}

static bool is_number(IrType type) {
    return ir_type_is_integer(type) || ir_type_is_float(type);
}

static bool access_is_well_typed(const IrNode *node, IrType index, IrType b, IrType c) {
    IrType scalar = node->op == IR_STORE ? b : node->type;
    const IrMemory *memory = node->memory;
    if (!memory || index != IR_INT32 || !is_number(scalar) || (memory->type != IR_VOID && memory->type != scalar))
        return false;
    if (node->op != IR_ATOMIC)
        return true;
    bool is_allowed = ir_type_is_integer(scalar) || node->atomic <= IR_ATOMIC_MAX;
    return is_allowed && b == scalar && (node->atomic != IR_ATOMIC_CAS || c == scalar);
}

static bool call_is_well_typed(const IrNode *call) {
    const IrKernel *callee = call->callee;
    for (size_t i = 0; i < callee->params.count; i++)
        if (call->args[i]->type != callee->params.items[i].type)
            return false;
    return callee->body.items[callee->body.count - 1]->op == IR_RETURN;
}

static bool is_well_typed(const IrNode *node, IrType a, IrType b, IrType c) {
    IrType type = node->type;
    switch (node->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_DIV:
    case IR_MIN:
    case IR_MAX: return is_number(type) && a == type && b == type;
    case IR_NEG:
    case IR_ABS: return is_number(type) && a == type;
    case IR_REM:
    case IR_MUL_HIGH:
    case IR_FOR: return ir_type_is_integer(type) && a == type && b == type;
    case IR_SHL:
    case IR_LSR:
    case IR_ROTL:
    case IR_ASR: return ir_type_is_integer(type) && a == type && b == IR_INT32;
    case IR_POPCOUNT:
    case IR_CLZ: return type == IR_INT32 && ir_type_is_integer(a);
    case IR_AND:
    case IR_OR:
    case IR_XOR: return !ir_type_is_float(type) && a == type && b == type;
    case IR_NOT: return !ir_type_is_float(type) && a == type;
    case IR_FMA: return ir_type_is_float(type) && a == type && b == type && c == type;
    case IR_SQRT:
    case IR_FLOOR:
    case IR_CEIL: return ir_type_is_float(type) && a == type;
    case IR_EQ:
    case IR_NE: return type == IR_BOOL && a == b;
    case IR_LT:
    case IR_LE: return type == IR_BOOL && is_number(a) && a == b;
    case IR_BELOW: return type == IR_BOOL && a == IR_INT32 && b == IR_INT32;
    case IR_SELECT: return a == IR_BOOL && b == type && c == type;
    case IR_CONVERT: return is_number(type) && is_number(a);
    case IR_BITCAST: return is_number(type) && ir_type_size(a) == ir_type_size(type);
    case IR_FROM_HALF: return type == IR_FLOAT32 && a == IR_INT32;
    case IR_TO_HALF: return type == IR_INT32 && a == IR_FLOAT32;
    case IR_CALL: return call_is_well_typed(node);
    case IR_LOCAL:
    case IR_GET: return type != IR_VOID && a == type;
    case IR_SET: return a == b;
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMIC: return access_is_well_typed(node, a, b, c);
    case IR_CLEAR: return node->memory && node->memory->space == IR_PRIVATE;
    case IR_SHUFFLE: return is_number(type) && a == type && b == IR_INT32;
    case IR_BALLOT: return type == IR_INT32 && a == IR_BOOL;
    case IR_CHECK: return a == IR_BOOL && b == IR_INT32 && c == IR_INT32;
    case IR_IF:
    case IR_WHILE: return a == IR_BOOL;
    default: return true;
    }
}

static bool operands_are_valid(const Validator *validator, const IrNode *node) {
    IrType types[3] = {IR_VOID, IR_VOID, IR_VOID};
    for (int i = 0; i < ir_operand_count(node); i++) {
        bool wants_local = i == 0 && (node->op == IR_GET || node->op == IR_SET);
        if (!is_visible(validator, node->args[i]) || (node->args[i]->op == IR_LOCAL) != wants_local)
            return false;
        types[i] = node->args[i]->type;
    }
    for (size_t i = 0; i < node->values.count; i++)
        if (!is_visible(validator, node->values.items[i]))
            return false;
    if (node->guard && !(is_visible(validator, node->guard) && node->guard->type == IR_BOOL))
        return false;
    return is_well_typed(node, types[0], types[1], types[2]);
}

static void hide_block(Validator *validator, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++)
        validator->visible[block->items[i]->id] = NULL;
}

/* The first node that breaks a rule, or NULL. The block's results stay visible. */
static const IrNode *first_invalid(Validator *validator, const IrBlock *block) {
    for (size_t i = 0; i < block->count; i++) {
        const IrNode *node = block->items[i];
        const IrNode *invalid = first_invalid(validator, &node->other);
        if (node->op != IR_WHILE)
            hide_block(validator, &node->other);
        if (invalid || !operands_are_valid(validator, node))
            return invalid ? invalid : node;
        validator->visible[node->id] = node;
        if ((invalid = first_invalid(validator, &node->body)))
            return invalid;
        hide_block(validator, &node->body);
        hide_block(validator, &node->other);
        if (ir_op_class(node->op) == IR_CONTROL)
            validator->visible[node->id] = NULL;
    }
    return NULL;
}

void ir_validate(const IrKernel *kernel) {
    Validator validator = {kernel, memory_alloc(kernel->node_count * sizeof(IrNode *))};
    const IrNode *invalid = first_invalid(&validator, &kernel->body);
    assert(!invalid);
    (void)invalid;
    free(validator.visible);
}
