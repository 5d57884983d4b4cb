/* Workarounds for drivers that miscompile correct code. Each answers one of the quirks in core/ir/quirks.def, and
 * leaves the kernel's meaning as it was.
 *
 * Most keep a driver's optimiser from recognising a pattern, with a zero that it cannot see to be one:
 *
 *     abs x            =>     max x (zero - x)
 *     v[i & 255]       =>     v[(i & 255) xor zero]
 *     x *. 0.0         =>     hidden x *. hidden 0.0, where hidden x = float_of_bits (bits_of_float x or zero)
 *
 * The last moves a loop's head into its body:
 *
 *     while (s = v[j]; s < n) { body }     =>     go = true; while (go) { s = v[j]; go = s < n; if (go) { body } } */
#include "core/ir/passes/pass.h"

#include "core/ir/analysis/proofs.h"
#include "core/ir/eval.h"

enum { WIDEST_VECTOR = 16 }; /* in lanes, of a driver that runs on the CPU */

typedef struct WorkAroundPass {
    IrRewriter rewriter;
    IrQuirks quirks;
    const Range *ranges; /* by id, NULL unless a negation might need hiding */
    bool is_needed;
} WorkAroundPass;

/* The sign of the grid's size, which only the host knows to be positive. */
static IrNode *opaque_zero(IrBuilder *builder, IrType type) {
    IrNode *zero = ir_binary(builder, IR_ASR, ir_input(builder, IR_GRID_SIZE, 0), ir_int32(builder, 31));
    zero->name = "zero";
    return ir_cast(builder, IR_CONVERT, type, zero);
}

/* The same int32, of which a compiler knows nothing. */
static IrNode *opaque_int32(IrBuilder *builder, IrNode *value) {
    return ir_binary(builder, IR_XOR, value, opaque_zero(builder, IR_INT32));
}

/* The same float, of which a compiler knows nothing. One may be hidden twice, so an exclusive or would cancel out. */
static IrNode *opaque_float(IrBuilder *builder, IrNode *value) {
    IrType integer = ir_type_size(value->type) == sizeof(int32_t) ? IR_INT32 : IR_INT64;
    IrNode *bits = ir_cast(builder, IR_BITCAST, integer, value);
    return ir_cast(builder, IR_BITCAST, value->type, ir_binary(builder, IR_OR, bits, opaque_zero(builder, integer)));
}

/* Negations. NVIDIA's compilers turn any spelling of an absolute value into their instruction, so it is not enough to
 * hide IR_ABS alone. One that never meets min_int, such as that of a difference of two bytes, is left as it is. */

static const IrNode *negated_operand(const IrNode *node) {
    if (!ir_type_is_integer(node->type))
        return NULL;
    if (node->op == IR_SUB && node->args[0]->op == IR_CONST && node->args[0]->bits == 0)
        return node->args[1];
    return node->op == IR_NEG || node->op == IR_ABS ? node->args[0] : NULL;
}

static bool must_hide_negation(const WorkAroundPass *pass, const IrNode *node) {
    const IrNode *operand = pass->ranges ? negated_operand(node) : NULL;
    return operand && range_has(pass->ranges[operand->id], ir_type_least(node->type));
}

static void find_negation(void *found, IrNode *node) {
    *(bool *)found |= negated_operand(node) != NULL;
}

static bool has_negation(const IrKernel *kernel) {
    bool found = false;
    ir_walk(&kernel->body, find_negation, &found);
    return found;
}

static IrNode *hide_negation(IrRewriter *rewriter, const IrNode *old) {
    IrBuilder *builder = &rewriter->builder;
    IrNode *operand = rewritten(rewriter, negated_operand(old));
    IrNode *negation = ir_binary(builder, IR_SUB, opaque_zero(builder, old->type), operand);
    return old->op == IR_ABS ? ir_binary(builder, IR_MAX, operand, negation) : negation;
}

/* Differences. Either comparison may have reached one through a variable, so any that could be such is hidden. */

static bool must_hide_difference(const WorkAroundPass *pass, const IrNode *node) {
    return pass->quirks.fails_on_three_way_comparisons && node->op == IR_SUB && node->type == IR_INT32 &&
           node->args[0]->op != IR_CONST && node->args[1]->op != IR_CONST;
}

static IrNode *hide_difference(IrRewriter *rewriter, const IrNode *old) {
    IrBuilder *builder = &rewriter->builder;
    IrNode *a = opaque_int32(builder, rewritten(rewriter, old->args[0]));
    return ir_binary(builder, IR_SUB, a, opaque_int32(builder, rewritten(rewriter, old->args[1])));
}

