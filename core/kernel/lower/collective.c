/* Lowering reductions and scans over a warp or a block.
 *
 * At step k a reduction joins each run of 2^k threads that starts at a multiple of 2^(k+1) with the next, so the first
 * thread ends with a balanced tree of them all. A scan is Hillis and Steele's: each thread joins the run that ends 2^k
 * places back with its own. Either way, the function only sees the folds of neighbouring runs, in their order.
 *
 * A warp exchanges its values by shuffles. A block of whole warps does that in each, and once more for their totals.
 * Any other block exchanges them through shared memory. The tree is built here, so no device can have another. */
#include "core/kernel/lower/state.h"

/* The shared memory that one round of an exchange may take for each type. A larger value moves in several rounds. */
enum { EXCHANGE_BYTES = 8192 };
/* Up to this many warps, every thread folds their totals for itself. That takes less than a barrier and three dependent
 * shuffles would, but a copy of the function for each total. */
enum { MAX_TOTALS_FOLDED_BY_ALL = 8 };

typedef struct Fold {
    Lower *lower;
    const Term *term;
    bool is_scan;
} Fold;

/* The threads that fold their values together: those whose place is below `count`. */
typedef struct Group {
    IrNode *place;
    int32_t count;
    bool is_warp;
} Group;

static void barrier(const Fold *fold) {
    lower_meeting(fold->lower, IR_BARRIER, IR_VOID, NULL, NULL);
}

static IrMemory *new_shared(const Fold *fold, IrType type, int32_t length) {
    IrMemory memory = {.name = fold->term->intrinsic->name,
                       .space = IR_SHARED,
                       .element = ir_scalar(ir_packed_type(type)),
                       .length = length};
    return ir_add_memory(&fold->lower->builder, memory);
}

static void store_leaf(Lower *lower, IrMemory *memory, IrNode *index, IrNode *leaf) {
    ir_store(&lower->builder, (IrAddress){.memory = memory, .index = index}, ir_pack(&lower->builder, leaf));
}

static IrNode *load_leaf(Lower *lower, IrMemory *memory, IrNode *index, IrType type) {
    IrNode *packed = ir_load(&lower->builder, ir_packed_type(type), (IrAddress){.memory = memory, .index = index});
    return ir_unpack(&lower->builder, packed, type);
}

/* Every exchange ends in a barrier, so all of a kernel's can use the same arrays. Those in `taken` are in use. */
static IrMemory *exchange_array(const Fold *fold, IrType type, IrMemory *const *taken, size_t taken_count) {
    Lower *lower = fold->lower;
    size_t skipped = 0;
    for (size_t i = 0; i < taken_count; i++)
        skipped += taken[i]->type == ir_packed_type(type);
    for (size_t i = 0; i < lower->exchanges.count; i++)
        if (lower->exchanges.items[i]->type == ir_packed_type(type) && skipped-- == 0)
            return lower->exchanges.items[i];
    IrMemory *memory = new_shared(fold, type, ir_block_threads(lower->lowered->ir));
    LIST_PUSH(&lower->scratch, &lower->exchanges, memory);
    return memory;
}

static Row exchange_in_block(const Fold *fold, Group group, Row value, IrNode *source) {
    Lower *lower = fold->lower;
    size_t round_size = MAX(EXCHANGE_BYTES / sizeof(IrBits) / group.count, (size_t)1);
    IrMemory **arrays = ARENA_ARRAY(&lower->scratch, IrMemory *, value.count);
    Row moved = row_new(lower, value.count);
    size_t first = 0;
    do {
        size_t end = MIN(first + round_size, value.count);
        for (size_t i = first; i < end; i++) {
            arrays[i] = exchange_array(fold, value.items[i]->type, arrays + first, i - first);
            store_leaf(lower, arrays[i], group.place, value.items[i]);
        }
        barrier(fold);
        for (size_t i = first; i < end; i++)
            moved.items[i] = load_leaf(lower, arrays[i], source, value.items[i]->type);
        barrier(fold);
        first = end;
    } while (first < value.count);
    return moved;
}

/* The value of the thread at that place in the group. */
static Row exchange(const Fold *fold, Group group, Row value, IrNode *source) {
    return group.is_warp ? lower_shuffle_from(fold->lower, value, source)
                         : exchange_in_block(fold, group, value, source);
}

static Row combine(const Fold *fold, Row left, Row right) {
    Lower *lower = fold->lower;
    const Row *outer = lower->operands;
    lower->operands = (Row[]){left, right};
    Row result = lower_term(lower, fold->term->parts.items[1]);
    lower->operands = outer;
    return result;
}

static void find_effect(void *found, IrNode *node) {
    *(bool *)found |= ir_op_class(node->op) > IR_INPUT && node->op != IR_GET;
}

