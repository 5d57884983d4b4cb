/* Refusing an int32 constant that has wrapped, where it is converted to a float or an int64.
 *
 *     float (100_000 * 100_000)        1e10 on the host, and 1410065408.0 in 32 bits
 *
 * As nodes are built, those that depend only on literals, captures and sizes get a formula (formula.h), which is
 * followed through arithmetic, branches and refs. Its two values must agree where it is widened. A capture may differ
 * at each launch, so such formulas are kept for launches to check.
 *
 * Wrapping alone is no error, and hashes are meant to wrap. A hash is whatever has been through lxor, or is a product
 * with a large odd constant that is then cut to some of its bits or mixed with data. Int32 wraps on the host too. */
#include "core/ir/eval.h"
#include "core/kernel/lower/state.h"

/* The multipliers of the usual hashes and generators are odd and above this: 1664525, 16777619, 0x9E3779B1. */
enum { MIN_HASH_MULTIPLIER = 1 << 20 };
/* The innermost branches whose conditions are kept with a widening or an assignment. */
enum { MAX_GUARDS = 32 };

/* What is known of a node. For a local, `formula` covers whatever it may hold. */
typedef struct Note {
    Formula *formula;
    const IrBlock *home; /* of a local: the block that declares it */
    IrNode *last_value;  /* likewise: its latest assignment, and where that stands */
    Declared last_place;
} Note;

static Note *note_of(Lower *lower, const IrNode *node) {
    while (lower->notes.count <= node->id)
        LIST_PUSH(&lower->scratch, &lower->notes, NULL);
    if (!lower->notes.items[node->id])
        lower->notes.items[node->id] = ARENA_NEW(&lower->scratch, Note);
    return lower->notes.items[node->id];
}

static Formula *recorded_formula(const Lower *lower, const IrNode *node) {
    const Note *note = node && node->id < lower->notes.count ? lower->notes.items[node->id] : NULL;
    return note ? note->formula : NULL;
}

static IrNode *record(Lower *lower, IrNode *node, Formula *formula) {
    if (formula)
        note_of(lower, node)->formula = formula;
    return node;
}

static Formula *add_formula(Lower *lower, Formula wanted) {
    Formula *formula = arena_copy(&lower->lowered->arena, &wanted, sizeof wanted);
    for (size_t i = 0; i < COUNT_OF(formula->operands); i++) {
        const Formula *operand = formula->operands[i];
        if (!operand)
            continue;
        formula->is_changing |= operand->is_changing || formula->guards[i];
        formula->is_computed |= operand->is_computed;
        formula->is_from_limit |= operand->is_from_limit;
        formula->is_scrambled |= operand->is_scrambled;
        formula->is_meant_to_wrap |= operand->is_meant_to_wrap;
    }
    formula_update(formula, NULL);
    if (formula->is_changing)
        LIST_PUSH(&lower->lowered->arena, &lower->lowered->formulas, formula);
    return formula;
}

/* An argument of the launch counts as data, like an element. */
static bool is_capture_or_size(const Lower *lower, const IrNode *node) {
    if (node->op != IR_PARAM)
        return false;
    const Input *input = &lower->lowered->scalars.items[node->index];
    return input->capture || input->kind == INPUT_LENGTH || input->kind == INPUT_AXIS;
}

static bool is_constant(const Lower *lower, const IrNode *node) {
    const Formula *formula = recorded_formula(lower, node);
    return formula ? !formula->is_partial : node->op == IR_CONST || is_capture_or_size(lower, node);
}

/* Of a node that is constant. */
static Formula *formula_of(Lower *lower, const IrNode *node) {
    if (recorded_formula(lower, node))
        return recorded_formula(lower, node);
    if (node->op == IR_PARAM)
        return add_formula(lower, (Formula){.param = node, .is_changing = true});
    int64_t value = ir_bits_int(node->type, node->bits);
    return add_formula(lower, (Formula){.exact = value, .wrapped = value});
}

IrNode *overflow_note_constant(Lower *lower, IrNode *constant, int64_t exact) {
    int64_t wrapped = ir_bits_int(constant->type, constant->bits);
    if (exact == wrapped)
        return constant;
    return record(lower, constant, add_formula(lower, (Formula){.exact = exact, .wrapped = wrapped}));
}

IrNode *overflow_copy_constant(Lower *lower, const IrNode *constant) {
    return record(lower, ir_const(&lower->builder, constant->type, constant->bits), recorded_formula(lower, constant));
}

