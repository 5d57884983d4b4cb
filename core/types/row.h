/* The types of polymorphic variants.
 *
 * A row is a variable that knows some things of itself: which tags it must have, and, if it is closed, which others it
 * may. Unifying two links both to a new row that knows all that they did. A type may contain itself through a row, so a
 * walk over types must notice a row that it has met. After Garrigue, "Simple type inference for structural
 * polymorphism" (2002), but a tag has one argument type, never a conjunction. */
#pragma once

#include "core/types/state.h"

/* A tag, while a row is being made. One without an argument has unit there. */
typedef struct RowField {
    RowTag tag;
    Type *argument;
} RowField;
typedef LIST(RowField) RowFieldList;

/* The one constructor for that name, with its backquote, and that number of arguments. */
const Constructor *row_tag(Checker *checker, const char *name, bool has_argument);
/* At the current level. The fields are in any order, and have different names. */
Type *row_make(Infer *infer, RowFieldList fields, bool is_closed);
/* An open row that has one tag. `argument` may be NULL. */
Type *row_of_tag(Infer *infer, const Constructor *tag, Type *argument, bool is_required);
RowFieldList row_fields(Infer *infer, const Type *row);
/* The place of the tag with that name, or -1. */
int row_find(const Type *row, const char *name);
/* Whether the two allow and require the same tags. */
bool row_has_same_bounds(const Type *before, const Type *after);
/* A new row that says all that both do, or NULL if they conflict. Their arguments are still to be unified. */
Type *row_merge(Infer *infer, const Type *a, const Type *b);
/* Why the two cannot be merged, or NULL. */
const char *row_conflict(Infer *infer, const Type *found, const Type *expected);