/* Widenings. A driver finds constants that we do not, so all are hidden, whatever they are compared with. */

static bool must_hide_widening(const WorkAroundPass *pass, const IrNode *node) {
    return pass->quirks.narrows_int64_comparisons && node->op == IR_CONVERT && node->type == IR_INT64 &&
           node->args[0]->type == IR_INT32;
}

static IrNode *hide_widening(IrRewriter *rewriter, const IrNode *old) {
    IrNode *wide = rewrite_keep(rewriter, old);
    return ir_binary(&rewriter->builder, IR_XOR, wide, opaque_zero(&rewriter->builder, IR_INT64));
}

/* Indices. */

/* Whether the index is made of ids, scalars and counters by arithmetic that does not wrap. Such an index is left for
 * PoCL to vectorise. The depth bounds the search, since nodes are shared. */
static bool is_plain_index(const IrNode *index, int depth) {
    if (index->op == IR_CONST || index->op == IR_FOR || ir_op_class(index->op) == IR_INPUT)
        return true;
    if (index->op != IR_ADD && index->op != IR_SUB && index->op != IR_MUL)
        return false;
    return index->is_safe && depth > 0 && is_plain_index(index->args[0], depth - 1) &&
           is_plain_index(index->args[1], depth - 1);
}

static bool must_hide_index(const WorkAroundPass *pass, const IrNode *node) {
    enum { MAX_INDEX_DEPTH = 8 };
    if (!node->memory || !node->args[0] || node->args[0]->op == IR_CONST)
        return false;
    if (pass->quirks.splits_indices && node->memory->space == IR_VECTOR)
        return true;
    return pass->quirks.vectorises_wrapped_indices && !is_plain_index(node->args[0], MAX_INDEX_DEPTH);
}

static IrNode *hide_index(IrRewriter *rewriter, const IrNode *old) {
    IrNode *index = opaque_int32(&rewriter->builder, rewritten(rewriter, old->args[0]));
    IrNode *access = rewrite_keep(rewriter, old);
    access->args[0] = index;
    return access;
}

/* Floats. */

static bool is_float_arithmetic(const IrNode *node) {
    bool is_arithmetic =
        node->op == IR_ADD || node->op == IR_SUB || node->op == IR_MUL || node->op == IR_DIV || node->op == IR_FMA;
    return is_arithmetic && ir_type_is_float(node->type);
}

/* A driver finds constants that we do not, by unrolling loops and forwarding stores. It cannot know a scalar, nor the
 * result of arithmetic whose own operands have been hidden. */
static bool may_be_known_zero(const IrNode *operand) {
    if (operand->op == IR_CONST)
        return ir_bits_float(operand->type, operand->bits) == 0;
    return operand->op != IR_PARAM && !is_float_arithmetic(operand);
}

static bool must_hide_operands(const WorkAroundPass *pass, const IrNode *node) {
    return pass->quirks.folds_float_identities && is_float_arithmetic(node);
}

static IrNode *hide_operands(IrRewriter *rewriter, const IrNode *old) {
    IrBuilder *builder = &rewriter->builder;
    IrNode *operands[3] = {NULL, NULL, NULL};
    for (int i = 0; i < ir_operand_count(old); i++) {
        operands[i] = rewritten(rewriter, old->args[i]);
        if (may_be_known_zero(old->args[i]))
            operands[i] = opaque_float(builder, operands[i]);
    }
    return ir_emit(builder, old->op, old->type, operands[0], operands[1], operands[2]);
}

static bool must_hide_conversion(const WorkAroundPass *pass, const IrNode *node) {
    return pass->quirks.cancels_conversions && node->op == IR_CONVERT && ir_type_is_float(node->type);
}

static IrNode *hide_conversion(IrRewriter *rewriter, const IrNode *old) {
    return opaque_float(&rewriter->builder, rewrite_keep(rewriter, old));
}

static bool must_hide_comparison(const WorkAroundPass *pass, const IrNode *node) {
    bool is_ordering = node->op == IR_LT || node->op == IR_LE;
    return pass->quirks.folds_float_comparisons && is_ordering && ir_type_is_float(node->args[0]->type);
}

static IrNode *hide_comparison(IrRewriter *rewriter, const IrNode *old) {
    IrBuilder *builder = &rewriter->builder;
    IrNode *a = rewritten(rewriter, old->args[0]), *b = rewritten(rewriter, old->args[1]);
    if (a->op == IR_CONST)
        return ir_binary(builder, old->op, a, opaque_float(builder, b));
    return ir_binary(builder, old->op, opaque_float(builder, a), b);
}

