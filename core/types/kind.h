/* How a vector lies in memory, which is the same on the host and on every device: its elements' kind, and its shape.
 *
 * A record or tuple is its parts in order, each at its natural alignment. A variant is an int32 that holds its
 * constructor's index, then one tuple for each constructor; those do not overlap, so a byte always has one type.
 * Kinds are compared by address. */
#pragma once

#include "core/array/scalar.h"
#include "core/base/diag.h"
#include "core/types/type.h"

typedef enum KindTag {
    KIND_NUMBER, /* a row of scalars.def; a narrow one is never a part, and a field written `float` is a float64 */
    KIND_INT,    /* only a part: an int32 in memory, an int on the host */
    KIND_BOOL,   /* only a part: an int32 that is 0 or 1 */
    KIND_TUPLE,
    KIND_RECORD,
    KIND_VARIANT,
} KindTag;

typedef struct KindPart {
    const struct Kind *kind;
    uint32_t offset; /* from the start of the enclosing kind */
} KindPart;

typedef struct Kind {
    KindTag tag;
    ScalarType scalar;    /* what it is in memory; SCALAR_NONE for a tuple, record or variant */
    const char *name;     /* as a kernel's types spell it: "float32", "point" */
    uint32_t size, align; /* the size is a multiple of the alignment */
    const TypeDecl *decl; /* of a record or variant */
    LIST(KindPart) parts;
} Kind;

const Kind *kind_number(ScalarType scalar);
/* Lays out a record or variant. NULL means diag says, at `span`, which part cannot live in a vector. */
const Kind *kind_of_decl(Arena *arena, const TypeDecl *decl, Span span, Diag *diag);

enum { SHAPE_MAX_RANK = 3 };

/* Row-major. Axes past the rank have length 1. */
typedef struct Shape {
    int rank;
    int32_t axes[SHAPE_MAX_RANK];
    int32_t length; /* their product */
} Shape;

static inline Shape shape_flat(int32_t length) {
    return (Shape){.rank = 1, .axes = {length, 1, 1}, .length = length};
}
