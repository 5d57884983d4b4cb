/* Lowering refs.
 *
 * A ref is a row of locals, its cell, and a value names one by number. That number is nearly always a constant, so a
 * ref that is passed to a helper costs nothing. Otherwise a use selects among all the cells of its type. */
#include "core/kernel/lower/state.h"

#include <string.h>

/* Numbers start at 1, since the payloads that a variant does not use are zeros. */
static Row new_cell(Lower *lower, KType *type, const Term *term, Row initial) {
    Cell cell = {ktype_resolve(type), row_declare(lower, term->text, initial), lower_here(lower), term->span};
    LIST_PUSH(&lower->scratch, &lower->cells, cell);
    return row_of(lower, lower_int(lower, (int32_t)lower->cells.count));
}

/* A ref that has left its branch or loop is declared at the top of the kernel instead, and assigned where it was made.
 */
static void hoist(Lower *lower, Cell *cell) {
    IrBlock top = {0}, *body = &lower->lowered->ir->body;
    IrBlock *inner = ir_enter(&lower->builder, &top);
    for (size_t i = 0, place = 0; i < cell->locals.count; i++) {
        IrNode *local = cell->locals.items[i];
        while (cell->declared.block->items[place] != local)
            place++;
        ir_set(&lower->builder, local, local->args[0]);
        cell->declared.block->items[place] = top.items[--top.count];
        local->args[0] = ir_const(&lower->builder, local->type, 0);
        LIST_PUSH(lower->builder.arena, &top, local);
    }
    ir_leave(&lower->builder, inner);
    size_t kept = body->count;
    for (size_t i = 0; i < top.count; i++)
        LIST_PUSH(lower->builder.arena, body, NULL);
    memmove(body->items + top.count, body->items, kept * sizeof *body->items);
    for (size_t i = 0; i < top.count; i++)
        body->items[i] = top.items[i];
    lower->steps += kept / 8;
    cell->declared.block = body;
    cell->declared.nesting = 0;
}

typedef LIST(Cell *) CellList;

/* The cells that a ref may be. There is none only where a fault has come first, or in a payload that is not in use. */
static CellList candidates(Lower *lower, KType *type, const IrNode *which) {
    size_t first = 0, end = lower->cells.count;
    if (which->op == IR_CONST) {
        first = which->bits ? which->bits - 1 : 0;
        end = which->bits;
    }
    CellList cells = {0};
    for (size_t i = first; i < end; i++)
        if (lower->cells.items[i].type == ktype_resolve(type))
            LIST_PUSH(&lower->scratch, &cells, &lower->cells.items[i]);
    lower->steps += (end - first) / 8;
    return cells;
}

static Row locals_of(Lower *lower, Cell *cell) {
    if (!lower_sees(lower, cell->declared))
        hoist(lower, cell);
    return cell->locals;
}

static IrNode *names_cell(Lower *lower, IrNode *which, const Cell *cell) {
    return ir_binary(&lower->builder, IR_EQ, which, lower_int(lower, (int32_t)(cell - lower->cells.items) + 1));
}

static Row read_cell(Lower *lower, KType *type, IrNode *which) {
    CellList cells = candidates(lower, type, which);
    if (cells.count == 0)
        return row_zeros(lower, ktype_contents(type));
    Row value = row_get(lower, locals_of(lower, cells.items[0]));
    for (size_t i = 1; i < cells.count; i++) {
        Row other = row_get(lower, locals_of(lower, cells.items[i]));
        value = row_select(lower, names_cell(lower, which, cells.items[i]), other, value);
    }
    return value;
}

Row lower_contents(Lower *lower, Row value, KType **type, size_t depth) {
    for (; ktype_ref_depth(*type) > depth; *type = ktype_contents(*type))
        value = read_cell(lower, *type, value.items[0]);
    return value;
}

