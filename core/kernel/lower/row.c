/* Values as rows of scalars, and the variables that hold them. */
#include "core/kernel/lower/state.h"

Row row_new(Lower *lower, size_t count) {
    return (Row){ARENA_ARRAY(&lower->scratch, IrNode *, count), count};
}

Row row_of(Lower *lower, IrNode *node) {
    Row row = row_new(lower, 1);
    row.items[0] = node;
    return row;
}

IrType *leaf_types(Lower *lower, KType *type, size_t *count) {
    *count = ktype_leaves(type, NULL);
    IrType *types = ARENA_ARRAY(&lower->scratch, IrType, *count);
    ktype_leaves(type, types);
    return types;
}

Row row_zeros(Lower *lower, KType *type) {
    size_t count = 0;
    const IrType *types = leaf_types(lower, type, &count);
    Row row = row_new(lower, count);
    for (size_t i = 0; i < count; i++)
        row.items[i] = ir_const(&lower->builder, types[i], 0);
    return row;
}

Row row_part(Row whole, KType *type, size_t part) {
    return (Row){whole.items + ktype_part_offset(type, part),
                 ktype_leaves(ktype_resolve(type)->parts.items[part], NULL)};
}

void row_place(Row whole, size_t offset, Row part) {
    for (size_t i = 0; i < part.count; i++)
        whole.items[offset + i] = part.items[i];
}

Row row_select(Lower *lower, IrNode *condition, Row then, Row otherwise) {
    Row chosen = row_new(lower, then.count);
    for (size_t i = 0; i < then.count; i++)
        chosen.items[i] = ir_ternary(&lower->builder, IR_SELECT, condition, then.items[i], otherwise.items[i]);
    return chosen;
}

Row row_declare(Lower *lower, const char *name, Row initial) {
    Row locals = row_new(lower, initial.count);
    for (size_t i = 0; i < initial.count; i++) {
        locals.items[i] = ir_local(&lower->builder, name, initial.items[i]);
        overflow_note_assignment(lower, locals.items[i], initial.items[i]);
    }
    return locals;
}

Row row_get(Lower *lower, Row locals) {
    Row value = row_new(lower, locals.count);
    for (size_t i = 0; i < locals.count; i++)
        value.items[i] = overflow_note_read(lower, ir_get(&lower->builder, locals.items[i]));
    return value;
}

void row_set(Lower *lower, Row locals, Row value) {
    for (size_t i = 0; i < value.count; i++) {
        ir_set(&lower->builder, locals.items[i], value.items[i]);
        overflow_note_assignment(lower, locals.items[i], value.items[i]);
    }
}

static Row declare_outside(Lower *lower, const KVariable *variable, Row value) {
    IrBlock *inner = ir_enter(&lower->builder, lower->escape.block);
    Row locals = row_declare(lower, variable->name, row_zeros(lower, variable->type));
    ir_leave(&lower->builder, inner);
    row_set(lower, locals, value);
    return locals;
}

void lower_bind(Lower *lower, KVariable *variable, Row value) {
    LIST_PUSH(&lower->scratch, &lower->rebindings, (Rebinding){variable, variable->leaves, variable->declared});
    lower_name_store(lower, variable, value);
    if (lower->escape.block)
        value = declare_outside(lower, variable, value);
    else if (variable->is_assigned)
        value = row_declare(lower, variable->name, value);
    else if (value.count == 1 && !value.items[0]->name && value.items[0]->op != IR_CONST)
        value.items[0]->name = variable->name;
    variable->leaves = value.items;
    variable->declared = lower->escape.block ? lower->escape : lower_here(lower);
    variable->declared.loops = lower->loops;
}

void lower_unbind(Lower *lower, size_t kept) {
    while (lower->rebindings.count > kept) {
        const Rebinding *rebinding = &lower->rebindings.items[--lower->rebindings.count];
        rebinding->variable->leaves = rebinding->leaves;
        rebinding->variable->declared = rebinding->declared;
    }
}

Declared lower_here(const Lower *lower) {
    return (Declared){lower->builder.block, lower->open.count, lower->loops};
}

bool lower_sees(const Lower *lower, Declared declared) {
    if (!declared.block || declared.nesting > lower->open.count)
        return false;
    if (declared.nesting == 0)
        return true;
    const OpenNode *open = &lower->open.items[declared.nesting - 1];
    return declared.block == &open->node->other || (declared.block == &open->node->body && !open->is_in_else);
}

Row lower_variable(Lower *lower, const KVariable *variable) {
    if (!lower_sees(lower, variable->declared))
        return row_zeros(lower, variable->type);
    Row row = {variable->leaves, ktype_leaves(variable->type, NULL)};
    return row.count && row.items[0]->op == IR_LOCAL ? row_get(lower, row) : row;
}

IrNode *lower_int(Lower *lower, int32_t value) {
    return ir_int32(&lower->builder, value);
}

IrNode *lower_bool(Lower *lower, bool value) {
    return ir_bool(&lower->builder, value);
}
