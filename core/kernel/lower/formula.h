/* Integers that depend only on literals, captures and the sizes of vectors, computed both as a kernel does and as the
 * host does. overflow.c makes them while a kernel is lowered, and each launch works out again those that it may change.
 */
#pragma once

#include "core/kernel/code/term.h"

/* One of the conditions under which some code runs, and those around it. */
typedef struct Guard {
    const IrNode *condition;
    bool holds;
    const struct Guard *outer;
} Guard;

/* A literal, a parameter of the IR, or an operation on formulas. */
typedef struct Formula {
    IrOp op;
    const struct Formula *operands[2];
    const IrNode *param;
    int64_t wrapped, exact; /* its value in a kernel, and on the host */
    bool is_changing;       /* a launch may give it another value */
    bool is_computed;       /* it comes from an operation, and is no mere literal or parameter */
    /* It also depends on the thread, or on the way that a branch takes. It has the values of an operand that wraps, if
     * one does whose guards may hold. */
    bool is_partial;
    const Guard *guards[2];
    bool is_from_limit; /* max_int or min_int went into it */
    bool is_scrambled;  /* a product with the kind of multiplier that hashes use went into it */
    bool is_meant_to_wrap;
} Formula;

/* A conversion of a formula to a float or an int64. */
typedef struct Widening {
    const Formula *formula;
    const Guard *guards;
    Span span;
} Widening;

/* `params` has the values of the IR's parameters in a launch. Before there is one, it is NULL. */
void formula_update(Formula *formula, const IrBits *params);
/* False means that it converts a value that has wrapped, and diag says so. */
bool widening_is_exact(const Widening *widening, const IrBits *params, Diag *diag);
