/* Working out formulas for the parameters of a launch. */
#include "core/ir/eval.h"
#include "core/kernel/lower/lower.h"

#include <inttypes.h>

/* The nodes of a condition that are looked at. One that has more is taken to go either way. */
enum { MAX_CONDITION_NODES = 200 };

/* False unless the parameters alone decide the node's value. */
static bool evaluate(const IrNode *node, const IrBits *params, int *budget, IrBits *bits) {
    if (node->op == IR_CONST) {
        *bits = node->bits;
        return true;
    }
    if (node->op == IR_PARAM && params) {
        *bits = params[node->index];
        return true;
    }
    if (ir_op_class(node->op) != IR_PURE || --*budget < 0)
        return false;
    bool is_logical = node->type == IR_BOOL && (node->op == IR_AND || node->op == IR_OR), all_are_known = true;
    IrBits operands[3] = {0};
    for (int i = 0; i < ir_operand_count(node); i++) {
        bool is_known = evaluate(node->args[i], params, budget, &operands[i]);
        /* One false operand decides a conjunction, and one true operand a disjunction. */
        if (is_logical && is_known && operands[i] == (node->op == IR_OR)) {
            *bits = operands[i];
            return true;
        }
        all_are_known &= is_known;
    }
    *bits = ir_eval_node(node, operands);
    return all_are_known;
}

/* Whether a thread may run the code. A test of captures, such as `if n < 40_000`, can rule that out. */
static bool may_hold(const Guard *guards, const IrBits *params) {
    for (const Guard *guard = guards; guard; guard = guard->outer) {
        int budget = MAX_CONDITION_NODES;
        IrBits bits = 0;
        if (evaluate(guard->condition, params, &budget, &bits) && bits != guard->holds)
            return false;
    }
    return true;
}

static void update_partial(Formula *formula, const IrBits *params) {
    formula->wrapped = formula->exact = 0;
    for (size_t i = 0; i < COUNT_OF(formula->operands); i++) {
        const Formula *operand = formula->operands[i];
        if (operand && operand->exact != operand->wrapped && may_hold(formula->guards[i], params)) {
            formula->wrapped = operand->wrapped;
            formula->exact = operand->exact;
            return;
        }
    }
}

static int64_t compute(IrOp op, IrType type, int64_t a, int64_t b) {
    return ir_bits_int(type, ir_eval_integer(op, type, ir_int_bits(type, a), ir_int_bits(type, b)));
}

void formula_update(Formula *formula, const IrBits *params) {
    const Formula *a = formula->operands[0], *b = formula->operands[1] ? formula->operands[1] : a;
    if (formula->param) {
        formula->wrapped = formula->exact = params ? ir_bits_int(IR_INT32, params[formula->param->index]) : 0;
    } else if (formula->is_partial) {
        update_partial(formula, params);
    } else if (a) {
        formula->wrapped = compute(formula->op, IR_INT32, a->wrapped, b->wrapped);
        formula->exact = compute(formula->op, IR_INT64, a->exact, b->exact);
        /* That lsr brings in its zeros at bit 31 is no overflow. */
        if (formula->op == IR_LSR && a->exact < 0 && a->exact == a->wrapped)
            formula->exact = formula->wrapped;
    }
}

bool widening_is_exact(const Widening *widening, const IrBits *params, Diag *diag) {
    const Formula *formula = widening->formula;
    if (formula->exact == formula->wrapped || !may_hold(widening->guards, params))
        return true;
    diag_error(diag, widening->span,
               "%s is %" PRId64 " on the host, but %s %" PRId64 " in a kernel, where an int has 32 bits",
               formula->is_partial ? "a part of this" : "this", formula->exact,
               formula->is_from_limit ? "is" : "wraps to", formula->wrapped);
    if (formula->is_from_limit)
        diag_hint(diag, "max_int and min_int differ between the two; name the number that you mean, as in "
                        "`Int32.to_int Int32.max_int`");
    else
        diag_hint(diag, "convert first, as in `float n *. float n`, or compute in int64; to keep the wrapped value, "
                        "write `Int32.of_int (...)`");
    return false;
}

bool lowered_widenings_are_exact(const Lowered *lowered, const IrBits *params, Diag *diag) {
    for (size_t i = 0; lowered->widenings.count > 0 && i < lowered->formulas.count; i++)
        formula_update(lowered->formulas.items[i], params);
    for (size_t i = 0; i < lowered->widenings.count; i++)
        if (!widening_is_exact(&lowered->widenings.items[i], params, diag))
            return false;
    return true;
}
