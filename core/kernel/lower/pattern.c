/* Lowering patterns. Every payload of a variant is always there, so tests and bindings need no branches. */
#include "core/kernel/lower/state.h"

/* A pattern other than a name looks at the contents of a ref. */
static Row part_matched(Lower *lower, const KPattern *pattern, Row value, size_t part) {
    if (pattern->kind != KPATTERN_TUPLE && pattern->kind != KPATTERN_CONSTRUCT)
        return value;
    KType *type = pattern->type;
    value = lower_contents(lower, value, &type, 0);
    return row_part(value, type, pattern->kind == KPATTERN_TUPLE ? part : pattern->index);
}

static IrNode *first_leaf_matches(Lower *lower, const KPattern *pattern, Row value) {
    if (pattern->kind != KPATTERN_CONSTANT && pattern->kind != KPATTERN_RANGE && pattern->kind != KPATTERN_CONSTRUCT)
        return lower_bool(lower, pattern->kind != KPATTERN_OR);
    KType *type = pattern->type;
    IrNode *leaf = lower_contents(lower, value, &type, 0).items[0];
    if (pattern->kind == KPATTERN_RANGE) {
        IrNode *place = ir_binary(&lower->builder, IR_SUB, leaf, lower_int(lower, (int32_t)pattern->literal.integer));
        return ir_binary(&lower->builder, IR_BELOW, place, lower_int(lower, (int32_t)pattern->index));
    }
    IrNode *wanted = pattern->kind == KPATTERN_CONSTANT ? lower_literal(lower, &pattern->literal, type, pattern->span)
                                                        : lower_int(lower, (int32_t)pattern->index);
    return ir_binary(&lower->builder, IR_EQ, leaf, wanted);
}

IrNode *lower_pattern_test(Lower *lower, const KPattern *pattern, Row value) {
    IrBuilder *builder = &lower->builder;
    IrNode *matches = first_leaf_matches(lower, pattern, value);
    for (size_t i = 0; i < pattern->parts.count; i++) {
        IrNode *part = lower_pattern_test(lower, pattern->parts.items[i], part_matched(lower, pattern, value, i));
        matches = ir_binary(builder, pattern->kind == KPATTERN_OR ? IR_OR : IR_AND, matches, part);
    }
    return matches;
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
                   when ? row_select(lower, when, value, lower_variable(lower, pattern->variable)) : value);
    for (size_t i = 0; i < pattern->parts.count; i++)
        bind(lower, pattern->parts.items[i], part_matched(lower, pattern, value, i), when);
}

void lower_pattern_bind(Lower *lower, const KPattern *pattern, Row value) {
    bind(lower, pattern, value, NULL);
}
