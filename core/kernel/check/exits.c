/* Checking the forms that give no value: break, continue, return, raise, failwith and invalid_arg. Each has whatever
 * type its place calls for. */
#include "core/kernel/check/state.h"

#include <string.h>

/* The one argument of the call, or NULL. */
static const Expr *only_argument(const Expr *call) {
    return call->apply.args.count == 1 ? call->apply.args.items[0].value : NULL;
}

static bool is_literal(const Expr *expr, LiteralKind kind) {
    return expr && expr->kind == EXPR_LITERAL && expr->literal.kind == kind;
}

static void refuse_arguments(KCheck *check, const Intrinsic *row, const Expr *call) {
    if (!kcheck_fail(check, call->span, "%s is written `%s ()`, and carries no value", row->name, row->name))
        return;
    if (call->apply.args.count == 0)
        return;
    if (is_literal(call->apply.args.items[0].value, LITERAL_UNIT))
        diag_hint(check->diag, "a `;` may be missing after `%s ()`", row->name);
    else if (row->detail == EXIT_RETURN)
        diag_hint(check->diag, "a function's result is its last expression; to give one early, write "
                               "`let exception Done of int in try ... raise (Done x) ... with Done x -> x`");
    else
        diag_hint(check->diag, "keep the value in a ref first, as in `found := k; %s ()`", row->name);
}

static void refuse_outside_loop(KCheck *check, const Intrinsic *row, Span span) {
    const EnclosingLoop *loop = check->loop;
    if (!loop) {
        if (kcheck_fail(check, span, "%s is outside any loop", row->name))
            diag_hint(check->diag, "`return ()` ends the thread, and `try ... raise Exit ... with Exit -> ()` skips "
                                   "the rest of the `try`");
    } else if (kcheck_fail(check, span, "%s cannot cross a function: it acts on a loop written around it", row->name)) {
        if (span_is_users(loop->span))
            diag_label(check->diag, loop->span, "this loop is outside the function");
        diag_hint(check->diag, "write `raise Exit` here, and put `try ... with Exit -> ()` around %s",
                  row->detail == EXIT_BREAK ? "the loop" : "the loop's body");
    }
}

static void aim_at_loop(KCheck *check, const Intrinsic *row, Span span) {
    EnclosingLoop *loop = check->loop;
    if (!loop || loop->instance != check->instance) {
        refuse_outside_loop(check, row, span);
    } else if (row->detail == EXIT_BREAK) {
        loop->has_break = true;
    } else if (loop->is_in_body) {
        loop->has_continue = true;
    } else if (kcheck_fail(check, span, "continue cannot stand in the condition of its loop")) {
        diag_hint(check->diag, "move it to the loop's body");
    }
}

Term *kcheck_exit(KCheck *check, const Intrinsic *row, const Expr *call) {
    if (!is_literal(only_argument(call), LITERAL_UNIT))
        refuse_arguments(check, row, call);
    if (row->detail == EXIT_RETURN)
        check->checked->has_return = true;
    else
        aim_at_loop(check, row, call->span);
    Term *term = term_new(check, TERM_EXIT, kcheck_open(check, KSET_ANY), call->span);
    term->index = row->detail;
    return term;
}

Term *kcheck_raise(KCheck *check, const char *name, Term *exception, Span span) {
    const char *role = arena_printf(check->arena, "the argument of %s", name);
    kcheck_expect(check, exception, kcheck_exception_type(check), role);
    return term_of(check, TERM_RAISE, kcheck_open(check, KSET_ANY), span, exception, NULL, NULL);
}

Term *kcheck_failure(KCheck *check, const Intrinsic *row, const Expr *call) {
    const Expr *message = only_argument(call);
    if (!is_literal(message, LITERAL_STRING)) {
        if (kcheck_fail(check, call->span, "in a kernel, %s takes one literal string", row->name)) {
            check->is_host_only = true;
            diag_hint(check->diag, "to report a number, declare `exception Bad of int`, and write `raise (Bad n)`");
        }
        return term_unknown(check, call->span);
    }
    Term *never = term_simple(check, LITERAL_BOOL, false, call->span);
    Term *term = term_of(check, TERM_ASSERT, kcheck_open(check, KSET_ANY), call->span, never, NULL, NULL);
    term->text =
        arena_printf(check->arena, "%s: %s", strcmp(row->name, "failwith") == 0 ? "Failure" : "Invalid_argument",
                     message->literal.text);
    return term;
}