static bool must_mask_sign(const WorkAroundPass *pass, const IrNode *node) {
    return pass->quirks.flushes_denormals_in_abs && node->op == IR_ABS && node->type == IR_FLOAT32;
}

static IrNode *mask_sign(IrRewriter *rewriter, const IrNode *old) {
    IrBuilder *builder = &rewriter->builder;
    IrNode *bits = ir_cast(builder, IR_BITCAST, IR_INT32, rewritten(rewriter, old->args[0]));
    IrNode *mask = opaque_int32(builder, ir_int32(builder, INT32_MAX));
    return ir_cast(builder, IR_BITCAST, IR_FLOAT32, ir_binary(builder, IR_AND, bits, mask));
}

/* Loops. */

static void find_access(void *found, IrNode *node) {
    *(bool *)found |= node->memory != NULL;
}

/* The head need not assign what it loads to a variable: the driver also reuses it for a load after the loop. */
static bool must_move_head(const WorkAroundPass *pass, const IrNode *node) {
    if (node->op != IR_WHILE)
        return false;
    bool has_access = false;
    if (pass->quirks.forgets_loads_at_loop_exit)
        ir_walk(&node->other, find_access, &has_access);
    return has_access || pass->quirks.loops_in_padding_lanes;
}

/* False in the lanes that pad a row of the block to whole vectors, which the driver numbers as if the row went on. */
static IrNode *is_real_thread(IrBuilder *builder) {
    IrNode *x = opaque_int32(builder, ir_input(builder, IR_THREAD_ID, 0));
    return ir_binary(builder, IR_LT, x, ir_int32(builder, builder->kernel->block[0]));
}

static IrNode *move_head(IrRewriter *rewriter, const IrNode *old) {
    IrBuilder *builder = &rewriter->builder;
    bool has_padding = ((WorkAroundPass *)rewriter)->quirks.loops_in_padding_lanes;
    IrNode *goes_on = ir_local(builder, "goes_on", has_padding ? is_real_thread(builder) : ir_bool(builder, true));
    IrBlock *outer = ir_enter_while(builder, goes_on);
    rewrite_block(rewriter, &old->other);
    IrNode *condition = rewritten(rewriter, old->args[0]);
    ir_set(builder, goes_on, condition);
    ir_enter_if(builder, condition);
    rewrite_block(rewriter, &old->body);
    ir_leave(builder, outer);
    return NULL;
}

/* The first that applies is the one used, and is enough. */
static const struct {
    bool (*applies)(const WorkAroundPass *pass, const IrNode *node);
    IrRule *rewrite;
} workarounds[] = {
    {must_hide_negation, hide_negation},
    {must_hide_difference, hide_difference},
    {must_hide_widening, hide_widening},
    {must_hide_index, hide_index},
    {must_hide_operands, hide_operands},
    {must_hide_conversion, hide_conversion},
    {must_hide_comparison, hide_comparison},
    {must_mask_sign, mask_sign},
    {must_move_head, move_head},
};

static IrRule *rule_for(const WorkAroundPass *pass, const IrNode *node) {
    for (size_t i = 0; i < COUNT_OF(workarounds); i++)
        if (workarounds[i].applies(pass, node))
            return workarounds[i].rewrite;
    return rewrite_keep;
}

static IrNode *work_around_node(IrRewriter *rewriter, const IrNode *old) {
    return rule_for((WorkAroundPass *)rewriter, old)(rewriter, old);
}

static void find_need(void *context, IrNode *node) {
    WorkAroundPass *pass = context;
    pass->is_needed |= rule_for(pass, node) != rewrite_keep;
}

IrKernel *pass_work_around(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    WorkAroundPass pass = {.quirks = target->quirks};
    pass.quirks.fails_on_three_way_comparisons &= kernel->has_int64;
    pass.quirks.loops_in_padding_lanes &= kernel->block[0] % WIDEST_VECTOR != 0;
    if (pass.quirks.assumes_positive_abs && has_negation(kernel))
        pass.ranges = ir_find_ranges(arena, kernel);
    ir_walk(&kernel->body, find_need, &pass);
    if (!pass.is_needed)
        return kernel;
    rewrite_begin(&pass.rewriter, arena, kernel, work_around_node);
    return rewrite_finish(&pass.rewriter);
}
