/* The check of a let rec, after Reynaud, Scherer and Yallop, "A practical mode system for recursive definitions"
 * (2021), as in OCaml.
 *
 * A walk passes down how the value of each part is used, and leaves in each binder the strongest use of it. The body
 * of a `let` is walked before its definitions, whose values are used as their names were. */
#include "core/types/recursion.h"

#include <string.h>

static bool is_call_of(const Expr *expr, const char *name) {
    if (expr->kind != EXPR_APPLY || expr->apply.args.count != 1)
        return false;
    const Expr *function = essence(expr->apply.function);
    const char *called = function->kind == EXPR_VAR ? function->var.binder->library_name : NULL;
    return called && strcmp(called, name) == 0;
}

/* Both only store their argument. */
static Outcome outcome_of_call(const Expr *expr) {
    if (is_call_of(expr, "ref"))
        return OUTCOME_REF;
    return is_call_of(expr, "Lazy.from_fun") ? OUTCOME_LAZY : OUTCOME_UNKNOWN;
}

static const Expr *last_part(const Expr *expr) {
    expr = essence(expr);
    if (expr->kind == EXPR_LET_ITEM)
        return last_part(expr->let_item.body);
    if (expr->kind == EXPR_SEQUENCE)
        return last_part(expr->parts.items[expr->parts.count - 1]);
    if (expr->kind != EXPR_LET)
        return expr;
    const Expr *last = last_part(expr->let.body);
    for (size_t i = 0; last->kind == EXPR_VAR && i < expr->let.definitions.bindings.count; i++) {
        const Binding *binding = &expr->let.definitions.bindings.items[i];
        const Pattern *name = pattern_untyped(binding->pattern);
        if (name->kind == PATTERN_VAR && name->binder == last->var.binder)
            return last_part(binding->value);
    }
    return last;
}

Outcome recursion_outcome(const Expr *value, const Expr **last) {
    *last = last_part(value);
    switch ((*last)->kind) {
    case EXPR_FUN: return OUTCOME_FUNCTION;
    case EXPR_TUPLE:
    case EXPR_LIST:
    case EXPR_ARRAY:
    case EXPR_RECORD: return OUTCOME_DATA;
    case EXPR_CONSTRUCT: return (*last)->construct.argument ? OUTCOME_DATA : OUTCOME_CONSTANT;
    case EXPR_LITERAL:
    case EXPR_SET_FIELD:
    case EXPR_FOR:
    case EXPR_WHILE: return OUTCOME_CONSTANT;
    case EXPR_APPLY: return outcome_of_call(*last);
    default: return OUTCOME_UNKNOWN;
    }
}

/* The use of a part, when the whole is used as `outer` and uses the part as `inner`. */
static UseMode compose(UseMode outer, UseMode inner) {
    if (outer == USE_NONE || inner == USE_NONE)
        return USE_NONE;
    if (outer == USE_READ || outer == USE_DELAYED)
        return outer;
    return inner == USE_RETURNED ? outer : inner;
}

static void forget_uses(const Pattern *pattern) {
    if (pattern->binder)
        pattern->binder->use = USE_NONE;
    for (size_t i = 0; i < pattern->parts.count; i++)
        forget_uses(pattern->parts.items[i]);
}

/* Of the value that is matched, once the pattern's scope has been walked. */
static UseMode use_by_pattern(const Pattern *pattern, UseMode use) {
    switch (pattern->kind) {
    case PATTERN_ANY: return compose(use, USE_STORED);
    case PATTERN_VAR: return MAX(compose(use, USE_STORED), pattern->binder->use);
    case PATTERN_TYPED: return use_by_pattern(pattern->parts.items[0], use);
    case PATTERN_ALIAS: {
        UseMode inner = use_by_pattern(pattern->parts.items[0], use);
        return MAX(inner, pattern->binder->use);
    }
    default: return compose(use, USE_READ);
    }
}

static void walk(const Expr *expr, UseMode use);

static void walk_child(void *use, Expr *child) {
    walk(child, *(const UseMode *)use);
}

static void walk_children(const Expr *expr, UseMode use) {
    expr_each_child((Expr *)expr, walk_child, &use);
}

