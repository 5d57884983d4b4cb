/* Which values `let rec` can define. */
#pragma once

#include "core/base/diag.h"
#include "core/types/type.h"

/* What a value of a let rec is known to be before it is made, so that something can stand in for it. */
typedef enum Outcome {
    OUTCOME_UNKNOWN, /* so it may not name the group at all */
    OUTCOME_CONSTANT,
    OUTCOME_FUNCTION,
    OUTCOME_DATA, /* written as a tuple, a list, an array, a record or a constructor */
    OUTCOME_REF,
    OUTCOME_LAZY,
} Outcome;

/* Of a checked expression. `last` gets the part that makes the value, after any definitions and statements. */
Outcome recursion_outcome(const Expr *value, const Expr **last);
/* Refuses a checked group in which a value would be read before it exists. */
bool recursion_check(const Let *let, Diag *diag);
