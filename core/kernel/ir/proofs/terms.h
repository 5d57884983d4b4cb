/* What is known about a thread's integers at one place in a kernel.
 *
 * A term is an expression over inputs and unknowns. Equal expressions are one term, so a guard on `i + 1` also bounds
 * a later `i + 1`. Whatever is learnt inside a branch is undone when the branch ends. */
#pragma once

#include "core/kernel/ir/proofs/range.h"

typedef struct Term Term;
struct Term {
    IrOp op; /* IR_CONST for every term without operands */
    IrType type;
    Term *args[3];
    Range range;
    Term *next; /* in its bucket */
};

typedef struct Narrowing {
    Term *term;
    Range before;
} Narrowing;

/* lesser + gap <= greater */
typedef struct Order {
    const Term *lesser, *greater;
    int gap;
} Order;

typedef struct Terms {
    Arena *arena;
    Term **buckets;
    size_t bucket_count;
    LIST(Narrowing) narrowings;
    LIST(Order) orders;
    size_t steps; /* the work done so far */
} Terms;

typedef struct Checkpoint {
    size_t narrowings, orders;
} Checkpoint;

Terms terms_create(Arena *arena, size_t expected_count);

/* A new term, equal to no other. */
Term *term_of_unknown(Terms *terms, IrType type, Range range);
Term *term_of_constant(Terms *terms, IrType type, int64_t value);
/* A pure operation whose result and operands are integers or bools. */
Term *term_apply(Terms *terms, IrOp op, IrType type, Term *a, Term *b, Term *c);

/* Looks through a few operations, whose operands may have been narrowed since the term was made. */
Range term_range(Terms *terms, Term *term);

/* Learns what follows from the condition. False if it cannot have that value. */
bool terms_assume(Terms *terms, Term *condition, bool value);
bool terms_assume_order(Terms *terms, Term *lesser, Term *greater, int gap);

Checkpoint terms_checkpoint(const Terms *terms);
void terms_restore(Terms *terms, Checkpoint checkpoint);
