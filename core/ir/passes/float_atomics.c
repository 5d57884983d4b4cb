/* Atomics on floats that a target lacks, built from those on integers. A memory that needs one then holds the bits of
 * its floats, so its loads and stores cast.
 *
 * Floats are compared by their bits throughout: a NaN must end a loop too, and a driver may flush denormals. */
#include "core/ir/passes/pass.h"

typedef struct Search {
    const IrTarget *target;
    bool *holds_bits; /* by memory id; NULL if only `is_found` is wanted */
    bool is_found;
} Search;

static bool is_lacking(const IrTarget *target, const IrNode *node) {
    if (node->op != IR_ATOMIC || !ir_type_is_float(node->type))
        return false;
    if (node->atomic != IR_ATOMIC_ADD)
        return !target->has_other_float_atomics;
    return node->type == IR_FLOAT32 ? !target->has_float32_atomics : !target->has_float64_atomics;
}

static void find_lacking(void *context, IrNode *node) {
    Search *search = context;
    if (!is_lacking(search->target, node))
        return;
    search->is_found = true;
    if (search->holds_bits)
        search->holds_bits[node->memory->id] = true;
}

bool lacks_float_atomics(const IrKernel *kernel, const IrTarget *target) {
    Search search = {.target = target};
    if (kernel->has_atomics)
        ir_walk(&kernel->body, find_lacking, &search);
    return search.is_found;
}

static IrNode *is_number(IrBuilder *builder, IrType type, IrNode *bits) {
    IrNode *magnitude = ir_binary(builder, IR_AND, bits, ir_int(builder, bits->type, ir_type_greatest(bits->type)));
    IrNode *infinity = ir_cast(builder, IR_BITCAST, bits->type, ir_float(builder, type, __builtin_inf()));
    return ir_binary(builder, IR_LE, magnitude, infinity);
}

/* As ir_eval_float_rank. */
static IrNode *rank_of(IrBuilder *builder, IrNode *bits) {
    IrNode *sign = ir_binary(builder, IR_ASR, bits, ir_int32(builder, 8 * (int32_t)ir_type_size(bits->type) - 1));
    IrNode *flipped = ir_binary(builder, IR_AND, sign, ir_int(builder, bits->type, ir_type_greatest(bits->type)));
    return ir_binary(builder, IR_XOR, bits, flipped);
}

/* Whether the atomic has anything to store. Most minimums and maximums have not, and so never contend. */
static IrNode *changes(IrBuilder *builder, IrAtomic atomic, IrNode *old_bits, IrNode *operand) {
    if (atomic == IR_ATOMIC_ADD)
        return ir_bool(builder, true);
    IrNode *bits = ir_cast(builder, IR_BITCAST, old_bits->type, operand);
    IrNode *rank = rank_of(builder, bits), *old_rank = rank_of(builder, old_bits);
    IrNode *is_beyond =
        atomic == IR_ATOMIC_MIN ? ir_binary(builder, IR_LT, rank, old_rank) : ir_binary(builder, IR_LT, old_rank, rank);
    IrNode *old_is_nan = ir_unary(builder, IR_NOT, is_number(builder, operand->type, old_bits));
    IrNode *wins = ir_binary(builder, IR_OR, old_is_nan, is_beyond);
    return ir_binary(builder, IR_AND, is_number(builder, operand->type, bits), wins);
}

/* Gives the old value's bits. */
static IrNode *update_by_swapping(IrBuilder *builder, IrAtomic atomic, IrAddress address, IrNode *operand) {
    IrType bits = address.memory->type;
    IrNode *first = ir_load(builder, bits, address), *seen = ir_local(builder, "seen", first);
    IrNode *is_wanted = both_hold(builder, address.guard, changes(builder, atomic, first, operand));
    IrNode *retry = ir_local(builder, "retry", is_wanted);
    IrBlock *outer = ir_enter_while(builder, retry);
    IrNode *expected = ir_get(builder, seen), *updated = operand;
    if (atomic == IR_ATOMIC_ADD)
        updated = ir_binary(builder, IR_ADD, ir_cast(builder, IR_BITCAST, operand->type, expected), operand);
    address.guard = NULL;
    IrNode *found = ir_atomic(builder, IR_ATOMIC_CAS, address, expected, ir_cast(builder, IR_BITCAST, bits, updated));
    ir_set(builder, seen, found);
    IrNode *has_lost = ir_binary(builder, IR_NE, found, expected);
    ir_set(builder, retry, ir_binary(builder, IR_AND, has_lost, changes(builder, atomic, found, operand)));
    ir_leave(builder, outer);
    return ir_get(builder, seen);
}

static IrNode *access_bits(IrRewriter *rewriter, const IrNode *old) {
    if (!old->memory || old->op == IR_CLEAR)
        return rewrite_keep(rewriter, old);
    IrBuilder *builder = &rewriter->builder;
    IrAddress address = rewritten_address(rewriter, old);
    IrType type = address.memory->type;
    if (old->memory->type == type)
        return rewrite_keep(rewriter, old);
    IrNode *value = rewritten(rewriter, old->args[1]), *bits = NULL;
    if (old->op == IR_STORE)
        ir_store(builder, address, ir_cast(builder, IR_BITCAST, type, value));
    else if (old->op == IR_LOAD)
        bits = ir_load(builder, type, address);
    else if (old->atomic == IR_ATOMIC_EXCHANGE)
        bits = ir_atomic(builder, old->atomic, address, ir_cast(builder, IR_BITCAST, type, value), NULL);
    else
        bits = update_by_swapping(builder, old->atomic, address, value);
    return bits ? ir_cast(builder, IR_BITCAST, old->type, bits) : NULL;
}

IrKernel *pass_float_atomics(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    Search search = {.target = target, .holds_bits = ARENA_ARRAY(arena, bool, kernel->memories.count)};
    ir_walk(&kernel->body, find_lacking, &search);
    IrRewriter rewriter;
    rewrite_begin(&rewriter, arena, kernel, access_bits);
    for (size_t i = 0; i < kernel->memories.count; i++) {
        IrMemory *memory = rewriter.builder.kernel->memories.items[i];
        if (search.holds_bits[i])
            ir_set_element(memory, ir_scalar(ir_bits_type(memory->type)));
    }
    return rewrite_finish(&rewriter);
}
