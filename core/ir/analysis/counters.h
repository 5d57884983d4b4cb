/* Counters of while loops, early exits included. It reads finished kernels.
 *
 *     while get ok && … { if … { set ok, false } else { set j, get j + 1 } }
 *
 * Here j is no induction variable, since one path leaves it alone. But that path ends the loop, so each iteration that
 * does begin finds j one step on. */
#pragma once

#include "core/ir/ir.h"

/* constant + term, or constant - term. */
typedef struct IrDistance {
    int64_t constant;
    const IrNode *term; /* pure and invariant, or NULL */
    bool subtracts;
} IrDistance;

/* A read of the counter, and how far past its value at the start of the iteration that is. */
typedef struct IrCounterRead {
    const IrNode *read;
    int64_t offset;
    bool is_only_for_body; /* it is in the head, and that holds only if the body then runs. It may be listed again */
} IrCounterRead;

typedef struct IrCounter {
    IrDistance step;
    LIST(IrCounterRead) reads;    /* those for which it is known */
    LIST(const IrNode *) updates; /* the assignments that add their second operand to what the variable holds */
} IrCounter;

/* Whether every path through the loop that leads to another iteration moves the variable by the same step. */
bool ir_find_counter(Arena *arena, const IrKernel *kernel, const IrNode *loop, const IrNode *variable,
                     IrCounter *counter);
