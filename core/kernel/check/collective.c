/* Checking reductions and scans. The function is inlined once, on two operands that the lowering supplies at each
 * step of the tree:
 *
 *     block_reduce f x        is        let x' = x in let f' = f in collective (x', f' left right) */
#include "core/kernel/check/state.h"

static Argument operand(KCheck *check, size_t side, const Term *value) {
    Term *term = term_new(check, TERM_OPERAND, value->type, value->span);
    term->index = side;
    return (Argument){.term = term};
}

Term *kcheck_collective(KCheck *check, const Intrinsic *row, TermList args, Span span) {
    Term *function = args.items[0], *value = args.items[1];
    if (!ktype_narrow(&check->types, function->type, KSET(KTYPE_FUNCTION)) &&
        kcheck_fail(check, function->span, "%s takes a function first, but this is %s", row->name,
                    kcheck_a(check, function->type)))
        diag_hint(check->diag, "write `%s (+) x` for a sum, or `%s max x` for a maximum", row->name, row->name);
    bool is_data = ktype_narrow(&check->types, value->type, KSET_DATA) &&
                   !ktype_holds(value->type, KSET(KTYPE_MEMORY) | KSET(KTYPE_FUNCTION));
    if (!is_data && kcheck_fail(check, value->span, "%s combines one value from each thread, but this is %s", row->name,
                                kcheck_a(check, value->type)))
        diag_hint(check->diag, "give it the thread's own element, as in `%s (+) v.(global_idx_x)`", row->name);

    KVariable *own = kvariable_new(check, NULL, value->type, value->span);
    KVariable *callee = kvariable_new(check, NULL, function->type, function->span);
    Arguments operands = {0};
    for (size_t side = 0; side < 2; side++)
        LIST_PUSH(check->arena, &operands, operand(check, side, value));
    Term *combined = kcheck_apply(check, term_variable(check, callee, function->span), operands, function->span);
    kcheck_expect(check, combined, value->type, arena_printf(check->arena, "the result of %s's function", row->name));

    Term *term =
        term_of(check, TERM_COLLECTIVE, value->type, span, term_variable(check, own, value->span), combined, NULL);
    term->intrinsic = row;
    return term_let_variable(check, own, value, term_let_variable(check, callee, function, term));
}
