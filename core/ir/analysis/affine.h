/* Affine analysis: an int32 as a constant plus a sum of multiples of other values, however it was spelt.
 *
 *     (block_id * 256 + thread_id) * 2 + 1 - thread_id    =>    1 + 512 block_id + 1 thread_id
 *
 * All of it wraps as int32s do, so a form is exact for every value. Whatever is not linear is a term of its own. */
#pragma once

#include "core/ir/ir.h"

enum { IR_MAX_TERMS = 8 };

typedef struct IrTerm {
    const IrNode *node;
    int32_t factor; /* never 0 */
} IrTerm;

typedef struct IrAffine {
    int32_t constant;
    int count;
    IrTerm terms[IR_MAX_TERMS];
} IrAffine;

/* What one launch makes constant. */
typedef struct IrLaunchValues {
    const IrBits *scalars;
    const int32_t *grid;
} IrLaunchValues;

/* `launch` may be NULL. */
IrAffine ir_affine(const IrNode *node, const IrLaunchValues *launch);
/* The factor of an input, such as IR_THREAD_ID along an axis; 0 if the form does not have it. */
int32_t ir_affine_factor(const IrAffine *form, IrOp input, uint32_t index);
/* Whether a - b is a constant, and which. */
bool ir_constant_difference(const IrNode *a, const IrNode *b, int32_t *difference);
/* The axis that the node is the thread's global id along, or -1. */
int ir_global_id_axis(const IrKernel *kernel, const IrNode *node);
/* How much the form grows for one step of the global id along each axis. False if it shrinks, or depends on anything
 * else. */
bool ir_global_strides(const IrAffine *form, const int32_t block[3], int64_t strides[3]);

/* A lane stride is how much an int32 changes from one thread to its neighbour: 0 if it is uniform, another int32 if it
 * is affine, and otherwise this. Values of other types have only 0 and this. */
#define STRIDE_VARYING INT64_MIN

/* The lane stride of a pure operation, given those of its operands. */
int64_t ir_lane_stride(const IrNode *node, const int64_t operands[3]);
/* Every node's lane stride along thread_idx_x, by id, taking each variable to vary. The caller frees it. */
int64_t *ir_find_lane_strides(const IrKernel *kernel);
