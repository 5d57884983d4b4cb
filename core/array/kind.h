/* Kinds: how a vector's element lies in memory, which is the same on the host and on every device.
 *
 * A record or tuple is its parts in order, each at its natural alignment. A variant is an int32 that holds its
 * constructor's index, then one tuple for each constructor; those do not overlap, so a byte always has one type.
 * Kinds are compared by address. */
#pragma once

#include "core/array/scalar.h"
#include "core/base/memory.h"

typedef enum KindTag {
    KIND_NUMBER,  /* a number of scalars.def; a narrow one is never a part, and a field written `float` is a float64 */
    KIND_INT,     /* only a part: an int32 in memory, an int on the host */
    KIND_BOOL,    /* 0 or 1: a byte as an element, and an int32 as a part */
    KIND_COMPLEX, /* a Complex.t, whose two parts are floats of one width */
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
    ScalarType scalar;           /* what it is in memory; SCALAR_NONE if it has parts */
    const char *name;            /* as a kernel's types spell it: "float32", "point" */
    uint32_t size, align;        /* the size is a multiple of the alignment */
    const struct TypeDecl *decl; /* of a record or variant, for the layers that know types */
    LIST(KindPart) parts;
} Kind;

/* Of any row of scalars.def, Bool included. */
const Kind *kind_number(ScalarType scalar);
/* Complex32 or Complex64, by the type of its parts. */
const Kind *kind_complex(ScalarType part);
