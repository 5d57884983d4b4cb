/* The block's shape is known, so a function of the thread's ids alone is simply evaluated for every thread. Any other
 * value is split, as an affine form, into such a part and a rest that each warp shares. If that rest is a multiple of
 * some power of two, then so much of the value's low bits come from the part that was evaluated:
 *
 *     global_idx_x / 32  =  (thread_id + 256 block_id) / 32,  and thread_id / 32 is the same throughout each warp */
#include "core/ir/analysis/warp_uniform.h"

#include "core/ir/analysis/affine.h"
#include "core/ir/eval.h"

#include <math.h>

/* How many nodes are evaluated for every thread, and how deep an expression is followed. */
enum { MAX_TABLES = 256, MAX_DEPTH = 24 };
#define LARGEST_GRAIN (INT64_C(1) << 31)

typedef struct ThreadValues {
    bool is_tried;
    IrBits *by_rank; /* NULL unless the node is a function of the thread's ids alone */
} ThreadValues;

static IrBits thread_id(const IrKernel *kernel, uint32_t axis, int rank) {
    for (uint32_t lower = 0; lower < axis; lower++)
        rank /= kernel->block[lower];
    return rank % kernel->block[axis];
}

/* The largest power of two that divides the number. */
static int64_t grain_of(int32_t number) {
    return number ? INT64_C(1) << __builtin_ctz((uint32_t)number) : LARGEST_GRAIN;
}

/* The most that a sum of products of ids and constants can be, in a launch of 2^31 threads whose blocks all lie along
 * one axis. It is infinite for any other expression. */
static double largest_count(const IrKernel *kernel, const IrNode *node, uint32_t axis, int depth) {
    double blocks = (double)LARGEST_GRAIN / ir_block_threads(kernel);
    switch (node->op) {
    case IR_CONST: return (int32_t)node->bits >= 0 ? (double)node->bits : INFINITY;
    case IR_THREAD_ID: return kernel->block[node->index] - 1;
    case IR_BLOCK_ID: return node->index == axis ? floor(blocks) - 1 : 0;
    case IR_GRID_SIZE: return node->index == axis ? floor(blocks) : 1;
    case IR_ADD:
    case IR_MUL:
    case IR_SHL: break;
    default: return INFINITY;
    }
    if (depth == IR_MAX_TERMS)
        return INFINITY;
    double a = largest_count(kernel, node->args[0], axis, depth + 1);
    double b = largest_count(kernel, node->args[1], axis, depth + 1);
    if (isinf(a) || isinf(b))
        return INFINITY;
    if (node->op == IR_SHL)
        return a * exp2(fmin(b, 31));
    return node->op == IR_ADD ? a + b : a * b;
}

/* Division truncates, which is rounding down only where nothing is negative. A number that counts a launch's threads
 * is not, as long as an int32 can count them; one that grows faster may have wrapped. */
static bool counts_threads(const IrKernel *kernel, const IrNode *node) {
    for (uint32_t axis = 0; axis < 3; axis++)
        if (largest_count(kernel, node, axis, 0) > INT32_MAX)
            return false;
    return true;
}

/* The constant of a form, plus those of its terms that have tables. */
static uint32_t tabulated_part(const IrAffine *form, const IrBits *const *tables, int rank) {
    uint32_t sum = (uint32_t)form->constant;
    for (int i = 0; i < form->count; i++)
        sum += tables[i] ? (uint32_t)form->terms[i].factor * (uint32_t)tables[i][rank] : 0;
    return sum;
}

/* The mask of the bits that the node keeps of its first operand; 0 if it is not of that kind. */
static uint32_t kept_bits(const IrKernel *kernel, const IrNode *node) {
    if ((node->op != IR_AND && node->op != IR_REM) || node->type != IR_INT32 || node->args[1]->op != IR_CONST)
        return 0;
    uint32_t constant = (uint32_t)node->args[1]->bits;
    if (node->op == IR_AND)
        return constant;
    return constant == grain_of((int32_t)constant) && counts_threads(kernel, node->args[0]) ? constant - 1 : 0;
}

static const IrBits *tabulate(WarpUniformity *analysis, const IrNode *node, int depth);

/* `global_idx_x mod 32` is a function of the thread's ids alone, since the block's id adds a multiple of 32. */
static IrBits *tabulate_low_bits(WarpUniformity *analysis, const IrNode *node, int depth) {
    uint32_t mask = kept_bits(analysis->kernel, node);
    if (mask == 0)
        return NULL;
    IrAffine form = ir_affine(node->args[0], NULL);
    const IrBits *tables[IR_MAX_TERMS];
    for (int i = 0; i < form.count; i++) {
        tables[i] = tabulate(analysis, form.terms[i].node, depth + 1);
        if (!tables[i] && grain_of(form.terms[i].factor) <= mask)
            return NULL;
    }
    if (analysis->tables++ >= MAX_TABLES)
        return NULL;
    IrBits *by_rank = ARENA_ARRAY(&analysis->arena, IrBits, ir_block_threads(analysis->kernel));
    for (int rank = 0; rank < ir_block_threads(analysis->kernel); rank++)
        by_rank[rank] = tabulated_part(&form, tables, rank) & mask;
    return by_rank;
}

