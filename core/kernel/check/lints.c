/* Code that has a type, but does not do what its writer meant: habits from C, work that nothing uses, and calls that
 * lack an argument.
 *
 * A whole statement that can do nothing is an error. The rest are warnings, since such a kernel may still give the
 * right answer. */
#include "core/kernel/check/state.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_LINTS = 4 };

static const char UNUSED_COMPARISON[] = "this compares two values, and does nothing with the answer";
static const char ASSIGNMENT_HINT[] = "store an element with `v.(i) <- e`, and set a mutable local with `x := e`";
static const char UNCALLED[] = "this function is never called, since it lacks an argument";

/* Gives the warning, to which the caller may add; or NULL if it is not shown. A helper is checked again at each of its
 * calls, but a place is warned of once. */
static Diag *warn(KCheck *check, Span span, const char *message) {
    if (check->has_failed || check->lints.count == MAX_LINTS || !span_is_users(span))
        return NULL;
    for (size_t i = 0; i < check->lints.count; i++)
        if (span_contains(check->lints.items[i].span, span) || span_contains(span, check->lints.items[i].span))
            return NULL;
    LIST_PUSH(check->arena, &check->lints, (Diag){0});
    Diag *warning = &check->lints.items[check->lints.count - 1];
    diag_lint(warning, span, "%s", message);
    return warning;
}

