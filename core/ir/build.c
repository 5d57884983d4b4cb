/* Building IR, with constant folding. */
#include "core/ir/build.h"

#include "core/ir/eval.h"

#include <assert.h>

IrNode *ir_emit(IrBuilder *builder, IrOp op, IrType type, IrNode *a, IrNode *b, IrNode *c) {
    IrNode *node = ARENA_NEW(builder->arena, IrNode);
    *node =
        (IrNode){.op = op, .type = type, .id = builder->kernel->node_count++, .args = {a, b, c}, .span = builder->span};
    LIST_PUSH(builder->arena, builder->block, node);
    return node;
}

IrBlock *ir_enter(IrBuilder *builder, IrBlock *block) {
    IrBlock *outer = builder->block;
    builder->block = block;
    return outer;
}

IrBlock *ir_enter_if(IrBuilder *builder, IrNode *condition) {
    return ir_enter(builder, &ir_emit(builder, IR_IF, IR_VOID, condition, NULL, NULL)->body);
}

IrBlock *ir_enter_while(IrBuilder *builder, IrNode *local) {
    IrNode *loop = ir_emit(builder, IR_WHILE, IR_VOID, NULL, NULL, NULL);
    IrBlock *outer = ir_enter(builder, &loop->other);
    loop->args[0] = ir_get(builder, local);
    ir_enter(builder, &loop->body);
    return outer;
}

void ir_leave(IrBuilder *builder, IrBlock *outer) {
    builder->block = outer;
}

IrNode *ir_const(IrBuilder *builder, IrType type, IrBits bits) {
    IrNode *node = ir_emit(builder, IR_CONST, type, NULL, NULL, NULL);
    node->bits = bits;
    return node;
}

IrNode *ir_int(IrBuilder *builder, IrType type, int64_t value) {
    return ir_const(builder, type, ir_eval_convert(type, IR_INT64, value));
}

IrNode *ir_float(IrBuilder *builder, IrType type, double value) {
    return ir_const(builder, type, ir_eval_convert(type, IR_FLOAT64, ir_float64_bits(value)));
}

IrNode *ir_int32(IrBuilder *builder, int32_t value) {
    return ir_int(builder, IR_INT32, value);
}

IrNode *ir_bool(IrBuilder *builder, bool value) {
    return ir_const(builder, IR_BOOL, value);
}

IrNode *ir_input(IrBuilder *builder, IrOp op, uint32_t index) {
    IrType type = op == IR_PARAM ? builder->kernel->params.items[index].type : IR_INT32;
    IrNode *node = ir_emit(builder, op, type, NULL, NULL, NULL);
    node->index = index;
    return node;
}

IrNode *ir_thread_rank(IrBuilder *builder) {
    const int32_t *block = builder->kernel->block;
    IrNode *rank = ir_input(builder, IR_THREAD_ID, 0);
    for (int axis = 1, stride = block[0]; axis < 3; stride *= block[axis++]) {
        if (block[axis] == 1)
            continue;
        IrNode *id = ir_input(builder, IR_THREAD_ID, axis);
        rank = ir_binary(builder, IR_ADD, rank, ir_binary(builder, IR_MUL, id, ir_int32(builder, stride)));
    }
    return rank;
}

static bool is_constant(const IrNode *node) {
    return !node || node->op == IR_CONST;
}

static bool has_value(const IrNode *node, int64_t value) {
    return node->op == IR_CONST && node->bits == ir_int_bits(node->type, value);
}

/* The operand that `kept op other` always equals on integers or bools, or NULL. */
static IrNode *identity(IrOp op, IrNode *kept, IrNode *other) {
    switch (op) {
    case IR_ADD:
    case IR_SUB:
    case IR_XOR:
    case IR_SHL:
    case IR_LSR:
    case IR_ROTL:
    case IR_ASR: return has_value(other, 0) ? kept : NULL;
    case IR_DIV: return has_value(other, 1) ? kept : NULL;
    case IR_MUL: return has_value(other, 1) ? kept : has_value(other, 0) ? other : NULL;
    case IR_AND: return has_value(other, -1) ? kept : has_value(other, 0) ? other : NULL;
    case IR_OR: return has_value(other, 0) ? kept : has_value(other, -1) ? other : NULL;
    default: return NULL;
    }
}

