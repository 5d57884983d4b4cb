/* The scalar types, and all that the host, files, kernels and back ends need to know of them. scalars.def lists
 * them. Everything is inline, so that a caller with a constant type gets that case alone. */
#pragma once

#include "core/array/short_float.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum ScalarType {
    SCALAR_NONE,
#define SCALAR(TAG, ...) SCALAR_##TAG,
#include "core/array/scalars.def"
#undef SCALAR
    SCALAR_COUNT,
    SCALAR_FIRST = SCALAR_BOOL,
} ScalarType;

/* Each is the letter that NumPy has for it, so the class and the size make an npy descriptor, such as "f4". */
typedef enum ScalarClass {
    SCALAR_CLASS_BOOL = 'b',
    SCALAR_CLASS_SIGNED = 'i',
    SCALAR_CLASS_UNSIGNED = 'u',
    SCALAR_CLASS_FLOAT = 'f',
} ScalarClass;

typedef struct Scalar {
    const char *name;        /* as a type: "uint8" */
    const char *constructor; /* as a kind: "UInt8" */
    const char *c_type, *host_type;
    ScalarClass class;
    uint32_t size;      /* in bytes, and also the alignment */
    ScalarType widened; /* what a kernel reads it as */
} Scalar;

static inline const Scalar *scalar_info(ScalarType type) {
    static const Scalar table[SCALAR_COUNT] = {
        [SCALAR_NONE] = {.name = "unit"},
#define SCALAR(TAG, name, constructor, T, CLASS, WIDENED, host, doc)                                                   \
    [SCALAR_##TAG] = {#name, constructor, #T, host, SCALAR_CLASS_##CLASS, sizeof(T), SCALAR_##WIDENED},
#include "core/array/scalars.def"
#undef SCALAR
    };
    return &table[type];
}

static inline bool scalar_is_float(ScalarType type) {
    return scalar_info(type)->class == SCALAR_CLASS_FLOAT;
}
static inline bool scalar_is_signed(ScalarType type) {
    return scalar_info(type)->class == SCALAR_CLASS_SIGNED;
}
static inline bool scalar_is_narrow(ScalarType type) {
    return scalar_info(type)->widened != type;
}

/* Whether it is Float16 or BFloat16; and then which, as short_float.h takes it. */
static inline bool scalar_is_short_float(ScalarType type) {
    return type == SCALAR_FLOAT16 || type == SCALAR_BFLOAT16;
}
static inline int scalar_fraction_bits(ScalarType type) {
    return type == SCALAR_FLOAT16 ? FLOAT16_FRACTION_BITS : BFLOAT16_FRACTION_BITS;
}

/* The first type of that name, or of that class and size; SCALAR_NONE if there is none. */
static inline ScalarType scalar_named(const char *name) {
    for (ScalarType type = SCALAR_FIRST; type < SCALAR_COUNT; type++)
        if (strcmp(scalar_info(type)->name, name) == 0)
            return type;
    return SCALAR_NONE;
}
static inline ScalarType scalar_sized(ScalarClass class, uint32_t size) {
    for (ScalarType type = SCALAR_FIRST; type < SCALAR_COUNT; type++)
        if (scalar_info(type)->class == class && scalar_info(type)->size == size)
            return type;
    return SCALAR_NONE;
}

/* The ends of the range of an integer type or bool. */
static inline int64_t scalar_greatest(ScalarType type) {
    uint32_t bits = type == SCALAR_BOOL ? 1 : 8 * scalar_info(type)->size - scalar_is_signed(type);
    return (int64_t)(UINT64_MAX >> (64 - bits));
}
static inline int64_t scalar_least(ScalarType type) {
    return scalar_is_signed(type) ? -scalar_greatest(type) - 1 : 0;
}

/* Loads and stores of any type. Each converts as C does: an integer wraps, and a float is rounded. A float is
 * only ever loaded as a double, and a double is only ever stored as a float. */
static inline int64_t scalar_load_integer(ScalarType type, const void *place) {
    switch (type) {
#define SCALAR(TAG, name, constructor, T, ...)                                                                         \
    case SCALAR_##TAG:                                                                                                 \
        return (int64_t) * (const T *)place;
#include "core/array/scalars.def"
#undef SCALAR
    default: return 0;
    }
}

static inline double scalar_load_double(ScalarType type, const void *place) {
    if (scalar_is_short_float(type))
        return short_float_value(scalar_fraction_bits(type), *(const uint16_t *)place);
    switch (type) {
#define SCALAR(TAG, name, constructor, T, ...)                                                                         \
    case SCALAR_##TAG:                                                                                                 \
        return (double)*(const T *)place;
#include "core/array/scalars.def"
#undef SCALAR
    default: return 0;
    }
}

static inline void scalar_store_integer(ScalarType type, void *place, int64_t value) {
    switch (type) {
#define SCALAR(TAG, name, constructor, T, ...)                                                                         \
    case SCALAR_##TAG:                                                                                                 \
        *(T *)place = (T)value;                                                                                        \
        break;
#include "core/array/scalars.def"
#undef SCALAR
    default: break;
    }
}

static inline void scalar_store_double(ScalarType type, void *place, double value) {
    if (scalar_is_short_float(type)) {
        *(uint16_t *)place = short_float_nearest(scalar_fraction_bits(type), value);
        return;
    }
    switch (type) {
#define SCALAR(TAG, name, constructor, T, ...)                                                                         \
    case SCALAR_##TAG:                                                                                                 \
        *(T *)place = (T)value;                                                                                        \
        break;
#include "core/array/scalars.def"
#undef SCALAR
    default: break;
    }
}

/* The nearest value that a float type has. */
static inline double scalar_round(ScalarType type, double value) {
    if (!scalar_is_short_float(type))
        return type == SCALAR_FLOAT32 ? (float)value : value;
    return short_float_value(scalar_fraction_bits(type), short_float_nearest(scalar_fraction_bits(type), value));
}
