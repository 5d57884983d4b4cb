/* One gang's code for one region. */
#pragma once

#include "backends/native/emit/emitter.h"

/* Starts on a gang at `origin`, with no values and every lane active. */
void gang_begin(Emitter *emitter, const Gang *gang);
/* Gives the gang the value of a node from before the region, which starts at `first`, or of an early one within it.
 * The counter of a loop around the region is at hand already. */
void gang_obtain(Emitter *emitter, const IrNode *node, uint32_t first);
/* Only for the threads from `x_start` up to `x_end`. The first is NULL if no lane is before it, and both are if all the
 * lanes run. */
void gang_run_narrow(Emitter *emitter, const Region *region, LLVMValueRef x_start, LLVMValueRef x_end);
/* At `x`, for as many lanes as are within the run. */
void gang_run_remainder(Emitter *emitter, const Region *region, LLVMValueRef x, LLVMValueRef run_start,
                        LLVMValueRef run_end);
/* At `x`, within the run that begins at `run_start`, which is NULL if the region has no assumptions. */
void gang_run_wide(Emitter *emitter, const Region *region, LLVMValueRef x, LLVMValueRef run_start);
/* After all of a block's gangs have run the region. */
void gang_commit(Emitter *emitter, const Region *region);
