/* Checking `match` and `try`. Both become a TERM_MATCH, whose cases are for values or for exceptions:
 *
 *     try e with cases        is        match e with x -> x | exception cases */
#include "core/kernel/check/state.h"

typedef struct Match {
    Term *subject;
    KCaseList cases;
    KType *type; /* of the cases so far */
} Match;

static void add_case(KCheck *check, Match *match, KCase checked) {
    match->type =
        match->type ? kcheck_join(check, match->type, match->cases.items[0].body, checked.body) : checked.body->type;
    LIST_PUSH(check->arena, &match->cases, checked);
}

static void check_case(KCheck *check, Match *match, const Case *written, Pattern *pattern, bool is_handler) {
    const KScope *outer = check->scope;
    Term raised = {.kind = TERM_UNKNOWN, .span = pattern->span};
    if (is_handler)
        raised.type = kcheck_exception_type(check);
    KCase checked = {.is_handler = is_handler};
    checked.pattern = kcheck_pattern(check, pattern, is_handler ? &raised : match->subject);
    if (is_handler)
        lint_handler(check, pattern);
    checked.guard = written->guard ? kcheck_condition(check, written->guard) : NULL;
    checked.body = kcheck_expr_as(check, written->body, match->type ? ktype_resolve(match->type)->decl : check->wanted);
    check->scope = outer;
    add_case(check, match, checked);
}

static Term *finish_match(KCheck *check, const Match *match, Span span) {
    Term *term = term_of(check, TERM_MATCH, match->type, span, match->subject, NULL, NULL);
    term->cases = match->cases;
    return term;
}

/* The alternatives of a case's pattern that match exceptions, or those that match values. NULL if it has none. */
static Pattern *alternatives(KCheck *check, Pattern *pattern, bool are_exceptions) {
    if (pattern->kind == PATTERN_EXCEPTION)
        return are_exceptions ? pattern->parts.items[0] : NULL;
    if (pattern->kind != PATTERN_OR)
        return are_exceptions ? NULL : pattern;
    Pattern *sides[] = {alternatives(check, pattern->parts.items[0], are_exceptions),
                        alternatives(check, pattern->parts.items[1], are_exceptions)};
    if (!sides[0] || !sides[1])
        return sides[0] ? sides[0] : sides[1];
    Pattern *either = arena_copy(check->arena, pattern, sizeof *pattern);
    either->parts.items = arena_copy(check->arena, sides, sizeof sides);
    return either;
}

Term *kcheck_match(KCheck *check, const Expr *expr) {
    Term *subject = kcheck_expr(check, expr->match.subject);
    subject->is_from_left = subject->kind == TERM_TUPLE && expr_untyped(expr->match.subject)->kind == EXPR_TUPLE;
    Match match = {.subject = subject};
    const CaseList *cases = &expr->match.cases;
    for (const Case *written = cases->items; written < cases->items + cases->count; written++) {
        Pattern *of_values = alternatives(check, written->pattern, false);
        Pattern *of_exceptions = alternatives(check, written->pattern, true);
        if (of_values)
            check_case(check, &match, written, of_values, false);
        if (of_exceptions)
            check_case(check, &match, written, of_exceptions, true);
    }
    const char *missed = kcheck_missed_value(check, cases->items, cases->count, expr->span);
    if (missed && kcheck_fail(check, subject->span, "this match is not exhaustive: no case matches %s", missed))
        diag_hint(check->diag, "a kernel cannot raise Match_failure, so add that case, or end with `| _ -> ...`");
    return finish_match(check, &match, expr->span);
}

Term *kcheck_try(KCheck *check, const Expr *expr) {
    Match match = {.subject = kcheck_expr_as(check, expr->match.subject, check->wanted)};
    KVariable *result = kvariable_new(check, NULL, match.subject->type, match.subject->span);
    add_case(
        check, &match,
        (KCase){.pattern = kpattern_of_variable(check, result), .body = term_variable(check, result, result->span)});
    const CaseList *cases = &expr->match.cases;
    for (const Case *written = cases->items; written < cases->items + cases->count; written++)
        check_case(check, &match, written, written->pattern, true);
    return finish_match(check, &match, expr->span);
}
