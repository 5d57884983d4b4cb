/* The predefined kinds. Those of declared types are laid out in core/types/kind.c. */
#include "core/array/kind.h"

static const Kind numbers[SCALAR_COUNT] = {
#define SCALAR(TAG, label, constructor, T, ...)                                                                        \
    [SCALAR_##TAG] = {SCALAR_##TAG == SCALAR_BOOL ? KIND_BOOL : KIND_NUMBER, SCALAR_##TAG, .name = #label,             \
                      .size = sizeof(T), .align = sizeof(T)},
#include "core/array/scalars.def"
#undef SCALAR
};

static KindPart complex32_parts[] = {{&numbers[SCALAR_FLOAT32], 0}, {&numbers[SCALAR_FLOAT32], 4}};
static KindPart complex64_parts[] = {{&numbers[SCALAR_FLOAT64], 0}, {&numbers[SCALAR_FLOAT64], 8}};
static const Kind complex32_kind = {KIND_COMPLEX, .name = "complex32", .size = 8, .align = 4,
                                    .parts = {complex32_parts, 2, 2}};
static const Kind complex64_kind = {KIND_COMPLEX, .name = "complex64", .size = 16, .align = 8,
                                    .parts = {complex64_parts, 2, 2}};

const Kind *kind_number(ScalarType scalar) {
    return &numbers[scalar];
}

const Kind *kind_complex(ScalarType part) {
    return part == SCALAR_FLOAT32 ? &complex32_kind : &complex64_kind;
}
