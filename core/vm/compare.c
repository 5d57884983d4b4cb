/* Structural comparison, in OCaml's order. It keeps its own stack, and an interrupt stops it on a cyclic value. */
#include "core/base/bulk.h"
#include "core/vm/machine.h"

#include <math.h>
#include <stdlib.h>

/* Only a cyclic value should nest deeper than this. */
enum { DEEPEST_COMPARISON = 8 * 1024 * 1024 };

static Order order_of(int64_t left, int64_t right) {
    return (left > right) - (left < right);
}

/* In the total order, NaN equals itself and is below every other float. */
static Order compare_floats(double left, double right, bool is_total) {
    if (!isunordered(left, right))
        return (left > right) - (left < right);
    return is_total ? order_of(!isnan(left), !isnan(right)) : ORDER_UNORDERED;
}

static Order stop_comparing(Vm *vm) {
    vm_interrupted(vm);
    return ORDER_RAISED;
}

static Order compare_strings(Vm *vm, Value left, Value right) {
    size_t shared = MIN(value_length(left), value_length(right));
    int bytes = 0;
    if (!bulk_compare(vm->interrupt, as_string(left), as_string(right), shared, &bytes))
        return stop_comparing(vm);
    return bytes ? order_of(bytes, 0) : order_of(value_length(left), value_length(right));
}

static Order compare_foreign(Vm *vm, const ForeignObject *left, const ForeignObject *right) {
    if (left->class != right->class || !left->class->compare)
        return order_of((intptr_t)left->data, (intptr_t)right->data);
    int order = left->class->compare(vm, left->data, right->data);
    return vm_is_interrupted(vm) ? stop_comparing(vm) : order_of(order, 0);
}

static Order compare_later(Vm *vm, const Value *left, const Value *right, size_t count) {
    if (vm->uncompared.count == DEEPEST_COMPARISON) {
        vm_raise(vm, value_constant(vm->out_of_memory));
        return ORDER_RAISED;
    }
    if (vm->uncompared.count == vm->uncompared.capacity && !vm_borrow(vm, 2 * vm->uncompared.count * sizeof(PairRange)))
        return ORDER_RAISED;
    if (count > 0)
        LIST_PUSH(NULL, &vm->uncompared, (PairRange){left, right, count});
    return ORDER_EQUAL;
}

static Order compare_constructors(Value left, Value right) {
    return order_of(value_constructor(left)->index, value_constructor(right)->index);
}

static bool is_function(Value value) {
    return value_is(value, OBJECT_CLOSURE) || value_is(value, OBJECT_BUILTIN) || value_is(value, OBJECT_PARTIAL);
}

/* ORDER_EQUAL may leave their parts to be compared. */
static Order compare_objects(Vm *vm, Value left, Value right, bool is_total) {
    ObjectKind kind = as_object(left)->kind;
    if (is_function(left) || is_function(right)) {
        vm_fail(vm, "Invalid_argument", "compare: functional value");
        return ORDER_RAISED;
    }
    if (kind != as_object(right)->kind)
        return order_of(kind, as_object(right)->kind);
    switch (kind) {
    case OBJECT_FLOAT: return compare_floats(as_float(left), as_float(right), is_total);
    case OBJECT_INT64: return order_of(as_int64(left), as_int64(right));
    case OBJECT_STRING: return compare_strings(vm, left, right);
    case OBJECT_FOREIGN: return compare_foreign(vm, as_foreign(left), as_foreign(right));
    case OBJECT_DATA:
        if (value_constructor(left) != value_constructor(right))
            return compare_constructors(left, right);
        return compare_later(vm, as_fields(left), as_fields(right), value_length(left));
    default:
        if (value_length(left) != value_length(right))
            return order_of(value_length(left), value_length(right));
        return compare_later(vm, as_items(left), as_items(right), value_length(left));
    }
}

/* A constant constructor is below one with arguments. Other immediate values are in order as signed words. */
static Order compare_pair(Vm *vm, Value left, Value right, bool is_total) {
    if (value_is_object(left) != value_is_object(right))
        return value_is_object(left) ? ORDER_GREATER : ORDER_LESS;
    if (value_is_object(left))
        return is_total && left == right ? ORDER_EQUAL : compare_objects(vm, left, right, is_total);
    if (value_is_constant(left) && value_is_constant(right))
        return compare_constructors(left, right);
    return order_of((int64_t)left, (int64_t)right);
}

static Order compare(Vm *vm, Value left, Value right, bool is_total) {
    size_t depth = vm->uncompared.count;
    Order order = compare_pair(vm, left, right, is_total);
    while (order == ORDER_EQUAL && vm->uncompared.count > depth) {
        if (vm_is_interrupted(vm)) {
            order = stop_comparing(vm);
            break;
        }
        PairRange *range = &vm->uncompared.items[vm->uncompared.count - 1];
        left = *range->left++;
        right = *range->right++;
        if (--range->count == 0)
            vm->uncompared.count--;
        order = compare_pair(vm, left, right, is_total);
    }
    vm->uncompared.count = depth;
    return order;
}

Order vm_partial_order(Vm *vm, Value left, Value right) {
    return compare(vm, left, right, false);
}

Value vm_compare(Vm *vm, Value left, Value right) {
    Order order = compare(vm, left, right, true);
    return order == ORDER_RAISED ? VALUE_RAISED : value_int(order);
}
