/* Lowering patterns. Every payload of a variant is always there, so tests and bindings need no branches. */
#include "core/kernel/lower/state.h"

static Row part_matched(const KPattern *pattern, Row value, size_t part) {
    if (pattern->kind == KPATTERN_TUPLE || pattern->kind == KPATTERN_CONSTRUCT)
        return row_part(value, pattern->type, pattern->kind == KPATTERN_TUPLE ? part : pattern->index);
    return value;
}

IrNode *lower_pattern_test(Lower *lower, const KPattern *pattern, Row value) {
    IrBuilder *builder = &lower->builder;
    if (pattern->kind == KPATTERN_CONSTANT)
        return ir_binary(builder, IR_EQ, value.items[0],
                         lower_literal(lower, &pattern->literal, pattern->type, pattern->span));
    IrNode *matches = pattern->kind == KPATTERN_CONSTRUCT
                          ? ir_binary(builder, IR_EQ, value.items[0], lower_int(lower, (int32_t)pattern->index))
                          : lower_bool(lower, pattern->kind != KPATTERN_OR);
    for (size_t i = 0; i < pattern->parts.count; i++) {
        IrNode *part = lower_pattern_test(lower, pattern->parts.items[i], part_matched(pattern, value, i));
        matches = ir_binary(builder, pattern->kind == KPATTERN_OR ? IR_OR : IR_AND, matches, part);
    }
    return matches;
}

static Row chosen_when(Lower *lower, IrNode *when, Row value, Row otherwise) {
    Row chosen = row_new(lower, value.count);
    for (size_t i = 0; i < value.count; i++)
        chosen.items[i] = ir_ternary(&lower->builder, IR_SELECT, when, value.items[i], otherwise.items[i]);
    return chosen;
}

/* With `when`, the variables are bound already by a later alternative, and change only if it holds. */
static void bind(Lower *lower, const KPattern *pattern, Row value, IrNode *when) {
    if (!pattern->binds)
        return;
    if (pattern->kind == KPATTERN_OR) {
        bind(lower, pattern->parts.items[1], value, when);
        IrNode *is_left = lower_pattern_test(lower, pattern->parts.items[0], value);
        bind(lower, pattern->parts.items[0], value, when ? ir_binary(&lower->builder, IR_AND, when, is_left) : is_left);
        return;
    }
    if (pattern->kind == KPATTERN_BIND)
        lower_bind(lower, pattern->variable,
                   when ? chosen_when(lower, when, value, lower_variable(lower, pattern->variable)) : value);
    for (size_t i = 0; i < pattern->parts.count; i++)
        bind(lower, pattern->parts.items[i], part_matched(pattern, value, i), when);
}

void lower_pattern_bind(Lower *lower, const KPattern *pattern, Row value) {
    bind(lower, pattern, value, NULL);
}