/* Without a partner, a thread keeps its value. Where the result of such a thread `is_unused`, a function that only
 * computes may as well run in all of them. */
static Row combine_if(const Fold *fold, IrNode *has_partner, Row left, Row right, Row own, bool is_unused) {
    Lower *lower = fold->lower;
    IrNode *always = lower_bool(lower, true);
    Branch branch = branch_begin(lower, has_partner, fold->term->type, fold->term->span);
    branch_else(lower, &branch, combine(fold, left, right));
    bool has_effects = false;
    ir_walk(&branch.node->body, find_effect, &has_effects);
    if (is_unused && !has_effects)
        branch.node->args[0] = always;
    return branch_end(lower, &branch, own);
}

/* Any lane of a warp can be read, but a block has only its own threads. */
static Row partners_value(const Fold *fold, Group group, Row own, IrNode *partner, IrNode *has_partner) {
    if (!group.is_warp)
        partner = ir_ternary(&fold->lower->builder, IR_SELECT, has_partner, partner, group.place);
    return exchange(fold, group, own, partner);
}

static Row reduce_step(const Fold *fold, Group group, Row own, IrNode *distance) {
    Lower *lower = fold->lower;
    IrBuilder *builder = &lower->builder;
    IrNode *partner = ir_binary(builder, IR_XOR, group.place, distance);
    IrNode *low_bits = ir_binary(builder, IR_SUB, ir_binary(builder, IR_ADD, distance, distance), lower_int(lower, 1));
    IrNode *starts_run =
        ir_binary(builder, IR_EQ, ir_binary(builder, IR_AND, group.place, low_bits), lower_int(lower, 0));
    IrNode *has_partner =
        ir_binary(builder, IR_AND, starts_run, ir_binary(builder, IR_LT, partner, lower_int(lower, group.count)));
    Row other = partners_value(fold, group, own, partner, has_partner);
    bool is_power_of_two = (group.count & (group.count - 1)) == 0;
    return combine_if(fold, has_partner, own, other, own, is_power_of_two);
}

static Row scan_step(const Fold *fold, Group group, Row own, IrNode *distance) {
    Lower *lower = fold->lower;
    IrBuilder *builder = &lower->builder;
    IrNode *partner = ir_binary(builder, IR_SUB, group.place, distance);
    IrNode *has_partner = ir_binary(builder, IR_LE, distance, group.place);
    if (group.is_warp)
        partner = ir_binary(builder, IR_AND, partner, lower_int(lower, IR_WARP_SIZE - 1));
    if (group.is_warp && group.count < IR_WARP_SIZE)
        has_partner = ir_binary(builder, IR_AND, has_partner,
                                ir_binary(builder, IR_LT, group.place, lower_int(lower, group.count)));
    return combine_if(fold, has_partner, partners_value(fold, group, own, partner, has_partner), own, own, false);
}

/* The logarithm of a count above 1, rounded up. */
static int32_t step_count(int32_t count) {
    return 32 - __builtin_clz((uint32_t)count - 1);
}

/* The steps are a loop, so that the optimiser decides whether the function is small enough to copy. */
static Row fold_group(const Fold *fold, Group group, Row value) {
    Lower *lower = fold->lower;
    IrBuilder *builder = &lower->builder;
    if (group.count == 1)
        return value;
    int32_t steps = step_count(group.count);
    Row partial = row_declare(lower, NULL, value);
    IrNode *loop = loop_begin(lower, IR_FOR, lower_int(lower, 0), lower_int(lower, steps - 1), fold->term->span);
    loop->step = 1;
    IrBlock *outer = ir_enter(builder, &loop->body);
    IrNode *distance = ir_binary(builder, IR_SHL, lower_int(lower, 1), loop);
    row_set(lower, partial, (fold->is_scan ? scan_step : reduce_step)(fold, group, row_get(lower, partial), distance));
    loop_end(lower, loop, outer);
    return row_get(lower, partial);
}

/* A reduction's result is the first thread's. Taking it from there also shows that the group agrees on it. */
static Row fold_and_share(const Fold *fold, Group group, Row value) {
    Row folded = fold_group(fold, group, value);
    return fold->is_scan ? folded : exchange(fold, group, folded, lower_int(fold->lower, 0));
}

/* A shared array of values. */
typedef struct Slots {
    IrMemory **memories;
    Row like;
} Slots;

static Slots new_slots(const Fold *fold, Row like, int32_t length) {
    Slots slots = {ARENA_ARRAY(&fold->lower->scratch, IrMemory *, like.count), like};
    for (size_t i = 0; i < like.count; i++)
        slots.memories[i] = new_shared(fold, like.items[i]->type, length);
    return slots;
}

