/* Refusing an int32 constant that has wrapped, where it is converted to a float or an int64.
 *
 *     float (100_000 * 100_000)        1e10 on the host, and 1410065408.0 in 32 bits
 *
 * Integers that depend only on literals and captures are computed twice, in 32 bits and in 64, and the two must agree
 * where one is widened. A capture may differ at each launch, so the formulas are kept for launches to check.
 * Wrapping alone is no error. What goes through lxor is taken for a hash, which is meant to wrap, and so is all that
 * the module Int32 computes, which wraps on the host too. */
#include "core/ir/eval.h"
#include "core/kernel/lower/state.h"

#include <inttypes.h>

/* How far a condition is searched for anything that differs between threads. */
enum { MAX_CONDITION_DEPTH = 6 };

static int64_t compute(IrOp op, IrType type, int64_t a, int64_t b) {
    return ir_bits_int(type, ir_eval_integer(op, type, ir_int_bits(type, a), ir_int_bits(type, b)));
}

static void update(Formula *formula) {
    const Formula *a = formula->operands[0], *b = formula->operands[1] ? formula->operands[1] : a;
    if (formula->capture)
        formula->wrapped = formula->exact = as_integer(formula->capture->value);
    if (!a)
        return;
    if (formula->is_partial) {
        const Formula *culprit = a->exact != a->wrapped ? a : b;
        formula->wrapped = culprit->wrapped;
        formula->exact = culprit->exact;
        return;
    }
    formula->wrapped = compute(formula->op, IR_INT32, a->wrapped, b->wrapped);
    formula->exact = compute(formula->op, IR_INT64, a->exact, b->exact);
    /* That lsr brings in its zeros at bit 31 is no overflow. */
    if (formula->op == IR_LSR && a->exact < 0 && a->exact == a->wrapped)
        formula->exact = formula->wrapped;
}

static Formula *add_formula(Lower *lower, Formula wanted) {
    Formula *formula = arena_copy(&lower->lowered->arena, &wanted, sizeof wanted);
    update(formula);
    if (formula->is_changing)
        LIST_PUSH(&lower->lowered->arena, &lower->lowered->formulas, formula);
    return formula;
}

static Formula *recorded_formula(const Lower *lower, const IrNode *node) {
    return node->id < lower->formulas.count ? lower->formulas.items[node->id] : NULL;
}

static IrNode *record(Lower *lower, IrNode *node, Formula *formula) {
    while (lower->formulas.count <= node->id)
        LIST_PUSH(&lower->scratch, &lower->formulas, NULL);
    lower->formulas.items[node->id] = formula;
    return node;
}

/* The captured scalar that a node is, or NULL. */
static const Capture *capture_of(const Lower *lower, const IrNode *node) {
    const Input *input = node->op == IR_PARAM ? &lower->lowered->scalars.items[node->index] : NULL;
    return input && input->kind == INPUT_VALUE ? input->capture : NULL;
}

static bool has_formula(const Lower *lower, const IrNode *node) {
    const Formula *formula = recorded_formula(lower, node);
    return node->op == IR_CONST || (formula && !formula->is_partial) || capture_of(lower, node);
}

static Formula *formula_of(Lower *lower, const IrNode *node) {
    if (recorded_formula(lower, node))
        return recorded_formula(lower, node);
    if (node->op == IR_PARAM)
        return add_formula(lower, (Formula){.capture = capture_of(lower, node), .is_changing = true});
    int64_t value = ir_bits_int(node->type, node->bits);
    return add_formula(lower, (Formula){.exact = value, .wrapped = value});
}

IrNode *overflow_note_constant(Lower *lower, IrNode *constant, int64_t exact) {
    int64_t wrapped = ir_bits_int(constant->type, constant->bits);
    if (exact == wrapped)
        return constant;
    return record(lower, constant, add_formula(lower, (Formula){.exact = exact, .wrapped = wrapped}));
}

/* Of an operand that is computed from constants, or has such a part. Otherwise NULL. */
static const Formula *computed_formula(const Lower *lower, const IrNode *node) {
    const Formula *formula = node ? recorded_formula(lower, node) : NULL;
    return formula && formula->operands[0] && !formula->is_meant_to_wrap ? formula : NULL;
}

/* `n * n + i` is wrong wherever `n * n` is. But an operation on bits may drop those that are wrong. */
static Formula partial_formula(const Lower *lower, IrOp op, const IrNode *a, const IrNode *b) {
    const Formula *left = computed_formula(lower, a), *right = computed_formula(lower, b);
    if (op != IR_ADD && op != IR_SUB && op != IR_MUL && op != IR_DIV && op != IR_NEG)
        return (Formula){0};
    return (Formula){.operands = {left ? left : right, left ? right : NULL}, .is_partial = true};
}