Row overflow_note_limit(Lower *lower, const Term *term, Row value) {
    int which = term->intrinsic->detail;
    if (term->intrinsic->action != ACTION_CONSTANT || (which != CONSTANT_MAX_INT && which != CONSTANT_MIN_INT))
        return value;
    IrNode *constant = value.items[0];
    /* In a kernel's own text, max_int can only mean the kernel's. */
    if (constant->type != IR_INT32 || !term->is_host_code || term->wraps_on_host)
        return value;
    Formula limit = {.exact = which == CONSTANT_MAX_INT ? INT64_MAX / 2 : INT64_MIN / 2,
                     .wrapped = ir_bits_int(constant->type, constant->bits),
                     .is_from_limit = true};
    record(lower, constant, add_formula(lower, limit));
    return value;
}

/* The formula, if it wraps unintentionally or may do so in another launch. Otherwise NULL. */
static Formula *if_suspect(Formula *formula) {
    if (!formula || formula->is_meant_to_wrap)
        return NULL;
    return formula->exact != formula->wrapped || (formula->is_changing && !formula->param) ? formula : NULL;
}

/* Likewise, where it meets other data. There a mere literal such as 0x9E3779B9 is taken for a pattern of bits, and a
 * scrambled number for a seed. */
static Formula *if_suspect_beside_data(Formula *formula) {
    if (!formula || formula->is_scrambled)
        return NULL;
    return formula->is_computed || formula->is_from_limit ? if_suspect(formula) : NULL;
}

/* `n * n + i` is wrong wherever `n * n` is. But an operation on bits may drop those that are wrong. */
static Formula *partial_operation(Lower *lower, IrOp op, const IrNode *a, const IrNode *b) {
    const Formula *left = if_suspect_beside_data(recorded_formula(lower, a));
    const Formula *right = if_suspect_beside_data(recorded_formula(lower, b));
    if (!left && !right)
        return NULL;
    bool is_arithmetic = op == IR_ADD || op == IR_SUB || op == IR_MUL || op == IR_DIV || op == IR_NEG || op == IR_ABS;
    bool is_bound =
        (op == IR_MIN || op == IR_MAX) && !(left && left->is_from_limit) && !(right && right->is_from_limit);
    if (!is_arithmetic && !is_bound)
        return NULL;
    return add_formula(lower, (Formula){.operands = {left, right}, .is_partial = true});
}

static bool is_hash_multiplier(const Formula *formula) {
    return !formula->is_computed && !formula->is_changing && formula->exact > MIN_HASH_MULTIPLIER && formula->exact & 1;
}

static Formula *constant_operation(Lower *lower, IrOp op, const IrNode *a, const IrNode *b) {
    const Formula *left = formula_of(lower, a), *right = b ? formula_of(lower, b) : NULL;
    bool takes_bits = op == IR_LSR || op == IR_ASR || op == IR_AND || op == IR_REM;
    bool scrambles =
        op == IR_MUL && right && left->exact != right->exact && (is_hash_multiplier(left) || is_hash_multiplier(right));
    return add_formula(lower, (Formula){.op = op,
                                        .operands = {left, right},
                                        .is_computed = true,
                                        .is_scrambled = scrambles,
                                        .is_meant_to_wrap = op == IR_XOR || (takes_bits && left->is_scrambled)});
}

IrNode *overflow_note_operation(Lower *lower, const Term *term, IrOp op, IrNode *result, IrNode *a, IrNode *b) {
    if (result->type != IR_INT32 || op == IR_POPCOUNT || op == IR_CLZ || term->wraps_on_host)
        return result;
    /* An identity such as x * 1 gives the operand itself, which other terms may use too. It is none on the host if the
     * 1 is what is left of `1 lsl 32`, so then the operation gets a node of its own. */
    if (result == a || result == b) {
        if (!if_suspect_beside_data(recorded_formula(lower, result == a ? b : a)))
            return result;
        result = ir_emit(&lower->builder, op, IR_INT32, a, b, NULL);
    }
    bool are_constant = is_constant(lower, a) && (!b || is_constant(lower, b));
    return record(lower, result, (are_constant ? constant_operation : partial_operation)(lower, op, a, b));
}

static const Guard *new_guard(Lower *lower, const IrNode *condition, bool holds, const Guard *outer) {
    return arena_copy(&lower->lowered->arena, &(Guard){condition, holds, outer}, sizeof(Guard));
}