void lints_finish(KCheck *check, bool are_shown) {
    Sink *sink = vm_sink(check->vm);
    for (size_t i = 0; i < check->lints.count; i++) {
        if (are_shown)
            sink->warn(sink, &check->lints.items[i]);
        diag_clear(&check->lints.items[i]);
    }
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

static bool is_atomic(const Term *term) {
    return term->kind == TERM_INTRINSIC &&
           (term->intrinsic->action == ACTION_ATOMIC || term->intrinsic->action == ACTION_ATOMIC_STEP);
}

/* Whether the term is known to do nothing but give a value. */
static bool only_computes(const Term *term) {
    bool is_pure;
    switch (term->kind) {
    case TERM_CONSTANT:
    case TERM_CAPTURE:
    case TERM_FUNCTION:
    case TERM_VARIABLE:
    case TERM_TUPLE:
    case TERM_ARRAY_LITERAL:
    case TERM_CONSTRUCT:
    case TERM_PART:
    case TERM_ELEMENT:
    case TERM_READ:
    case TERM_LET:
    case TERM_IF: is_pure = true; break;
    case TERM_INTRINSIC: is_pure = !is_atomic(term) && !ktype_is(term->type, KSET(KTYPE_UNIT)); break;
    case TERM_CALL: is_pure = term->instance->body && only_computes(term->instance->body); break;
    default: return false;
    }
    for (size_t i = 0; is_pure && i < term->parts.count; i++)
        is_pure = only_computes(term->parts.items[i]);
    return is_pure;
}

/* Where a statement ends in work whose only point is its result; or NULL. An atomic, or a helper that does something,
 * may well be called for that alone. */
static const Term *wasted_result(const Term *term) {
    switch (term->kind) {
    case TERM_LET:
    case TERM_SEQUENCE: return wasted_result(term->parts.items[term->parts.count - 1]);
    case TERM_IF: return wasted_result(term->parts.items[1]) && wasted_result(term->parts.items[2]) ? term : NULL;
    case TERM_MATCH:
        for (size_t i = 0; i < term->cases.count; i++)
            if (!wasted_result(term->cases.items[i].body))
                return NULL;
        return only_computes(term->parts.items[0]) ? term : NULL;
    default: return only_computes(term) ? term : NULL;
    }
}

/* The host has already warned of a result that its own code throws away. */
static void lint_result(KCheck *check, const Term *statement) {
    bool may_be_unit = ktype_resolve(statement->type)->allowed & KSET(KTYPE_UNIT);
    const Term *result = may_be_unit || statement->is_host_code ? NULL : wasted_result(statement);
    Diag *warning = result ? warn(check, result->span, "this result is thrown away, so nothing changes") : NULL;
    if (warning)
        diag_hint(warning, "keep it, as in `x := !x + 1` or `v.(i) <- e`; or drop it on purpose with `ignore (...)`");
}

void lint_statement(KCheck *check, const Term *term) {
    if (is_equality(term) && kcheck_fail(check, term->span, UNUSED_COMPARISON))
        diag_hint(check->diag, ASSIGNMENT_HINT);
    if (ktype_as(term->type, KTYPE_FUNCTION) && kcheck_fail(check, term->span, UNCALLED))
        kcheck_explain_function(term->type, check->diag);
    const Term *comparison = final_comparison(term);
    Diag *warning = comparison ? warn(check, comparison->span, UNUSED_COMPARISON) : NULL;
    if (warning)
        diag_hint(warning, ASSIGNMENT_HINT);
    if (!comparison && !check->has_failed)
        lint_result(check, term);
}

/* A call that lacks an argument is a let of those that it has. A function that is only named may be dropped. */
void lint_ignored(KCheck *check, const Term *term) {
    if (term->kind != TERM_LET || !ktype_as(term->type, KTYPE_FUNCTION))
        return;
    Diag *warning = warn(check, term->span, UNCALLED);
    if (warning)
        kcheck_explain_function(term->type, warning);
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
    if (!ktype_is(operand->type, KSET(KTYPE_BOOL)) || !is_plain_value(operand))
        return;
    Diag *warning = warn(check, span, "`!` reads a mutable local, and does not negate a bool: here it does nothing");
    if (warning)
        diag_hint(warning, "negate a bool with `not (...)`");
}

static bool binds_a_used_name(const Pattern *pattern) {
    if (pattern->binder && pattern->binder->is_used)
        return true;
    for (size_t i = 0; i < pattern->parts.count; i++)
        if (binds_a_used_name(pattern->parts.items[i]))
            return true;
    return false;
}

/* The first name in the pattern that does not start with an underscore, or NULL. */
static const Pattern *first_plain_name(const Pattern *pattern) {
    const Pattern *found = pattern->binder && pattern->name[0] != '_' ? pattern : NULL;
    for (size_t i = 0; !found && i < pattern->parts.count; i++)
        found = first_plain_name(pattern->parts.items[i]);
    return found;
}

static const KVariable *hidden_variable(const KCheck *check, const char *name) {
    for (const KScope *scope = check->scope; scope; scope = scope->outer)
        if (scope->variable && strcmp(scope->binder->name, name) == 0)
            return scope->variable;
    return NULL;
}

static void warn_of_unused(KCheck *check, const Pattern *unused) {
    const char *name = unused->name;
    Diag *warning = warn(check, unused->span, arena_printf(check->arena, "%s is never used", name));
    if (!warning)
        return;
    const KVariable *hidden = hidden_variable(check, name);
    if (!hidden) {
        diag_hint(warning, "remove it, or name it _%s if that is intended", name);
        return;
    }
    diag_label(warning, hidden->span, "this %s keeps its value", name);
    diag_hint(warning,
              "`let` makes a new name, and does not assign: define `let %s = ref ...` once, then write `%s := ...`",
              name, name);
}

/* As in OCaml, a tuple may be taken apart for only some of its items. The name of a superstep is only a caption. */
void lint_let(KCheck *check, const Let *let) {
    for (size_t i = 0; let->kind != LET_SUPERSTEP && i < let->bindings.count; i++) {
        const Pattern *pattern = let->bindings.items[i].pattern, *name = first_plain_name(pattern);
        if (name && !binds_a_used_name(pattern))
            warn_of_unused(check, name);
    }
}

void lint_handler(KCheck *check, const Pattern *pattern) {
    for (size_t i = 0; pattern->kind != PATTERN_CONSTRUCT && i < pattern->parts.count; i++)
        lint_handler(check, pattern->parts.items[i]);
    if (pattern->kind != PATTERN_CONSTRUCT || check->has_failed || !kcheck_is_fault(check, pattern->constructor))
        return;
    Diag *warning = warn(check, pattern->span, "in a kernel this is a fault, which passes every handler");
    if (warning)
        diag_hint(warning, "test for the case first; or raise an exception such as Exit, and catch that");
}

static bool is_integer_literal(const Expr *expr) {
    return expr->kind == EXPR_LITERAL && expr->literal.kind <= LITERAL_INT64;
}

void lint_for(KCheck *check, const Expr *loop) {
    if (!is_integer_literal(loop->count.first) || !is_integer_literal(loop->count.last))
        return;
    int64_t first = loop->count.first->literal.integer, last = loop->count.last->literal.integer;
    bool downwards = loop->count.downwards;
    if (downwards ? first >= last : first <= last)
        return;
    Diag *warning = warn(check, span_join(loop->count.first->span, loop->count.last->span),
                         downwards ? "this loop never runs, since `downto` only counts down"
                                   : "this loop never runs, since `to` only counts up");
    if (warning)
        diag_hint(warning, "write `%" PRId64 " %s %" PRId64 "`", first, downwards ? "to" : "downto", last);
}
