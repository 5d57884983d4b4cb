/* Host values. Each says what it is, since the kernel compiler reads captures that have no usable static type.
 *
 *   ...1    an int, in the upper 63 bits
 *   ..010   unit, a bool, a char or an int32: the low byte says which, and the upper 32 bits hold it
 *   ..100   a constructor without arguments: its Constructor's address plus 4
 *   ..000   an Object, which never moves */
#pragma once

#include "core/array/view.h"
#include "core/base/sink.h"
#include "core/types/kind.h"

typedef uint64_t Value;
typedef struct Vm Vm;

enum { TAG_UNIT = 0x02, TAG_BOOL = 0x0a, TAG_CHAR = 0x12, TAG_INT32 = 0x1a, TAG_CONSTANT = 4 };

#define VALUE_UNIT ((Value)TAG_UNIT)
/* No value: returned in place of one while an exception or an interrupt is on its way. */
#define VALUE_RAISED ((Value)0)

typedef enum ObjectKind {
    OBJECT_FLOAT,
    OBJECT_INT64,
    OBJECT_STRING, /* bytes and format strings too */
    OBJECT_TUPLE,
    OBJECT_ARRAY,
    OBJECT_DATA, /* a record, or a constructor with its arguments */
    OBJECT_CLOSURE,
    OBJECT_BUILTIN,
    OBJECT_PARTIAL, /* a function with some of its arguments */
    OBJECT_FOREIGN,
    OBJECT_CODE, /* internal to the VM */
} ObjectKind;

typedef struct Object {
    uint8_t kind;
    uint8_t mark;
    uint32_t length; /* a string's bytes; the items of a tuple, array or data */
} Object;

typedef struct FloatObject {
    Object header;
    double value;
} FloatObject;

typedef struct Int64Object {
    Object header;
    int64_t value;
} Int64Object;

typedef struct StringObject {
    Object header;
    char bytes[]; /* followed by a NUL */
} StringObject;

/* A tuple or an array. */
typedef struct ItemsObject {
    Object header;
    Value items[];
} ItemsObject;

typedef struct DataObject {
    Object header;
    const Constructor *constructor;
    Value fields[];
} DataObject;

/* What the VM needs of an object whose data is a Vector. `index` is an int, or a tuple with one for each axis. */
typedef struct VectorMethods {
    Value (*get)(Vm *vm, void *data, Value index);
    Value (*set)(Vm *vm, void *data, Value index, Value element);
} VectorMethods;

/* A kind of C object that host code can hold. Every function may be NULL. */
typedef struct ForeignClass {
    const char *name;
    /* Runs during a collection, so it must not allocate values. */
    void (*destroy)(void *data);
    /* Calls vm_mark on each value that the object holds. */
    void (*trace)(Vm *vm, void *data);
    /* What follows the = of an echo. Without it, <abstr>. */
    void (*echo)(Vm *vm, void *data, Buffer *out);
    /* Adds richer forms, such as HTML, when the object is a phrase's result. */
    void (*present)(Vm *vm, void *data, Bundle *bundle);
    /* Orders two of the class. Without it they compare by the address of their data. On an interrupt it may return
     * anything. */
    int (*compare)(Vm *vm, void *left, void *right);
    const VectorMethods *vector;
    bool is_kind; /* its data is a Kind */
} ForeignClass;

typedef struct ForeignObject {
    Object header;
    const ForeignClass *class;
    void *data;
    size_t weight; /* bytes held outside the heap, which count towards the next collection */
} ForeignObject;

static inline Value value_int(int64_t n) {
    return (uint64_t)n << 1 | 1;
}
static inline Value value_bool(bool b) {
    return (uint64_t)b << 32 | TAG_BOOL;
}
static inline Value value_char(uint8_t c) {
    return (uint64_t)c << 32 | TAG_CHAR;
}
static inline Value value_int32(int32_t n) {
    return (uint64_t)(uint32_t)n << 32 | TAG_INT32;
}
static inline Value value_constant(const Constructor *constructor) {
    return (uintptr_t)constructor + TAG_CONSTANT;
}

static inline bool value_is_int(Value v) {
    return v & 1;
}
static inline bool value_has_tag(Value v, int tag) {
    return (v & 0xff) == (Value)tag;
}
static inline bool value_is_constant(Value v) {
    return (v & 7) == TAG_CONSTANT;
}
static inline bool value_is_object(Value v) {
    return (v & 7) == 0;
}
static inline Object *as_object(Value v) {
    return (Object *)(uintptr_t)v;
}
static inline bool value_is(Value v, ObjectKind kind) {
    return value_is_object(v) && as_object(v)->kind == kind;
}

static inline int64_t as_int(Value v) {
    return (int64_t)v >> 1;
}
static inline bool as_bool(Value v) {
    return v >> 32;
}
static inline uint8_t as_char(Value v) {
    return (uint8_t)(v >> 32);
}
static inline int32_t as_int32(Value v) {
    return (int32_t)(v >> 32);
}
static inline int64_t as_int64(Value v) {
    return ((Int64Object *)as_object(v))->value;
}
/* An int, an int32 or an int64. */
static inline int64_t as_integer(Value v) {
    return value_is_int(v) ? as_int(v) : value_is_object(v) ? as_int64(v) : as_int32(v);
}
static inline double as_float(Value v) {
    return ((FloatObject *)as_object(v))->value;
}
static inline char *as_string(Value v) {
    return ((StringObject *)as_object(v))->bytes;
}
static inline Value *as_items(Value v) {
    return ((ItemsObject *)as_object(v))->items;
}
static inline Value *as_fields(Value v) {
    return ((DataObject *)as_object(v))->fields;
}
static inline ForeignObject *as_foreign(Value v) {
    return (ForeignObject *)as_object(v);
}
static inline size_t value_length(Value v) {
    return as_object(v)->length;
}
/* Of a constant constructor or of data. */
static inline const Constructor *value_constructor(Value v) {
    return value_is_constant(v) ? (const Constructor *)(uintptr_t)(v - TAG_CONSTANT)
                                : ((DataObject *)as_object(v))->constructor;
}
/* None and [] are the constants of their types. */
static inline bool value_is_some(Value option) {
    return value_is_object(option);
}
static inline bool value_is_cons(Value list) {
    return value_is_object(list);
}
static inline Value option_value(Value some) {
    return as_fields(some)[0];
}
static inline Value list_head(Value cons) {
    return as_fields(cons)[0];
}
static inline Value list_tail(Value cons) {
    return as_fields(cons)[1];
}
/* The object's data if it is of that class, else NULL. */
static inline void *value_foreign_data(Value v, const ForeignClass *class) {
    return value_is(v, OBJECT_FOREIGN) && as_foreign(v)->class == class ? as_foreign(v)->data : NULL;
}
/* NULL unless the value is a vector. */
static inline const VectorMethods *value_vector_methods(Value v) {
    return value_is(v, OBJECT_FOREIGN) ? as_foreign(v)->class->vector : NULL;
}
/* NULL for any other value. */
static inline const Vector *value_vector(Value v) {
    return value_vector_methods(v) ? as_foreign(v)->data : NULL;
}
static inline const Kind *value_as_kind(Value v) {
    return value_is(v, OBJECT_FOREIGN) && as_foreign(v)->class->is_kind ? as_foreign(v)->data : NULL;
}