static const Guard *guards_here(Lower *lower) {
    const Guard *guards = NULL;
    for (size_t i = lower->open.count - MIN(lower->open.count, MAX_GUARDS); i < lower->open.count; i++) {
        const OpenNode *open = &lower->open.items[i];
        if (open->node->op == IR_IF)
            guards = new_guard(lower, open->node->args[0], !open->is_in_else, guards);
    }
    for (size_t i = lower->premises.count - MIN(lower->premises.count, MAX_GUARDS); i < lower->premises.count; i++) {
        const Premise *premise = &lower->premises.items[i];
        if (lower_sees(lower, premise->place))
            guards = new_guard(lower, premise->condition, premise->holds, guards);
    }
    return guards;
}

/* The formula, if it stays suspect as one of several values, the others being constants or not. One from max_int does
 * not: that is the usual stand-in for "none yet", which is replaced or tested for before anything converts it. */
static Formula *if_suspect_in_choice(Formula *formula, bool others_are_constant) {
    if (!formula || formula->is_from_limit)
        return NULL;
    return others_are_constant ? if_suspect(formula) : if_suspect_beside_data(formula);
}

IrNode *overflow_note_choice(Lower *lower, IrNode *result, IrNode *condition, IrNode *then, IrNode *otherwise) {
    const Formula *first = if_suspect_in_choice(recorded_formula(lower, then), true);
    const Formula *second = if_suspect_in_choice(recorded_formula(lower, otherwise), true);
    if (then == otherwise || (!first && !second))
        return result;
    /* Where the two are equal in 32 bits, the result is one of them, which other terms may use too. */
    if (result->op == IR_CONST)
        result = ir_const(&lower->builder, result->type, result->bits);
    Formula choice = {.operands = {first, second},
                      .guards = {new_guard(lower, condition, true, NULL), new_guard(lower, condition, false, NULL)},
                      .is_partial = true};
    return record(lower, result, add_formula(lower, choice));
}

void overflow_note_assignment(Lower *lower, const IrNode *local, IrNode *value) {
    if (local->type != IR_INT32)
        return;
    Note *note = note_of(lower, local);
    note->home = note->home ? note->home : lower->builder.block;
    note->last_value = value;
    note->last_place = lower_here(lower);
    /* An assignment inside a branch or loop may not run, so what the local held before is still possible. */
    bool is_certain = note->home == lower->builder.block;
    const Formula *earlier = is_certain ? NULL : if_suspect_in_choice(note->formula, is_constant(lower, value));
    const Formula *assigned = if_suspect_in_choice(recorded_formula(lower, value), true);
    note->formula = NULL;
    if (assigned || earlier) {
        const Guard *guards = assigned && !is_certain ? guards_here(lower) : NULL;
        note->formula =
            add_formula(lower, (Formula){.operands = {assigned, earlier}, .guards = {guards}, .is_partial = true});
    }
}

IrNode *overflow_note_read(Lower *lower, IrNode *read) {
    if (read->type != IR_INT32)
        return read;
    const Note *note = note_of(lower, read->args[0]);
    /* In a loop that began after the latest assignment, there may be others further down, which are not built yet. */
    bool is_in_later_loop = lower->loops > note->last_place.loops;
    if (is_in_later_loop || !lower_sees(lower, note->last_place))
        return record(lower, read, if_suspect_in_choice(note->formula, !is_in_later_loop));
    const IrNode *value = note->last_value;
    return record(lower, read, is_constant(lower, value) ? formula_of(lower, value) : recorded_formula(lower, value));
}

IrNode *overflow_convert(Lower *lower, const Term *term, IrNode *operand) {
    IrType type = ktype_ir(term->type);
    IrNode *result = ir_cast(&lower->builder, IR_CONVERT, type, operand);
    if (type == IR_INT32 && operand->type == IR_INT64 && operand->op == IR_CONST && !term->wraps_on_host)
        return overflow_note_constant(lower, result, (int64_t)operand->bits);
    const Formula *formula = if_suspect(recorded_formula(lower, operand));
    if (!formula || !span_is_users(term->span))
        return result;
    if (type == IR_INT32 && term->wraps_on_host)
        return record(lower, result, add_formula(lower, (Formula){.is_meant_to_wrap = true}));
    /* Where the host wants an int32, as in `Int64.of_int32 0xFFFFFFFF`, a literal is one there too. */
    if (type == IR_INT32 || (term->wraps_on_host && !formula->is_computed))
        return result;
    Span span = term->parts.items[0]->span;
    Widening widening = {.formula = formula, .span = span_is_users(span) ? span : term->span};
    if (formula->is_changing) {
        widening.guards = guards_here(lower);
        LIST_PUSH(&lower->lowered->arena, &lower->lowered->widenings, widening);
    } else if (!lower->has_failed) {
        lower->has_failed = !widening_is_exact(&widening, NULL, lower->diag);
    }
    return result;
}
