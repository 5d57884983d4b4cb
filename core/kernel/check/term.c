/* Making terms, patterns, variables and scopes. */
#include "core/kernel/check/state.h"

KType *kcheck_scalar(KCheck *check, KTag tag) {
    return ktype_scalar(&check->types, tag);
}

KType *kcheck_open(KCheck *check, KSet allowed) {
    return ktype_open(&check->types, allowed, NO_SPAN);
}

void term_limit_type(KCheck *check, Term *term) {
    if (ktype_is_small(term->type))
        return;
    kcheck_fail(check, term->span, "the type of this is too large: it has more than %d parts", KTYPE_MAX_NODES);
    term->type = kcheck_open(check, KSET_ANY);
}

Term *term_new(KCheck *check, TermKind kind, KType *type, Span span) {
    if (++check->size > KERNEL_MAX_SIZE && kcheck_fail(check, span, KERNEL_TOO_LARGE, KERNEL_MAX_SIZE))
        diag_hint(check->diag, "each call is replaced by a copy of its helper; a loop makes one copy do for many");
    kcheck_poll(check);
    Term *term = ARENA_NEW(check->arena, Term);
    const Expr *syntax = closure_syntax(check->closure->value);
    bool is_host_code = syntax->kind == EXPR_FUN && !syntax->fun.is_kernel_only;
    *term = (Term){.kind = kind, .is_host_code = is_host_code, .type = type, .span = span};
    term_limit_type(check, term);
    LIST_PUSH(check->arena, &check->terms, term);
    return term;
}

Term *term_of(KCheck *check, TermKind kind, KType *type, Span span, Term *first, Term *second, Term *third) {
    Term *term = term_new(check, kind, type, span), *parts[] = {first, second, third};
    for (size_t i = 0; i < COUNT_OF(parts) && parts[i]; i++)
        LIST_PUSH(check->arena, &term->parts, parts[i]);
    return term;
}

Term *term_unknown(KCheck *check, Span span) {
    return term_new(check, TERM_UNKNOWN, kcheck_open(check, KSET_ANY), span);
}

bool literal_needs_int64(const Literal *literal) {
    return literal->kind == LITERAL_INT && !literal_fits_int32(literal);
}

KType *kcheck_literal_type(KCheck *check, const Literal *literal, Span span) {
    static const KSet allowed[] = {
        [LITERAL_INT] = KSET_INTEGER,      [LITERAL_INT32] = KSET(KTYPE_INT32),     [LITERAL_INT64] = KSET(KTYPE_INT64),
        [LITERAL_FLOAT] = KSET_FLOAT,      [LITERAL_FLOAT64] = KSET(KTYPE_FLOAT64), [LITERAL_BOOL] = KSET(KTYPE_BOOL),
        [LITERAL_UNIT] = KSET(KTYPE_UNIT), [LITERAL_CHAR] = KSET(KTYPE_CHAR),
    };
    if (allowed[literal->kind]) {
        KType *type = ktype_open(&check->types, allowed[literal->kind], span);
        type->prefers_wide = literal_needs_int64(literal);
        return type;
    }
    kcheck_refuse(check, span, "a string");
    return kcheck_open(check, KSET_ANY);
}

Term *term_constant(KCheck *check, const Literal *literal, Span span) {
    Term *term = term_new(check, TERM_CONSTANT, kcheck_literal_type(check, literal, span), span);
    term->literal = literal;
    return term;
}

Term *term_simple(KCheck *check, LiteralKind kind, int64_t integer, Span span) {
    Literal literal = {.kind = kind, .integer = integer};
    return term_constant(check, arena_copy(check->arena, &literal, sizeof literal), span);
}

Term *term_variable(KCheck *check, KVariable *variable, Span span) {
    Term *term = term_new(check, TERM_VARIABLE, variable->type, span);
    term->variable = variable;
    return term;
}

Term *term_ref(KCheck *check, Term *value, Span span) {
    check->has_refs = true;
    return term_of(check, TERM_REF, value->type, span, value, NULL, NULL);
}

Term *term_read(KCheck *check, Term *ref, Span span) {
    check->has_refs = true;
    return term_of(check, TERM_READ, ref->type, span, ref, NULL, NULL);
}

Term *term_tuple(KCheck *check, TermList parts, Span span) {
    KTypeList types = {0};
    for (size_t i = 0; i < parts.count; i++)
        LIST_PUSH(check->arena, &types, parts.items[i]->type);
    Term *term = term_new(check, TERM_TUPLE, ktype_compound(&check->types, KTYPE_TUPLE, types), span);
    term->parts = parts;
    return term;
}

Term *term_part(KCheck *check, Term *whole, size_t index, Span span) {
    if (check->has_failed)
        return term_unknown(check, span);
    Term *term = term_of(check, TERM_PART, ktype_resolve(whole->type)->parts.items[index], span, whole, NULL, NULL);
    term->index = index;
    return term;
}

Term *term_construct(KCheck *check, KType *variant, size_t index, Term *payload, Span span) {
    if (check->has_failed)
        return term_unknown(check, span);
    variant = ktype_resolve(variant);
    payload = payload ? payload : term_simple(check, LITERAL_UNIT, 0, span);
    const char *role = arena_printf(check->arena, "the argument of %s", variant->decl->constructors.items[index]->name);
    kcheck_expect(check, payload, variant->parts.items[index], role);
    Term *term = term_of(check, TERM_CONSTRUCT, variant, span, payload, NULL, NULL);
    term->index = index;
    return term;
}

Term *term_let(KCheck *check, KPattern *pattern, Term *value, Term *body) {
    Term *term = term_of(check, TERM_LET, body->type, body->span, value, body, NULL);
    term->pattern = pattern;
    return term;
}

Term *term_let_variable(KCheck *check, KVariable *variable, Term *value, Term *body) {
    return term_let(check, kpattern_of_variable(check, variable), value, body);
}

KVariable *kvariable_new(KCheck *check, const char *name, KType *type, Span span) {
    KVariable *variable = ARENA_NEW(check->arena, KVariable);
    *variable = (KVariable){.name = name, .type = type, .span = span};
    return variable;
}

KPattern *kpattern_new(KCheck *check, KPatternKind kind, KType *type, Span span) {
    KPattern *pattern = ARENA_NEW(check->arena, KPattern);
    *pattern = (KPattern){.kind = kind, .type = type, .span = span};
    check->size++;
    return pattern;
}

KPattern *kpattern_of_variable(KCheck *check, KVariable *variable) {
    KPattern *pattern = kpattern_new(check, KPATTERN_BIND, variable->type, variable->span);
    pattern->variable = variable;
    pattern->binds = true;
    LIST_PUSH(check->arena, &pattern->parts, kpattern_new(check, KPATTERN_ANY, variable->type, variable->span));
    return pattern;
}

void kcheck_declare(KCheck *check, KScope entry) {
    entry.outer = check->scope;
    check->scope = arena_copy(check->arena, &entry, sizeof entry);
}

const KScope *kcheck_find_local(const KCheck *check, const Binder *binder) {
    const KScope *scope = binder && !binder->is_global ? check->scope : NULL;
    while (scope && scope->binder != binder)
        scope = scope->outer;
    return scope;
}