static const IrBits *tabulate(WarpUniformity *analysis, const IrNode *node, int depth) {
    ThreadValues *values = &analysis->values[node->id];
    if (values->is_tried)
        return values->by_rank;
    values->is_tried = true;
    if (node->op != IR_THREAD_ID && (ir_op_class(node->op) != IR_PURE || node->op == IR_CONST || depth == MAX_DEPTH))
        return NULL;
    /* What is found here must still be found once the call is expanded, when it would be too deep to look through. */
    if (node->op == IR_CALL)
        return NULL;
    const IrBits *tables[3] = {NULL};
    int count = ir_operand_count(node), threads = ir_block_threads(analysis->kernel);
    for (int i = 0; i < count; i++)
        if (node->args[i]->op != IR_CONST && !(tables[i] = tabulate(analysis, node->args[i], depth + 1)))
            return values->by_rank = tabulate_low_bits(analysis, node, depth);
    if (analysis->tables++ >= MAX_TABLES)
        return NULL;
    values->by_rank = ARENA_ARRAY(&analysis->arena, IrBits, threads);
    for (int rank = 0; rank < threads; rank++) {
        IrBits operands[3] = {0};
        for (int i = 0; i < count; i++)
            operands[i] = tables[i] ? tables[i][rank] : node->args[i]->bits;
        values->by_rank[rank] =
            count ? ir_eval(node->op, node->type, node->args[0]->type, operands[0], operands[1], operands[2])
                  : thread_id(analysis->kernel, node->index, rank);
    }
    return values->by_rank;
}

static bool is_same_in_each_warp(const WarpUniformity *analysis, const IrBits *by_rank) {
    for (int rank = 0; rank < ir_block_threads(analysis->kernel); rank++)
        if (by_rank[rank] != by_rank[rank / IR_WARP_SIZE * IR_WARP_SIZE])
            return false;
    return true;
}

/* Whether value / grain, rounded down, is the same throughout each warp. The grain is a power of two. */
static bool quotient_is_shared(WarpUniformity *analysis, const IrNode *value, int64_t grain) {
    IrAffine form = ir_affine(value, NULL);
    const IrBits *tables[IR_MAX_TERMS];
    for (int i = 0; i < form.count; i++) {
        tables[i] = tabulate(analysis, form.terms[i].node, 0);
        if (!tables[i] && form.terms[i].node->variance == IR_VARYING)
            return false;
        if (!tables[i])
            grain = MIN(grain, grain_of(form.terms[i].factor));
    }
    uint32_t first = 0;
    for (int rank = 0; rank < ir_block_threads(analysis->kernel); rank++) {
        uint32_t sum = tabulated_part(&form, tables, rank);
        if (rank % IR_WARP_SIZE == 0)
            first = sum;
        if (sum / grain != first / grain)
            return false;
    }
    return true;
}

/* a < b is a / g < b / g, where g divides b. The offset is added to b. */
static bool bound_is_shared(WarpUniformity *analysis, const IrNode *varying, const IrNode *bound, int32_t offset) {
    if (bound->variance == IR_VARYING)
        return false;
    IrAffine form = ir_affine(bound, NULL);
    int64_t grain = grain_of((int32_t)((uint32_t)form.constant + (uint32_t)offset));
    for (int i = 0; i < form.count; i++)
        grain = MIN(grain, grain_of(form.terms[i].factor));
    return quotient_is_shared(analysis, varying, grain);
}

/* The grain of the low bits that the node discards from its first operand; 0 if it is not of that kind. */
static int64_t discarded_grain(const IrKernel *kernel, const IrNode *node) {
    if (ir_operand_count(node) != 2 || node->args[1]->op != IR_CONST)
        return 0;
    int32_t constant = (int32_t)node->args[1]->bits;
    switch (node->op) {
    case IR_DIV: return counts_threads(kernel, node->args[0]) ? grain_of(constant) : 0;
    case IR_AND: return grain_of(constant);
    case IR_LSR:
    case IR_ASR: return INT64_C(1) << (constant & 31);
    default: return 0;
    }
}

bool is_warp_uniform(WarpUniformity *analysis, const IrNode *node) {
    if (!analysis->kernel->has_warp_ops || (node->op != IR_THREAD_ID && ir_op_class(node->op) != IR_PURE))
        return false;
    if (!analysis->values)
        analysis->values = ARENA_ARRAY(&analysis->arena, ThreadValues, analysis->kernel->node_count);
    const IrBits *by_rank = tabulate(analysis, node, 0);
    if (by_rank)
        return is_same_in_each_warp(analysis, by_rank);
    const IrNode *a = node->args[0], *b = node->args[1];
    if (!a || a->type != IR_INT32)
        return false;
    if (node->op == IR_LT || node->op == IR_LE) {
        bool is_strict = node->op == IR_LT;
        return bound_is_shared(analysis, a, b, !is_strict) || bound_is_shared(analysis, b, a, is_strict);
    }
    if (node->op == IR_ADD || node->op == IR_SUB)
        return quotient_is_shared(analysis, node, 1);
    int64_t grain = discarded_grain(analysis->kernel, node);
    return grain > 0 && quotient_is_shared(analysis, a, grain);
}
