/* Code that has a type, but does not do what its writer meant: habits from C, and calls that lack an argument.
 *
 * A whole statement that can do nothing is an error. The rest are warnings, since such a kernel may still give the
 * right answer. */
#include "core/kernel/check/state.h"

static const char UNUSED_COMPARISON[] = "this compares two values, and does nothing with the answer";
static const char ASSIGNMENT_HINT[] = "store an element with `v.(i) <- e`, and set a mutable local with `x := e`";
static const char UNCALLED[] = "this function is never called, since it lacks an argument";

/* True if this was the first warning, to which the caller may then add. */
static bool warn(KCheck *check, Span span, const char *message) {
    if (check->has_failed || check->warning.message || !span_is_users(span))
        return false;
    diag_warning(&check->warning, span, "%s", message);
    return true;
}

static bool is_equality(const Term *term) {
    return term->kind == TERM_INTRINSIC && term->intrinsic->action == ACTION_RELATION &&
           term->intrinsic->detail == RELATION_EQ;
}

/* A comparison that reads like an assignment, as in `x = x + 1`, where the term ends; or NULL. */
static const Term *final_comparison(const Term *term) {
    if (term->kind == TERM_LET || term->kind == TERM_SEQUENCE)
        return final_comparison(term->parts.items[term->parts.count - 1]);
    if (term->kind == TERM_IF)
        return is_equality(term->parts.items[2]) ? final_comparison(term->parts.items[1]) : NULL;
    const Term *left = is_equality(term) ? term->parts.items[0] : NULL;
    bool is_place = left && (left->kind == TERM_ELEMENT || left->kind == TERM_PART || left->kind == TERM_READ ||
                             (left->kind == TERM_VARIABLE && left->variable->is_mutable));
    return is_place ? term : NULL;
}

void lint_statement(KCheck *check, const Term *term) {
    if (is_equality(term) && kcheck_fail(check, term->span, UNUSED_COMPARISON))
        diag_hint(check->diag, ASSIGNMENT_HINT);
    if (ktype_as(term->type, KTYPE_FUNCTION) && kcheck_fail(check, term->span, UNCALLED))
        kcheck_explain_function(term->type, check->diag);
    const Term *comparison = final_comparison(term);
    if (comparison && warn(check, comparison->span, UNUSED_COMPARISON))
        diag_hint(&check->warning, ASSIGNMENT_HINT);
}

/* A call that lacks an argument is a let of those that it has. A function that is only named may be dropped. */
void lint_ignored(KCheck *check, const Term *term) {
    if (term->kind == TERM_LET && ktype_as(term->type, KTYPE_FUNCTION) && warn(check, term->span, UNCALLED))
        kcheck_explain_function(term->type, &check->warning);
}

/* Whether on some path the value cannot stand for a ref. */
static bool is_plain_value(const Term *term) {
    switch (term->kind) {
    case TERM_CONSTANT:
    case TERM_INTRINSIC:
    case TERM_ELEMENT:
    case TERM_CAPTURE: return true;
    case TERM_PART: return is_plain_value(term->parts.items[0]);
    case TERM_CALL: return term->instance->body && is_plain_value(term->instance->body);
    case TERM_LET:
    case TERM_SEQUENCE: return is_plain_value(term->parts.items[term->parts.count - 1]);
    case TERM_IF: return is_plain_value(term->parts.items[1]) || is_plain_value(term->parts.items[2]);
    case TERM_MATCH: return is_plain_value(term->cases.items[0].body);
    default: return false;
    }
}

void lint_read(KCheck *check, const Term *operand, Span span) {
    if (ktype_is(operand->type, KSET(KTYPE_BOOL)) && is_plain_value(operand) &&
        warn(check, span, "`!` reads a mutable local, and does not negate a bool: here it does nothing"))
        diag_hint(&check->warning, "negate a bool with `not (...)`");
}