static IrNode *simplified(IrOp op, IrNode *a, IrNode *b, IrNode *c) {
    if (op == IR_SELECT)
        return a->op == IR_CONST ? (a->bits ? b : c) : b == c ? b : NULL;
    if (op == IR_NOT && a->op == IR_NOT)
        return a->args[0];
    if (!b || ir_type_is_float(a->type))
        return NULL;
    bool commutes = op == IR_ADD || op == IR_MUL || op == IR_AND || op == IR_OR || op == IR_XOR;
    IrNode *same = identity(op, a, b);
    return same || !commutes ? same : identity(op, b, a);
}

static IrNode *emit_pure(IrBuilder *builder, IrOp op, IrType type, IrNode *a, IrNode *b, IrNode *c) {
    if (a->op == IR_CONST && is_constant(b) && is_constant(c))
        return ir_const(builder, type, ir_eval(op, type, a->type, a->bits, b ? b->bits : 0, c ? c->bits : 0));
    IrNode *same = simplified(op, a, b, c);
    return same ? same : ir_emit(builder, op, type, a, b, c);
}

static IrType unary_result(IrOp op, IrType operand) {
    switch (op) {
    case IR_POPCOUNT:
    case IR_CLZ:
    case IR_TO_HALF: return IR_INT32;
    case IR_FROM_HALF: return IR_FLOAT32;
    default: return operand;
    }
}

IrNode *ir_unary(IrBuilder *builder, IrOp op, IrNode *a) {
    return emit_pure(builder, op, unary_result(op, a->type), a, NULL, NULL);
}

IrNode *ir_binary(IrBuilder *builder, IrOp op, IrNode *a, IrNode *b) {
    IrNode *node = emit_pure(builder, op, ir_op_compares(op) ? IR_BOOL : a->type, a, b, NULL);
    bool divides = (op == IR_DIV || op == IR_REM) && ir_type_is_integer(a->type);
    if (divides && node->op == op && node->args[1] == b && b->op == IR_CONST)
        node->is_safe = !has_value(b, 0) && !has_value(b, -1);
    return node;
}

IrNode *ir_ternary(IrBuilder *builder, IrOp op, IrNode *a, IrNode *b, IrNode *c) {
    return emit_pure(builder, op, b->type, a, b, c);
}

IrNode *ir_cast(IrBuilder *builder, IrOp op, IrType type, IrNode *a) {
    return a->type == type ? a : emit_pure(builder, op, type, a, NULL, NULL);
}

IrNode *ir_call(IrBuilder *builder, const IrKernel *callee, IrNode *a, IrNode *b, IrNode *c) {
    IrType type = callee->body.items[callee->body.count - 1]->args[0]->type;
    if (a->op == IR_CONST && is_constant(b) && is_constant(c)) {
        IrBits operands[3] = {a->bits, b ? b->bits : 0, c ? c->bits : 0};
        return ir_const(builder, type, ir_eval_node(&(IrNode){.op = IR_CALL, .callee = callee}, operands));
    }
    IrNode *node = ir_emit(builder, IR_CALL, type, a, b, c);
    node->callee = callee;
    return node;
}

IrNode *ir_wrap(IrBuilder *builder, ScalarType narrow, IrNode *a) {
    if (!scalar_is_signed(narrow))
        return ir_binary(builder, IR_AND, a, ir_int(builder, a->type, scalar_greatest(narrow)));
    IrNode *spare_bits = ir_int32(builder, (int32_t)(8 * (ir_type_size(a->type) - scalar_info(narrow)->size)));
    return ir_binary(builder, IR_ASR, ir_binary(builder, IR_SHL, a, spare_bits), spare_bits);
}