/* In an inner let rec, any value may hold any other, so all are used as the most used is. */
static void walk_definitions(const Let *let, UseMode use) {
    UseMode least = USE_NONE;
    for (size_t i = 0; let->kind == LET_REC && i < let->bindings.count; i++) {
        UseMode own = use_by_pattern(let->bindings.items[i].pattern, use);
        least = MAX(least, own);
    }
    for (size_t i = 0; i < let->bindings.count; i++) {
        UseMode own = use_by_pattern(let->bindings.items[i].pattern, use);
        walk(let->bindings.items[i].value, MAX(least, own));
    }
}

static void walk_item(const Item *item, UseMode use) {
    walk(item->expr, compose(use, USE_STORED));
    walk_definitions(&item->definitions, use);
    for (size_t i = item->items.count; i-- > 0;)
        walk_item(item->items.items[i], use);
}

static void walk_cases(const Expr *expr, UseMode use) {
    UseMode subject = expr->kind == EXPR_TRY ? use : USE_NONE;
    for (size_t i = 0; i < expr->match.cases.count; i++) {
        const Case *arm = &expr->match.cases.items[i];
        forget_uses(arm->pattern);
        walk(arm->guard, compose(use, USE_READ));
        walk(arm->body, use);
        UseMode own = expr->kind == EXPR_TRY ? USE_NONE : use_by_pattern(arm->pattern, use);
        subject = MAX(subject, own);
    }
    walk(expr->match.subject, subject);
}

static void walk(const Expr *expr, UseMode use) {
    if (!expr)
        return;
    expr = essence(expr);
    UseMode stored = compose(use, USE_STORED), read = compose(use, USE_READ);
    switch (expr->kind) {
    case EXPR_VAR:
        if (expr->var.binder)
            expr->var.binder->use = MAX(expr->var.binder->use, use);
        break;
    case EXPR_FUN: walk_children(expr, compose(use, USE_DELAYED)); break;
    case EXPR_CONSTRUCT:
    case EXPR_TUPLE:
    case EXPR_LIST:
    case EXPR_ARRAY: walk_children(expr, stored); break;
    case EXPR_RECORD:
        walk(expr->record.base, read);
        for (size_t i = 0; i < expr->record.values.count; i++)
            walk(expr->record.values.items[i], stored);
        break;
    case EXPR_SEQUENCE:
        for (size_t i = 0; i < expr->parts.count; i++)
            walk(expr->parts.items[i], i + 1 < expr->parts.count ? stored : use);
        break;
    case EXPR_IF:
        walk(expr->branch.condition, read);
        walk(expr->branch.then, use);
        walk(expr->branch.otherwise, use);
        break;
    case EXPR_LET:
        for (size_t i = 0; i < expr->let.definitions.bindings.count; i++)
            forget_uses(expr->let.definitions.bindings.items[i].pattern);
        walk(expr->let.body, use);
        walk_definitions(&expr->let.definitions, use);
        break;
    case EXPR_LET_ITEM:
        walk(expr->let_item.body, use);
        walk_item(expr->let_item.item, use);
        break;
    case EXPR_MATCH:
    case EXPR_TRY: walk_cases(expr, use); break;
    case EXPR_WHILE:
        walk(expr->loop.condition, read);
        walk(expr->loop.body, stored);
        break;
    case EXPR_FOR:
        walk(expr->count.first, read);
        walk(expr->count.last, read);
        walk(expr->count.body, stored);
        break;
    default: walk_children(expr, outcome_of_call(expr) == OUTCOME_UNKNOWN ? read : stored); break;
    }
}

bool recursion_check(const Let *let, Diag *diag) {
    const Binding *first = let->bindings.items, *end = first + let->bindings.count;
    for (const Binding *binding = first; binding < end; binding++) {
        if (essence(binding->value)->kind == EXPR_FUN)
            continue;
        for (const Binding *other = first; other < end; other++)
            forget_uses(other->pattern);
        walk(binding->value, USE_RETURNED);
        const Expr *last = NULL;
        UseMode allowed = recursion_outcome(binding->value, &last) == OUTCOME_UNKNOWN ? USE_NONE : USE_STORED;
        for (const Binding *other = first; other < end; other++) {
            const Binder *binder = pattern_untyped(other->pattern)->binder;
            if (binder->use <= allowed)
                continue;
            diag_error(diag, binding->value->span, "this expression needs %s before let rec has finished making it",
                       binder->name);
            diag_hint(diag, "a let rec may use its own names inside a function, a lazy value or a constructor");
            return false;
        }
    }
    return true;
}