IrNode *overflow_note_operation(Lower *lower, const Term *term, IrOp op, IrNode *result, IrNode *a, IrNode *b) {
    if (result->type != IR_INT32 || op == IR_POPCOUNT || op == IR_CLZ || term->wraps_on_host)
        return result;
    /* An identity such as x * 1 gives the operand itself, which other terms may use too. */
    if (result == a || result == b)
        return result;
    Formula formula = {.op = op, .is_meant_to_wrap = op == IR_XOR};
    if (has_formula(lower, a) && (!b || has_formula(lower, b))) {
        formula.operands[0] = formula_of(lower, a);
        formula.operands[1] = b ? formula_of(lower, b) : NULL;
    } else {
        formula = partial_formula(lower, op, a, b);
    }
    if (!formula.operands[0])
        return result;
    for (size_t i = 0; i < COUNT_OF(formula.operands) && formula.operands[i]; i++) {
        formula.is_meant_to_wrap |= formula.operands[i]->is_meant_to_wrap;
        formula.is_changing |= formula.operands[i]->is_changing;
    }
    return record(lower, result, add_formula(lower, formula));
}

static bool is_launch_constant(const Lower *lower, const IrNode *node, int depth) {
    if (has_formula(lower, node))
        return true;
    bool is_constant = depth < MAX_CONDITION_DEPTH && ir_op_class(node->op) == IR_PURE;
    for (int i = 0; is_constant && i < ir_operand_count(node); i++)
        is_constant = is_launch_constant(lower, node->args[i], depth + 1);
    return is_constant;
}

/* Whether a test of captures, such as `if n < 40_000`, may keep a launch from coming here. */
static bool is_guarded(const Lower *lower) {
    for (size_t i = 0; i < lower->open.count; i++)
        if (lower->open.items[i].node->op == IR_IF && is_launch_constant(lower, lower->open.items[i].node->args[0], 0))
            return true;
    return false;
}

static bool is_exact(const Widening *widening, Diag *diag) {
    const Formula *formula = widening->formula;
    if (formula->exact == formula->wrapped)
        return true;
    diag_error(diag, widening->span,
               "%s is %" PRId64 " on the host, but wraps to %" PRId64 " in a kernel, where an int has 32 bits",
               formula->is_partial ? "a part of this" : "this", formula->exact, formula->wrapped);
    diag_hint(diag, "convert first, as in `float n *. float n`, or compute in int64; to keep the wrapped value, "
                    "write `Int32.of_int (...)`");
    return false;
}

IrNode *overflow_convert(Lower *lower, const Term *term, IrNode *operand) {
    IrType type = ktype_ir(term->type);
    IrNode *result = ir_cast(&lower->builder, IR_CONVERT, type, operand);
    if (type == IR_INT32 && operand->type == IR_INT64 && operand->op == IR_CONST && !term->wraps_on_host)
        return overflow_note_constant(lower, result, (int64_t)operand->bits);
    const Formula *formula = recorded_formula(lower, operand);
    if (!formula || formula->is_meant_to_wrap || !span_is_users(term->span))
        return result;
    if (type == IR_INT32 && term->wraps_on_host)
        return record(lower, result, add_formula(lower, (Formula){.is_meant_to_wrap = true}));
    /* Where the host wants an int32, as in `Int64.of_int32 0xFFFFFFFF`, a literal is one there too. */
    if (type == IR_INT32 || (term->wraps_on_host && !formula->operands[0]))
        return result;
    Span span = term->parts.items[0]->span;
    Widening widening = {formula, span_is_users(span) ? span : term->span};
    if (formula->is_changing && !is_guarded(lower))
        LIST_PUSH(&lower->lowered->arena, &lower->lowered->widenings, widening);
    else if (!formula->is_changing && !lower->has_failed)
        lower->has_failed = !is_exact(&widening, lower->diag);
    return result;
}

bool lowered_widenings_are_exact(const Lowered *lowered, Diag *diag) {
    for (size_t i = 0; lowered->widenings.count > 0 && i < lowered->formulas.count; i++)
        update(lowered->formulas.items[i]);
    for (size_t i = 0; i < lowered->widenings.count; i++)
        if (!is_exact(&lowered->widenings.items[i], diag))
            return false;
    return true;
}
