/* The kinds of the numbers. Those of declared types are laid out in core/types/kind.c. */
#include "core/array/kind.h"

static const Kind numbers[SCALAR_COUNT] = {
#define SCALAR(TAG, label, constructor, T, ...)                                                                        \
    [SCALAR_##TAG] = {KIND_NUMBER, SCALAR_##TAG, .name = #label, .size = sizeof(T), .align = sizeof(T)},
#include "core/array/scalars.def"
#undef SCALAR
};

const Kind *kind_number(ScalarType scalar) {
    return &numbers[scalar];
}
