/* Loop analysis: what a loop leaves unchanged, its induction variable, and its trip count. It reads finished kernels.
 */
#pragma once

#include "core/ir/ir.h"

/* The induction variable of a while loop: every iteration adds one invariant step to it, or subtracts one, and nothing
 * else in the loop assigns it. */
typedef struct IrInduction {
    const IrNode *variable; /* an IR_LOCAL from outside the loop */
    const IrNode *update;   /* the IR_SET, a statement of the loop's body */
    const IrNode *step;     /* it may be negative */
    bool subtracts;
    /* The loop's condition, or one of the conjuncts of it, that compares the variable with an invariant limit; or NULL.
     * So `i < n`, `n > i` and `not (i >= n)` all rise to an exclusive limit. */
    const IrNode *test, *limit;
    bool rises, is_inclusive;
} IrInduction;

/* A cursor of a while loop: a variable that the loop's condition keeps short of an invariant limit, and that only moves
 * towards it, by constants, as each side of a merge does. Unless it wraps, the body sees it between its first value and
 * the limit. */
typedef struct IrCursor {
    const IrNode *variable, *limit;
    bool rises, is_inclusive;
    int32_t reach; /* the furthest that one iteration can move it */
} IrCursor;

/* Whether the node has one value in all the iterations of the loop. It may be computed inside the loop. */
bool ir_is_invariant(const IrKernel *kernel, const IrNode *node, const IrNode *loop);
/* Whether an invariant loads nothing within the loop, so that it may be computed before it. */
bool ir_is_computed_before(const IrNode *node, const IrNode *loop);
/* False if a while loop has no induction variable. Of several, it gives one that has a test if it can. */
bool ir_find_induction(const IrKernel *kernel, const IrNode *loop, IrInduction *induction);
/* Whether `read` is the value of a cursor that the condition of an innermost while loop tests. */
bool ir_find_cursor(const IrKernel *kernel, const IrNode *loop, const IrNode *read, IrCursor *cursor);
/* The signed amount that each iteration adds, or 0 if that is no constant. */
int64_t ir_constant_step(const IrInduction *induction);
/* The iterations from one constant bound of an IR_FOR to the other, or -1 if either is not a constant. */
int64_t ir_count_between(const IrNode *first, const IrNode *last, int step);
