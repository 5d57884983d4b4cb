/* Outlines: all that kernel code learns from a table or a launch's argument, which is everything but its numbers.
 *
 * Host values have no usable static type, so an outline is found by looking at the whole value. That of an array's
 * element covers all its elements: the outline of [| Some 1; None |] has seen both constructors. Code that was made
 * for an outline serves every value that fits it. */
#pragma once

#include "core/vm/value.h"

/* The numbers, tuples, records and arrays in one value. Reading so many takes a tenth of a second. */
enum { OUTLINE_MAX_VALUES = 1 << 24 };

typedef enum OutlineSort {
    OUTLINE_UNSEEN, /* the element of an empty array, or a constructor that does not occur */
    OUTLINE_INT,
    OUTLINE_INT32,
    OUTLINE_INT64,
    OUTLINE_FLOAT,
    OUTLINE_BOOL,
    OUTLINE_CHAR,
    OUTLINE_UNIT,
    OUTLINE_VECTOR,
    OUTLINE_ARRAY,       /* its one part is the element */
    OUTLINE_TUPLE,       /* a part for each item */
    OUTLINE_DATA,        /* a variant, record or ref: a part for each constructor */
    OUTLINE_CONSTRUCTOR, /* a part for each argument or field */
    /* Kernels have no use for the rest. */
    OUTLINE_FUNCTION,
    OUTLINE_STRING,
    OUTLINE_OTHER,
} OutlineSort;

typedef struct Outline {
    OutlineSort sort;
    const struct Outline *parent;
    size_t index; /* among its parent's parts */
    struct Outline *parts;
    size_t part_count;
    const TypeDecl *decl;      /* of data */
    const Kind *kind;          /* of a vector */
    int32_t shortest, longest; /* of arrays */
} Outline;

/* NULL if it has more than OUTLINE_MAX_VALUES. */
const Outline *outline_survey(Arena *arena, Value value);
bool outline_fits(const Outline *outline, Value value);
bool outline_holds(const Outline *outline, OutlineSort sort);

/* What a ref holds, since a kernel has the same type for both; any other outline as it is. */
const Outline *outline_without_refs(const Outline *outline);
/* Of the outline of a tuple, record or variant: what stands for that part of its type. NULL if it was not seen. */
const Outline *outline_part(const Outline *whole, size_t part);

/* What `part` is in a value that fits `whole`, with no array between the two. 0 if it has another constructor. */
Value outline_select(const Outline *part, const Outline *whole, Value value);
/* Counts the numbers, vectors and outermost arrays in a value that fits, and writes them unless `leaves` is NULL. */
size_t outline_leaves(const Outline *outline, Value value, Value *leaves);
