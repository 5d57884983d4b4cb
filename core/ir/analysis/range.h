/* Interval arithmetic on the IR's integers and bools. A result that may wrap has its type's whole range. */
#pragma once

#include "core/ir/ir.h"

/* Inclusive. A bool is 0 or 1, and a float always has the whole range of an int64, which says nothing. */
typedef struct Range {
    int64_t low, high;
} Range;

Range range_of_type(IrType type);

static inline Range range_point(int64_t value) {
    return (Range){value, value};
}
static inline bool range_is(Range range, int64_t value) {
    return range.low == value && range.high == value;
}
static inline bool range_is_empty(Range range) {
    return range.low > range.high;
}
static inline bool range_has(Range range, int64_t value) {
    return range.low <= value && value <= range.high;
}
static inline bool range_includes(Range outer, Range inner) {
    return outer.low <= inner.low && inner.high <= outer.high;
}
static inline Range range_union(Range a, Range b) {
    return (Range){MIN(a.low, b.low), MAX(a.high, b.high)};
}
static inline Range range_intersection(Range a, Range b) {
    return (Range){MAX(a.low, b.low), MIN(a.high, b.high)};
}

/* For IR_ADD, IR_SUB and IR_MUL. */
bool range_may_wrap(IrOp op, IrType type, Range a, Range b);
/* Any pure operation on integers or bools but IR_CONST and IR_SELECT. `type` is that of the result. */
Range range_apply(IrOp op, IrType type, Range a, Range b);
