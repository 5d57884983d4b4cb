/* The types of kernel code.
 *
 * An open type is the set of tags that it may still have, so a variable, the type of `1.0` and `int32` differ only
 * in the size of that set. Unifying narrows it. What is still open in the end has a default, which is read and never
 * written, so that one checked kernel serves launches of several kinds. */
#pragma once

#include "core/ir/ir.h"
#include "core/types/kind.h"

/* In the order of preference of the defaults. */
typedef enum KTag {
    KTYPE_INT32,
    KTYPE_FLOAT32,
    KTYPE_INT64,
    KTYPE_FLOAT64,
    KTYPE_BOOL,
    KTYPE_CHAR, /* its code, as an int32 */
    KTYPE_UNIT,
    KTYPE_TUPLE,
    KTYPE_RECORD,
    KTYPE_VARIANT,  /* its parts are the constructors' payloads: unit, the one argument, or a tuple */
    KTYPE_MEMORY,   /* a vector or array; its parts are the element and the storage */
    KTYPE_FUNCTION, /* not an arrow, but the functions that a value may be */
    KTYPE_REF,      /* the refs that a value may be, with their contents as its part; only check/refs/ makes it */
    KTYPE_WHOLE,    /* the storage of elements as they are; after it come those of narrow types, from kset_storage */
} KTag;

typedef unsigned KSet;
#define KSET(tag) (1U << (tag))

enum {
    KSET_INTEGER = KSET(KTYPE_INT32) | KSET(KTYPE_INT64),
    KSET_FLOAT = KSET(KTYPE_FLOAT32) | KSET(KTYPE_FLOAT64),
    KSET_NUMBER = KSET_INTEGER | KSET_FLOAT,
    KSET_ORDERED = KSET_NUMBER | KSET(KTYPE_CHAR),
    KSET_SCALAR = KSET_ORDERED | KSET(KTYPE_BOOL),
    KSET_DATA = KSET_SCALAR | KSET(KTYPE_UNIT) | KSET(KTYPE_TUPLE) | KSET(KTYPE_RECORD) | KSET(KTYPE_VARIANT),
    KSET_ELEMENT = KSET_DATA | KSET(KTYPE_MEMORY), /* of an array; that of a vector is data */
    KSET_ANY = KSET_ELEMENT | KSET(KTYPE_FUNCTION),
    KSET_STORAGE = KSET(KTYPE_WHOLE + SCALAR_COUNT) - KSET(KTYPE_WHOLE),
};

_Static_assert(KTYPE_WHOLE + SCALAR_COUNT < 8 * sizeof(KSet), "a KSet has a bit for each storage");

/* The storage of a vector or array of that type, and the type of its elements in a kernel. */
KSet kset_storage(ScalarType scalar);
KSet kset_element(ScalarType scalar);

enum { KTYPE_MAX_NODES = 2048 };

typedef struct KType KType;
typedef LIST(KType *) KTypeList;

struct KType {
    KType *link; /* what it was unified with, or NULL */
    KSet allowed;
    uint8_t rank;         /* bounds the links that lead here */
    bool is_compound;     /* it has one tag, and the fields below */
    bool prefers_wide;    /* its default has 64 bits */
    bool is_array;        /* a memory that messages call an array */
    bool is_written;      /* a memory that the code writes, after making it */
    bool shares_elements; /* an array of OCaml's, whose records the host shares, where it copies a vector's */
    Span origin;          /* where it was last narrowed */
    KTypeList parts;
    const TypeDecl *decl;
    KTypeList args; /* of `decl` */
    LIST(struct Callable *) callables;
};

typedef struct KTypeChange {
    KType *type;
    KType before;
} KTypeChange;
typedef LIST(KTypeChange) KTypeTrail;

typedef struct KTypes {
    Arena *arena;
    KTypeTrail *trail;            /* while set, it records each change for ktype_undo */
    const TypeDecl *complex_decl; /* Complex.t, wherever types are made from declarations or kinds */
} KTypes;

KType *ktype_open(KTypes *types, KSet allowed, Span origin);
KType *ktype_scalar(KTypes *types, KTag tag);
KType *ktype_compound(KTypes *types, KTag tag, KTypeList parts);
KType *ktype_memory(KTypes *types, KType *element, KSet storage);
/* An array of OCaml's own. */
KType *ktype_array(KTypes *types, KType *element);

KType *ktype_resolve(KType *type);
/* Unified memories become one type, so a memory's type tells which vectors and arrays a value may be. A function
 * fits where its callables are expected already. */
bool ktype_unify(KTypes *types, KType *expected, KType *found);
bool ktype_narrow(KTypes *types, KType *type, KSet allowed);
/* Takes back all but the first changes. */
void ktype_undo(KTypeTrail *trail, size_t kept);

/* Whether it can be nothing outside the set. */
bool ktype_is(KType *type, KSet set);
/* The type if it is a compound with that tag, else NULL. */
KType *ktype_as(KType *type, KTag tag);
bool ktype_has_callable(const KType *function, const struct Callable *callable);
/* Whether, written out, it has at most KTYPE_MAX_NODES nodes. The functions below need that. */
bool ktype_is_small(KType *type);
/* Whether it, or a part of its value, is a compound with a tag in the set. */
bool ktype_holds(KType *type, KSet set);
/* What a KTYPE_REF holds. */
KType *ktype_contents(KType *ref);
/* The field that is that part of a record; NULL for a part of anything else. */
const Field *ktype_field(KType *whole, size_t part);
/* How many refs lie around the data: 1 for an `int ref`, and 0 for a tuple that holds one. */
size_t ktype_ref_depth(KType *type);
/* With the default applied. */
KTag ktype_tag(KType *type);

/* A vector or array is three int32s: which store it is in, where it starts there, and its length. A store has several
 * only if they are the rows of an outer array; a vector's two other leaves are not used. */
enum { LEAF_STORE, LEAF_START, LEAF_LENGTH, MEMORY_LEAVES };

/* A value is a row of scalars, its leaves: a variant's tag comes before all of its payloads, and a function or ref is
 * an int32 that says which. Returns their number, and gives their types unless `leaves` is NULL. */
size_t ktype_leaves(KType *type, IrType *leaves);
/* The leaves before that part. */
size_t ktype_part_offset(KType *type, size_t part);
/* Of a type with one leaf. */
IrType ktype_ir(KType *type);
bool ktype_is_complex(KType *type);
/* How a record, variant or complex number lies in a vector; NULL if no vector holds the type, or it is a scalar. */
const Kind *ktype_kind(KType *type);
/* The narrow type that a vector or array keeps its elements as, or SCALAR_NONE if they are whole. */
ScalarType ktype_narrow_storage(KType *memory);

/* "int32", or for several tags a word such as "float" or "number". */
const char *kset_name(KSet set);
/* With `variables`, open types are 'a, 'b and so on by their place in that list, which grows; otherwise words. */
const char *ktype_show(Arena *arena, KType *type, KTypeList *variables);
/* Of a tuple, record or variant called `whole`: "p.2", "p.mass", "p.Some". */
const char *ktype_part_name(Arena *arena, const char *whole, KType *type, size_t part);
/* "an int32", "a float32 vector" */
const char *ktype_with_article(Arena *arena, KType *type);