IrNode *ir_pack(IrBuilder *builder, IrNode *value) {
    if (value->type != IR_BOOL)
        return value;
    IrNode *one = ir_int32(builder, 1), *zero = ir_int32(builder, 0);
    return ir_ternary(builder, IR_SELECT, value, one, zero);
}

IrNode *ir_unpack(IrBuilder *builder, IrNode *packed, IrType type) {
    return type == IR_BOOL ? ir_binary(builder, IR_NE, packed, ir_int32(builder, 0)) : packed;
}

IrNode *ir_local(IrBuilder *builder, const char *name, IrNode *initial) {
    IrNode *node = ir_emit(builder, IR_LOCAL, initial->type, initial, NULL, NULL);
    node->name = name;
    return node;
}

IrNode *ir_get(IrBuilder *builder, IrNode *local) {
    return ir_emit(builder, IR_GET, local->type, local, NULL, NULL);
}

void ir_set(IrBuilder *builder, IrNode *local, IrNode *value) {
    ir_emit(builder, IR_SET, IR_VOID, local, value, NULL);
}

static IrNode *emit_access(IrBuilder *builder, IrOp op, IrType type, IrAddress address, IrNode *b, IrNode *c) {
    IrNode *node = ir_emit(builder, op, type, address.index, b, c);
    node->memory = address.memory;
    node->offset = address.offset;
    node->guard = address.guard && !has_value(address.guard, 1) ? address.guard : NULL;
    return node;
}

IrNode *ir_load(IrBuilder *builder, IrType type, IrAddress address) {
    return emit_access(builder, IR_LOAD, type, address, NULL, NULL);
}

void ir_store(IrBuilder *builder, IrAddress address, IrNode *value) {
    emit_access(builder, IR_STORE, IR_VOID, address, value, NULL);
}

IrNode *ir_atomic(IrBuilder *builder, IrAtomic atomic, IrAddress address, IrNode *value, IrNode *replacement) {
    IrNode *node = emit_access(builder, IR_ATOMIC, value->type, address, value, replacement);
    node->atomic = atomic;
    return node;
}

void ir_barrier(IrBuilder *builder) {
    ir_emit(builder, IR_BARRIER, IR_VOID, NULL, NULL, NULL);
}

void ir_check(IrBuilder *builder, IrNode *holds, uint32_t site, IrNode *first, IrNode *second) {
    if (has_value(holds, 1))
        return;
    first = first ? first : ir_int32(builder, 0);
    second = second ? second : ir_int32(builder, 0);
    ir_emit(builder, IR_CHECK, IR_VOID, holds, first, second)->index = site;
}

uint32_t ir_add_param(IrBuilder *builder, const char *name, IrType type) {
    LIST_PUSH(builder->arena, &builder->kernel->params, (IrParam){.name = name, .type = type});
    return builder->kernel->params.count - 1;
}

uint32_t ir_add_site(IrBuilder *builder, IrSite site) {
    LIST_PUSH(builder->arena, &builder->kernel->sites, site);
    return builder->kernel->sites.count - 1;
}

void ir_set_element(IrMemory *memory, ScalarType element) {
    memory->element = element;
    memory->type = ir_type_of(element);
    memory->stride = scalar_info(element)->size;
}

IrMemory *ir_add_memory(IrBuilder *builder, IrMemory memory) {
    IrKernel *kernel = builder->kernel;
    assert(memory.element || !memory.type);
    if (memory.element)
        ir_set_element(&memory, memory.element);
    memory.id = kernel->memories.count;
    memory.slot = memory.space == IR_VECTOR ? kernel->vector_count++ : 0;
    IrMemory *copy = arena_copy(builder->arena, &memory, sizeof memory);
    LIST_PUSH(builder->arena, &kernel->memories, copy);
    return copy;
}
