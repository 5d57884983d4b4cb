/* Walks a value and an element together. The element's layout is in core/array/kind.h. */
#include "core/library/element.h"

#include "core/types/checker.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A racy or foreign kernel may leave any number in the tag. */
static size_t constructor_index(const Kind *variant, const void *element) {
    return *(const uint32_t *)element % variant->decl->constructors.count;
}

static const KindPart *payload_of(const Kind *variant, size_t constructor) {
    return &variant->parts.items[constructor];
}

static Value *parts_of(Value value) {
    return value_is(value, OBJECT_TUPLE) ? as_items(value) : as_fields(value);
}

static Value load_parts(Vm *vm, const Kind *kind, const char *element, Value whole) {
    size_t depth = vm_root_depth(vm);
    vm_root(vm, whole);
    for (size_t i = 0; i < kind->parts.count; i++) {
        Value part = element_load(vm, kind->parts.items[i].kind, element + kind->parts.items[i].offset);
        parts_of(whole)[i] = part;
    }
    vm_unroot(vm, depth);
    return whole;
}

static Value load_variant(Vm *vm, const Kind *kind, const char *element) {
    size_t index = constructor_index(kind, element);
    const KindPart *payload = payload_of(kind, index);
    return load_parts(vm, payload->kind, element + payload->offset,
                      vm_data(vm, kind->decl->constructors.items[index], NULL));
}

static Value load_record(Vm *vm, const Kind *kind, const TypeDecl *decl, const char *element) {
    return load_parts(vm, kind, element, vm_data(vm, decl->constructors.items[0], NULL));
}

/* The host has one type of float, and an int for every integer but these two. */
static Value load_number(Vm *vm, ScalarType scalar, const void *element) {
    if (scalar_is_float(scalar))
        return vm_float(vm, scalar_load_double(scalar, element));
    int64_t integer = scalar_load_integer(scalar, element);
    switch (scalar) {
    case SCALAR_INT32: return value_int32((int32_t)integer);
    case SCALAR_INT64: return vm_int64(vm, integer);
    default: return value_int(integer);
    }
}

Value element_load(Vm *vm, const Kind *kind, const void *element) {
    switch (kind->tag) {
    case KIND_NUMBER: return load_number(vm, kind->scalar, element);
    case KIND_INT: return value_int(*(const int32_t *)element);
    case KIND_BOOL: return value_bool(scalar_load_integer(kind->scalar, element) != 0);
    case KIND_COMPLEX: return load_record(vm, kind, checker_primitive(vm_checker(vm), PRIMITIVE_COMPLEX), element);
    case KIND_TUPLE: return load_parts(vm, kind, element, vm_tuple(vm, kind->parts.count, NULL));
    case KIND_RECORD: return load_record(vm, kind, kind->decl, element);
    default: return load_variant(vm, kind, element);
    }
}

/* An int inside the value that needs more than 32 bits, or VALUE_UNIT if there is none. */
static Value find_misfit(const Kind *kind, Value value) {
    if (kind->tag == KIND_INT)
        return as_int(value) == (int32_t)as_int(value) ? VALUE_UNIT : value;
    if (kind->tag == KIND_VARIANT)
        kind = payload_of(kind, value_constructor(value)->index)->kind;
    Value misfit = VALUE_UNIT;
    for (size_t i = 0; misfit == VALUE_UNIT && i < kind->parts.count; i++)
        misfit = find_misfit(kind->parts.items[i].kind, parts_of(value)[i]);
    return misfit;
}

static void store(const Kind *kind, void *element, Value value) {
    switch (kind->tag) {
    case KIND_NUMBER:
    case KIND_INT:
        if (scalar_is_float(kind->scalar))
            scalar_store_double(kind->scalar, element, as_float(value));
        else
            scalar_store_integer(kind->scalar, element, as_integer(value));
        break;
    case KIND_BOOL: scalar_store_integer(kind->scalar, element, as_bool(value)); break;
    case KIND_VARIANT: {
        size_t index = value_constructor(value)->index;
        memset(element, 0, kind->size);
        *(uint32_t *)element = (uint32_t)index;
        store(payload_of(kind, index)->kind, (char *)element + payload_of(kind, index)->offset, value);
        break;
    }
    default:
        for (size_t i = 0; i < kind->parts.count; i++)
            store(kind->parts.items[i].kind, (char *)element + kind->parts.items[i].offset, parts_of(value)[i]);
    }
}

Value element_store(Vm *vm, const Kind *kind, void *element, Value value) {
    Value misfit = kind->tag == KIND_NUMBER ? VALUE_UNIT : find_misfit(kind, value);
    if (misfit != VALUE_UNIT)
        return vm_fail(vm, "Invalid_argument", "%" PRId64 " does not fit in a vector of %s, where an int has 32 bits",
                       as_int(misfit), kind->name);
    store(kind, element, value);
    return VALUE_UNIT;
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* NaN equals itself, and is below every other float. */
static int compare_floats(double left, double right) {
    return isnan(left) || isnan(right) ? !isnan(left) - !isnan(right) : ORDER(left, right);
}

static int compare_part(const KindPart *part, const char *left, const char *right) {
    return element_compare(part->kind, left + part->offset, right + part->offset);
}

int element_compare(const Kind *kind, const void *left, const void *right) {
    int order = 0;
    switch (kind->tag) {
    case KIND_BOOL: /* a foreign kernel may have stored any number for true */
        return ORDER(scalar_load_integer(kind->scalar, left) != 0, scalar_load_integer(kind->scalar, right) != 0);
    case KIND_NUMBER:
    case KIND_INT:
        if (scalar_is_float(kind->scalar))
            return compare_floats(scalar_load_double(kind->scalar, left), scalar_load_double(kind->scalar, right));
        return ORDER(scalar_load_integer(kind->scalar, left), scalar_load_integer(kind->scalar, right));
    case KIND_VARIANT:
        order = ORDER(constructor_index(kind, left), constructor_index(kind, right));
        return order ? order : compare_part(payload_of(kind, constructor_index(kind, left)), left, right);
    default:
        for (size_t i = 0; order == 0 && i < kind->parts.count; i++)
            order = compare_part(&kind->parts.items[i], left, right);
        return order;
    }
}