static void store_if(Lower *lower, IrNode *condition, Slots slots, IrNode *index, Row value) {
    IrBlock *outer = ir_enter_if(&lower->builder, condition);
    for (size_t i = 0; i < value.count; i++)
        store_leaf(lower, slots.memories[i], index, value.items[i]);
    ir_leave(&lower->builder, outer);
}

static Row load(Lower *lower, Slots slots, IrNode *index) {
    Row value = row_new(lower, slots.like.count);
    for (size_t i = 0; i < value.count; i++)
        value.items[i] = load_leaf(lower, slots.memories[i], index, slots.like.items[i]->type);
    return value;
}

/* The same tree as the steps of a reduction make. */
static Row fold_slots(const Fold *fold, Slots slots, int32_t first, int32_t count) {
    if (count == 1)
        return load(fold->lower, slots, lower_int(fold->lower, first));
    int32_t half = 1 << (step_count(count) - 1);
    Row left = fold_slots(fold, slots, first, half);
    return combine(fold, left, fold_slots(fold, slots, first + half, count - half));
}

/* Gives what the first warp makes of the totals: their scan, or in the first slot their reduction. That has an array of
 * its own, so that a loop can come round and write the totals again while some thread still reads it. */
static Slots fold_in_first_warp(const Fold *fold, Slots totals, int32_t warps) {
    Lower *lower = fold->lower;
    IrBuilder *builder = &lower->builder;
    int32_t result_count = fold->is_scan ? warps : 1;
    Slots results = new_slots(fold, totals.like, result_count);
    IrNode *is_first_warp = ir_binary(builder, IR_LT, ir_thread_rank(builder), lower_int(lower, IR_WARP_SIZE));
    Branch branch = branch_begin(lower, is_first_warp, fold->term->type, fold->term->span);
    IrNode *lane = lower_lane(lower);
    Row total = load(lower, totals, ir_binary(builder, IR_MIN, lane, lower_int(lower, warps - 1)));
    Row folded = fold_group(fold, (Group){lane, warps, true}, total);
    store_if(lower, ir_binary(builder, IR_LT, lane, lower_int(lower, result_count)), results, lane, folded);
    branch_attach(lower, &branch);
    barrier(fold);
    return results;
}

static Row reduce_totals(const Fold *fold, Slots totals, int32_t warps) {
    Lower *lower = fold->lower;
    if (warps > MAX_TOTALS_FOLDED_BY_ALL) {
        Slots results = fold_in_first_warp(fold, totals, warps);
        return load(lower, results, lower_int(lower, 0));
    }
    Row result = fold_slots(fold, totals, 0, warps);
    /* The next iteration writes the totals again. */
    if (lower->loops > 0)
        barrier(fold);
    return result;
}

static Row fold_warps(const Fold *fold, Row value, int32_t warps) {
    Lower *lower = fold->lower;
    IrBuilder *builder = &lower->builder;
    IrNode *lane = lower_lane(lower), *zero = lower_int(lower, 0);
    IrNode *warp = ir_binary(builder, IR_LSR, ir_thread_rank(builder), lower_int(lower, step_count(IR_WARP_SIZE)));
    Slots totals = new_slots(fold, value, warps);
    Row own = fold_group(fold, (Group){lane, IR_WARP_SIZE, true}, value);
    IrNode *has_total = ir_binary(builder, IR_EQ, lane, lower_int(lower, fold->is_scan ? IR_WARP_SIZE - 1 : 0));
    store_if(lower, has_total, totals, warp, own);
    barrier(fold);
    if (!fold->is_scan)
        return reduce_totals(fold, totals, warps);
    Slots prefixes = fold_in_first_warp(fold, totals, warps);
    IrNode *previous = ir_binary(builder, IR_MAX, ir_binary(builder, IR_SUB, warp, lower_int(lower, 1)), zero);
    Row before = load(lower, prefixes, previous);
    return combine_if(fold, ir_binary(builder, IR_LT, zero, warp), before, own, own, false);
}

Row lower_collective(Lower *lower, const Term *term) {
    int kind = term->intrinsic->detail;
    Fold fold = {lower, term, kind & COLLECTIVE_SCAN};
    Row value = lower_term(lower, term->parts.items[0]), result;
    int32_t threads = ir_block_threads(lower->lowered->ir);
    const Intrinsic *outer = lower->collective;
    lower->collective = term->intrinsic;
    if (!(kind & COLLECTIVE_BLOCK))
        result = fold_and_share(&fold, (Group){lower_lane(lower), IR_WARP_SIZE, true}, value);
    else if (threads % IR_WARP_SIZE == 0)
        result = fold_warps(&fold, value, threads / IR_WARP_SIZE);
    else
        result = fold_and_share(&fold, (Group){ir_thread_rank(&lower->builder), threads, false}, value);
    lower->collective = outer;
    return result;
}
