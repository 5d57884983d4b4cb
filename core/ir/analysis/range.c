/* What each operation makes of its operands' ranges. Each rule must include all that eval.h can give. */
#include "core/ir/analysis/range.h"

typedef __int128 Wide;

typedef struct WideRange {
    Wide low, high;
} WideRange;

Range range_of_type(IrType type) {
    bool is_whole = type == IR_BOOL || ir_type_is_integer(type);
    return is_whole ? (Range){ir_type_least(type), ir_type_greatest(type)} : (Range){INT64_MIN, INT64_MAX};
}

static bool fits(IrType type, WideRange range) {
    return range_of_type(type).low <= range.low && range.high <= range_of_type(type).high;
}

static Range wrapped(IrType type, WideRange range) {
    return fits(type, range) ? (Range){(int64_t)range.low, (int64_t)range.high} : range_of_type(type);
}

static WideRange hull(Wide a, Wide b, Wide c, Wide d) {
    return (WideRange){MIN(MIN(a, b), MIN(c, d)), MAX(MAX(a, b), MAX(c, d))};
}

static WideRange exact(IrOp op, Range a, Range b) {
    Wide low = a.low, high = a.high;
    switch (op) {
    case IR_ADD: return (WideRange){low + b.low, high + b.high};
    case IR_SUB: return (WideRange){low - b.high, high - b.low};
    default: return hull(low * b.low, low * b.high, high * b.low, high * b.high);
    }
}

bool range_may_wrap(IrOp op, IrType type, Range a, Range b) {
    return !fits(type, exact(op, a, b));
}

static Wide magnitude(Range range) {
    return MAX(-(Wide)range.low, (Wide)range.high);
}

static Range quotient(IrType type, Range a, Range b) {
    if (b.low > 0)
        return (Range){MIN(a.low / b.low, a.low / b.high), MAX(a.high / b.low, a.high / b.high)};
    if (b.low == 0)
        return range_union(a, range_point(0));
    return wrapped(type, (WideRange){-magnitude(a), magnitude(a)});
}

static Range modulus(Range a, Range b) {
    int64_t largest = (int64_t)MAX(magnitude(b) - 1, 0);
    return (Range){MIN(MAX(a.low, -largest), 0), MAX(MIN(a.high, largest), 0)};
}

static Range shifted(IrOp op, IrType type, Range a, Range count) {
    int width = 8 * (int)ir_type_size(type);
    if (!range_includes((Range){0, width - 1}, count))
        count = (Range){0, width - 1};
    if (op == IR_SHL) {
        Wide least = (Wide)1 << count.low, most = (Wide)1 << count.high;
        return wrapped(type, hull(a.low * least, a.low * most, a.high * least, a.high * most));
    }
    if (op == IR_LSR && a.low < 0)
        return wrapped(type, (WideRange){0, (((Wide)1 << width) - 1) >> count.low});
    return wrapped(type, hull(a.low >> count.low, a.low >> count.high, a.high >> count.low, a.high >> count.high));
}

static Range bitwise(IrOp op, IrType type, Range a, Range b) {
    if (op == IR_AND && (a.low >= 0 || b.low >= 0))
        return (Range){0, MIN(a.low >= 0 ? a.high : INT64_MAX, b.low >= 0 ? b.high : INT64_MAX)};
    if (a.low < 0 || b.low < 0)
        return range_of_type(type);
    int64_t all_ones = INT64_MAX >> (__builtin_clzll(a.high | b.high | 1) - 1);
    return (Range){op == IR_OR ? MAX(a.low, b.low) : 0, all_ones};
}

static Range truth(bool is_certain, bool is_possible) {
    return (Range){is_certain, is_possible};
}

static Range negated(Range range) {
    return (Range){1 - range.high, 1 - range.low};
}

static Range equality(Range a, Range b) {
    return truth(range_is(a, b.low) && range_is(b, a.low), !range_is_empty(range_intersection(a, b)));
}

static Range condition(IrOp op, Range a, Range b) {
    switch (op) {
    case IR_AND: return (Range){a.low & b.low, a.high & b.high};
    case IR_OR: return (Range){a.low | b.low, a.high | b.high};
    case IR_NOT: return negated(a);
    case IR_EQ: return equality(a, b);
    case IR_XOR:
    case IR_NE: return negated(equality(a, b));
    case IR_LT: return truth(a.high < b.low, a.low < b.high);
    case IR_LE: return truth(a.high <= b.low, a.low <= b.high);
    case IR_BELOW: return truth(a.low >= 0 && a.high < b.low, true);
    default: return range_of_type(IR_BOOL);
    }
}

/* It is below each factor, so `mul_high hash n` is an index into n elements. */
static Range upper_product(IrType type, Range a, Range b) {
    if (a.low < 0 && b.low < 0)
        return range_of_type(type);
    int64_t bound = MIN(a.low < 0 ? INT64_MAX : a.high, b.low < 0 ? INT64_MAX : b.high);
    return (Range){0, MAX(bound, 1) - 1};
}

Range range_apply(IrOp op, IrType type, Range a, Range b) {
    if (type == IR_BOOL)
        return condition(op, a, b);
    switch (op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL: return wrapped(type, exact(op, a, b));
    case IR_DIV: return quotient(type, a, b);
    case IR_REM: return modulus(a, b);
    case IR_MUL_HIGH: return upper_product(type, a, b);
    case IR_NEG: return wrapped(type, exact(IR_SUB, range_point(0), a));
    case IR_ABS: return wrapped(type, (WideRange){MAX(a.low, 0), magnitude(a)});
    case IR_MIN: return (Range){MIN(a.low, b.low), MIN(a.high, b.high)};
    case IR_MAX: return (Range){MAX(a.low, b.low), MAX(a.high, b.high)};
    case IR_SHL:
    case IR_LSR:
    case IR_ASR: return shifted(op, type, a, b);
    case IR_AND:
    case IR_OR:
    case IR_XOR: return bitwise(op, type, a, b);
    case IR_NOT: return (Range){~a.high, ~a.low};
    case IR_POPCOUNT:
    case IR_CLZ: return (Range){0, 64};
    case IR_CONVERT: return wrapped(type, (WideRange){a.low, a.high});
    default: return range_of_type(type);
    }
}