/* The two types differ only in their refs. */
static Row convert(Lower *lower, const Term *term, Row value, KType *from, KType *to) {
    size_t depth = ktype_ref_depth(to);
    if (depth > ktype_ref_depth(from))
        return new_cell(lower, to, term, convert(lower, term, value, from, ktype_contents(to)));
    value = lower_contents(lower, value, &from, depth);
    from = ktype_resolve(from);
    to = ktype_resolve(to);
    if (depth > 0 || from == to || !(ktype_holds(from, KSET(KTYPE_REF)) || ktype_holds(to, KSET(KTYPE_REF))))
        return value;
    Row whole = row_new(lower, ktype_leaves(to, NULL));
    if (ktype_tag(to) == KTYPE_VARIANT)
        whole.items[0] = value.items[0];
    for (size_t i = 0; i < to->parts.count; i++) {
        Row part = convert(lower, term, row_part(value, from, i), from->parts.items[i], to->parts.items[i]);
        row_place(whole, ktype_part_offset(to, i), part);
    }
    return whole;
}

Row lower_conversion(Lower *lower, const Term *term) {
    const Term *operand = term->parts.items[0];
    return convert(lower, term, lower_term(lower, operand), operand->type, term->type);
}

void lower_assign_ref(Lower *lower, const Term *read, size_t first_leaf, KType *value_type, Row value) {
    KType *type = read->parts.items[0]->type;
    Row ref = lower_term(lower, read->parts.items[0]);
    IrNode *which = lower_contents(lower, ref, &type, ktype_ref_depth(read->type) + 1).items[0];
    CellList cells = candidates(lower, type, which);
    for (size_t i = 0; i < cells.count; i++) {
        Row locals = {locals_of(lower, cells.items[i]).items + first_leaf, value.count}, stored = value;
        if (cells.count > 1)
            stored = row_select(lower, names_cell(lower, which, cells.items[i]), value, row_get(lower, locals));
        row_set(lower, locals, stored);
        lower_check_kept(lower, value_type, value, cells.items[i]->declared.loops);
    }
}

static void check_ref_kept(Lower *lower, KType *type, const IrNode *which, int loops) {
    CellList cells = candidates(lower, type, which);
    for (size_t i = 0; i < cells.count; i++) {
        if (cells.items[i]->declared.loops <= loops ||
            !lower_fail(lower, cells.items[i]->span,
                        "this ref is made inside a loop, so it cannot be kept for the next iteration"))
            continue;
        diag_label(lower->diag, lower->builder.span, "it is kept here");
        diag_hint(lower->diag, "make one ref before the loop and assign it, or keep its contents, read with `!`");
    }
}

static void check_array_kept(Lower *lower, KType *type, const IrNode *which, int loops) {
    for (size_t i = 0; i < lower->stores.count; i++) {
        const Store *store = &lower->stores.items[i];
        bool may_be_it = ktype_resolve(store->type) == type && (which->op != IR_CONST || which->bits == i);
        if (may_be_it && store->loops > loops &&
            lower_fail(lower, store->span,
                       "this array is made inside a loop, so it cannot be kept for the next iteration"))
            diag_hint(lower->diag, "make two arrays before the loop, and swap them; or copy it into one from before "
                                   "the loop, with `Array.blit fresh 0 kept 0 n`");
    }
}

void lower_check_kept(Lower *lower, KType *type, Row value, int loops) {
    type = ktype_resolve(type);
    if (loops >= lower->loops || !ktype_holds(type, KSET(KTYPE_REF) | KSET(KTYPE_MEMORY)))
        return;
    if (ktype_as(type, KTYPE_REF))
        check_ref_kept(lower, type, value.items[0], loops);
    else if (ktype_as(type, KTYPE_MEMORY))
        check_array_kept(lower, type, value.items[0], loops);
    else
        for (size_t i = 0; i < type->parts.count; i++)
            lower_check_kept(lower, type->parts.items[i], row_part(value, type, i), loops);
}
