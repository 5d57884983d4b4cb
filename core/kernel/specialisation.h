/* Specialisations: a kernel's text as checked for captures of certain forms, with the IR made from it so far.
 *
 * A specialisation holds none of the captures' values. So when a [%kernel ...] is evaluated again, as it is at each
 * call of the function around it, the new kernel takes a specialisation that an earlier one left. */
#pragma once

#include "core/kernel/arguments.h"

/* The IR for launches with one block, and arguments of the same kinds. */
typedef struct Variant {
    struct Variant *next;
    Lowered lowered;
    LowerRequest request;
    LaunchSignature signature; /* without outlines in an example */
    IrBits *scalars;
    Vector **vectors;
} Variant;

typedef struct Specialisation {
    int references;
    Arena arena;
    Captures captures;
    Checked *checked;
    LowerRequest request; /* its name and place */
    Variant *variants;
    bool is_checked; /* for races, at a launch */
} Specialisation;

typedef enum Purpose { FOR_GRID, FOR_THREADS, FOR_PLAIN_TEXT } Purpose;

/* One that fits the closure, with its captures fresh. The caller releases it. NULL means diag says why. */
Specialisation *specialisation_find(Vm *vm, Value closure, Diag *diag);
void specialisation_release(Specialisation *specialisation);
/* Adds a variant, for the types as they stand. It takes the signature, which for an example is empty. NULL means diag
 * says why. */
Variant *specialisation_lower(Vm *vm, Specialisation *specialisation, const int32_t block[3], Purpose purpose,
                              LaunchSignature signature, Diag *diag);
