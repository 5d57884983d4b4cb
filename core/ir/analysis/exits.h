/* The exits of while loops. The IR has no jumps, so `break`, a raise, the end of a tail recursion and a user's own flag
 * all leave a loop in one way: a branch settles a variable that the loop's condition then tests. */
#pragma once

#include "core/ir/ir.h"

/* Of a branch whose innermost loop is `loop`, the arm after which that loop is sure to end with nothing more done in
 * its head. NULL unless exactly one arm is so. */
const IrBlock *ir_exit_arm(const IrNode *loop, const IrNode *branch);
/* For `while v { v = false; …; v = x }`, where that second assignment is the only other and nothing follows it, however
 * deep in branches it is: that assignment. Every path that misses it leaves the loop. NULL for any other loop. */
const IrNode *ir_repeat_of(const IrNode *loop);
