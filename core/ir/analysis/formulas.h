/* What is known about a thread's integers at one place in a kernel.
 *
 * A formula is an expression over inputs and unknowns. Equal expressions are one formula, so a guard on `i + 1` also
 * bounds a later `i + 1`. Whatever is learnt inside a branch is undone when the branch ends. */
#pragma once

#include "core/ir/analysis/range.h"

typedef struct Formula Formula;
struct Formula {
    IrOp op; /* IR_CONST for every formula without operands */
    IrType type;
    Formula *args[3];
    Range range;
    Formula *next; /* in its bucket */
};

typedef struct Narrowing {
    Formula *formula;
    Range before;
} Narrowing;

/* lesser + gap <= greater */
typedef struct Order {
    Formula *lesser, *greater;
    int gap;
} Order;

typedef struct Formulas {
    Arena *arena;
    Formula **buckets;
    size_t bucket_count;
    LIST(Narrowing) narrowings;
    LIST(Order) orders;
    size_t steps; /* the work done so far */
} Formulas;

typedef struct Checkpoint {
    size_t narrowings, orders;
} Checkpoint;

Formulas formulas_create(Arena *arena, size_t expected_count);

/* A new formula, equal to no other. */
Formula *formula_of_unknown(Formulas *formulas, IrType type, Range range);
Formula *formula_of_constant(Formulas *formulas, IrType type, int64_t value);
/* A pure operation whose result and operands are integers or bools. */
Formula *formula_apply(Formulas *formulas, IrOp op, IrType type, Formula *a, Formula *b, Formula *c);

/* Looks through a few operations, whose operands may have been narrowed since the formula was made. */
Range formula_range(Formulas *formulas, Formula *formula);

/* Learns what follows from the condition. False if it cannot have that value. */
bool formulas_assume(Formulas *formulas, Formula *condition, bool value);
bool formulas_assume_order(Formulas *formulas, Formula *lesser, Formula *greater, int gap);

Checkpoint formulas_checkpoint(const Formulas *formulas);
void formulas_restore(Formulas *formulas, Checkpoint checkpoint);
