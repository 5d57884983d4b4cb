/* Lowering comparisons, which order tuples, records and variants as the host does. */
#include "core/kernel/lower/state.h"

static IrNode *both(Lower *lower, IrNode *a, IrNode *b) {
    return ir_binary(&lower->builder, IR_AND, a, b);
}

static IrNode *either(Lower *lower, IrNode *a, IrNode *b) {
    return ir_binary(&lower->builder, IR_OR, a, b);
}

static IrNode *is_constructor(Lower *lower, Row variant, size_t index) {
    return ir_binary(&lower->builder, IR_EQ, variant.items[0], lower_int(lower, (int32_t)index));
}

/* Constructors without arguments come before those with. */
static IrNode *rank_of(Lower *lower, const TypeDecl *decl, Row variant) {
    IrNode *has_arguments = lower_bool(lower, false);
    for (size_t i = 0; i < decl->constructors.count; i++)
        if (decl->constructors.items[i]->args.count)
            has_arguments = either(lower, has_arguments, is_constructor(lower, variant, i));
    IrNode *later =
        ir_binary(&lower->builder, IR_ADD, variant.items[0], lower_int(lower, (int32_t)decl->constructors.count));
    return ir_ternary(&lower->builder, IR_SELECT, has_arguments, later, variant.items[0]);
}

static IrNode *relate(Lower *lower, IrOp op, KType *type, Row left, Row right);

static IrNode *relate_part(Lower *lower, IrOp op, KType *type, Row left, Row right, size_t part) {
    return relate(lower, op, type->parts.items[part], row_part(left, type, part), row_part(right, type, part));
}

static IrNode *relate_variants(Lower *lower, IrOp op, KType *type, Row left, Row right) {
    IrNode *payloads = lower_bool(lower, op != IR_LT);
    for (size_t i = 0; i < type->parts.count; i++) {
        if (!type->decl->constructors.items[i]->args.count)
            continue;
        IrNode *payload = relate_part(lower, op, type, left, right, i);
        payloads = ir_ternary(&lower->builder, IR_SELECT, is_constructor(lower, left, i), payload, payloads);
    }
    IrNode *within = both(lower, ir_binary(&lower->builder, IR_EQ, left.items[0], right.items[0]), payloads);
    if (op == IR_EQ)
        return within;
    IrNode *left_rank = rank_of(lower, type->decl, left), *right_rank = rank_of(lower, type->decl, right);
    return either(lower, ir_binary(&lower->builder, IR_LT, left_rank, right_rank), within);
}

/* For IR_EQ, IR_LT or IR_LE. */
static IrNode *relate(Lower *lower, IrOp op, KType *type, Row left, Row right) {
    type = ktype_resolve(type);
    KTag tag = ktype_tag(type);
    if (tag == KTYPE_MEMORY &&
        lower_fail(lower, lower->builder.span, "these hold vectors or arrays, which a kernel cannot compare"))
        diag_hint(lower->diag, "compare their elements, as in `Array.for_all2 ( = ) a b`");
    if (tag == KTYPE_VARIANT)
        return relate_variants(lower, op, type, left, right);
    if (tag != KTYPE_UNIT && tag != KTYPE_TUPLE && tag != KTYPE_RECORD) {
        IrNode *a = op == IR_EQ ? left.items[0] : ir_pack(&lower->builder, left.items[0]);
        return ir_binary(&lower->builder, op, a,
                         op == IR_EQ ? right.items[0] : ir_pack(&lower->builder, right.items[0]));
    }
    IrNode *holds = lower_bool(lower, op != IR_LT);
    for (size_t i = type->parts.count; i-- > 0;) {
        holds = both(lower, relate_part(lower, IR_EQ, type, left, right, i), holds);
        if (op != IR_EQ)
            holds = either(lower, relate_part(lower, IR_LT, type, left, right, i), holds);
    }
    return holds;
}

IrNode *lower_relation(Lower *lower, Relation relation, KType *type, Row left, Row right) {
    switch (relation) {
    case RELATION_EQ: return relate(lower, IR_EQ, type, left, right);
    case RELATION_LT: return relate(lower, IR_LT, type, left, right);
    case RELATION_LE: return relate(lower, IR_LE, type, left, right);
    case RELATION_GT: return relate(lower, IR_LT, type, right, left);
    case RELATION_GE: return relate(lower, IR_LE, type, right, left);
    default: break;
    }
    if (KSET(ktype_tag(type)) & KSET_SCALAR)
        return ir_binary(&lower->builder, IR_NE, left.items[0], right.items[0]);
    return ir_unary(&lower->builder, IR_NOT, relate(lower, IR_EQ, type, left, right));
}

IrNode *lower_unsigned_less(Lower *lower, IrNode *left, IrNode *right) {
    IrBuilder *builder = &lower->builder;
    if (left->type == IR_INT32)
        return ir_binary(builder, IR_BELOW, left, right);
    IrNode *sign = ir_int(builder, IR_INT64, INT64_MIN), *shifted = ir_binary(builder, IR_XOR, left, sign);
    return ir_binary(builder, IR_LT, shifted, ir_binary(builder, IR_XOR, right, sign));
}

static IrNode *is_nan(Lower *lower, IrNode *x) {
    return ir_binary(&lower->builder, IR_NE, x, x);
}

/* NaN wins, and -0.0 is below 0.0. */
IrNode *lower_float_extreme(Lower *lower, IrOp op, IrNode *a, IrNode *b) {
    IrBuilder *builder = &lower->builder;
    IrNode *low = op == IR_MIN ? a : b, *high = op == IR_MIN ? b : a;
    IrType bits = ir_bits_type(a->type);
    IrNode *low_bits = ir_cast(builder, IR_BITCAST, bits, low);
    IrNode *is_negative = ir_binary(builder, IR_LT, low_bits, ir_int(builder, bits, 0));
    IrNode *wins_tie = both(lower, ir_binary(builder, IR_EQ, a, b), is_negative);
    IrNode *wins = either(lower, ir_binary(builder, IR_LT, low, high), wins_tie);
    return ir_ternary(builder, IR_SELECT, either(lower, is_nan(lower, a), wins), a, b);
}

IrNode *lower_float_equal(Lower *lower, IrNode *a, IrNode *b) {
    IrNode *a_is_nan = is_nan(lower, a);
    IrNode *are_nans = both(lower, a_is_nan, is_nan(lower, b));
    return either(lower, ir_binary(&lower->builder, IR_EQ, a, b), are_nans);
}

/* For `compare`, NaN is below every other float. */
static IrNode *precedes(Lower *lower, bool is_unsigned, IrNode *left, IrNode *right) {
    IrBuilder *builder = &lower->builder;
    IrNode *is_less = is_unsigned ? lower_unsigned_less(lower, left, right) : ir_binary(builder, IR_LT, left, right);
    if (ir_type_is_float(left->type)) {
        IrNode *left_is_nan = is_nan(lower, left);
        is_less = either(lower, is_less, both(lower, left_is_nan, ir_binary(builder, IR_EQ, right, right)));
    }
    return is_less;
}

/* Not the difference of the two tests, which beside an int64 division makes NVIDIA's Vulkan compiler fail. */
IrNode *lower_compare(Lower *lower, bool is_unsigned, IrNode *left, IrNode *right) {
    IrNode *above = ir_pack(&lower->builder, precedes(lower, is_unsigned, right, left));
    IrNode *is_below = precedes(lower, is_unsigned, left, right);
    return ir_ternary(&lower->builder, IR_SELECT, is_below, lower_int(lower, -1), above);
}
