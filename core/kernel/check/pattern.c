/* Checking patterns. Their fields and constructors are resolved again by type, for the test of exhaustiveness. */
#include "core/kernel/check/state.h"
#include "core/types/coverage.h"

typedef struct PatternCheck {
    KCheck *check;
    const Term *subject;
    const KScope *outer; /* the scope before the pattern */
} PatternCheck;

static KPattern *check_pattern(PatternCheck *state, Pattern *pattern, KType *type);

static void add_part(KCheck *check, KPattern *whole, KPattern *part) {
    LIST_PUSH(check->arena, &whole->parts, part);
    whole->binds |= part->binds;
}

static void expect_type(PatternCheck *state, Pattern *pattern, KType *own, KType *type) {
    KCheck *check = state->check;
    if (check->has_failed || ktype_unify(&check->types, own, type))
        return;
    Term found = type == state->subject->type
                     ? *state->subject
                     : (Term){.kind = TERM_UNKNOWN, .type = type, .span = state->subject->span};
    if (pattern->kind == PATTERN_TYPED) {
        kcheck_fail(check, found.span, "this is %s, but %s was expected", kcheck_a(check, type), kcheck_a(check, own));
        diag_label(check->diag, pattern->type->span, "because of this annotation");
    } else {
        kcheck_fail(check, pattern->span, "this pattern matches %s, but the value is %s", kcheck_a(check, own),
                    kcheck_a(check, type));
    }
    kcheck_explain(check, own, &found);
}

/* The two sides of an or-pattern share their binders, and so their variables. */
static KPattern *check_binding(PatternCheck *state, Pattern *pattern, KType *type) {
    KCheck *check = state->check;
    const KScope *earlier = check->scope;
    while (earlier != state->outer && earlier->binder != pattern->binder)
        earlier = earlier->outer;
    KVariable *variable =
        earlier != state->outer ? earlier->variable : kvariable_new(check, pattern->name, type, pattern->span);
    expect_type(state, pattern, variable->type, type);
    KPattern *checked = kpattern_of_variable(check, variable);
    if (pattern->kind == PATTERN_ALIAS)
        checked->parts.items[0] = check_pattern(state, pattern->parts.items[0], type);
    kcheck_declare(check, (KScope){.binder = pattern->binder, .variable = variable});
    return checked;
}

static KPattern *check_tuple(PatternCheck *state, Pattern *pattern, KType *type) {
    KCheck *check = state->check;
    KTypeList parts = {0};
    for (size_t i = 0; i < pattern->parts.count; i++)
        LIST_PUSH(check->arena, &parts, kcheck_open(check, KSET_ANY));
    expect_type(state, pattern, ktype_compound(&check->types, KTYPE_TUPLE, parts), type);
    KPattern *checked = kpattern_new(check, KPATTERN_TUPLE, type, pattern->span);
    for (size_t i = 0; i < parts.count; i++)
        add_part(check, checked, check_pattern(state, pattern->parts.items[i], parts.items[i]));
    return checked;
}

static KPattern *check_record(PatternCheck *state, Pattern *pattern, KType *type) {
    KCheck *check = state->check;
    KPattern *checked = kpattern_new(check, KPATTERN_TUPLE, type, pattern->span);
    size_t index = 0;
    for (size_t i = 0; i < pattern->fields.count && kcheck_select_field(check, type, &pattern->fields.items[i], &index);
         i++) {
        KTypeList parts = ktype_resolve(type)->parts;
        while (checked->parts.count < parts.count)
            add_part(check, checked,
                     kpattern_new(check, KPATTERN_ANY, parts.items[checked->parts.count], pattern->span));
        checked->parts.items[index] = check_pattern(state, pattern->parts.items[i], parts.items[index]);
        checked->binds |= checked->parts.items[index]->binds;
        pattern->fields.items[i].field = ktype_resolve(type)->decl->fields.items[index];
    }
    return checked;
}

static KPattern *check_construct(PatternCheck *state, Pattern *pattern, KType *type) {
    KCheck *check = state->check;
    KPattern *checked = kpattern_new(check, KPATTERN_CONSTRUCT, type, pattern->span);
    bool has_argument = pattern->parts.count > 0;
    if (!kcheck_select_constructor(check, type, &pattern->path, pattern->constructor, has_argument, &checked->index))
        return checked;
    pattern->constructor = ktype_resolve(type)->decl->constructors.items[checked->index];
    size_t arity = pattern->constructor->args.count;
    if (arity > 1 && pattern->parts.items[0]->kind != PATTERN_TUPLE && pattern->parts.items[0]->kind != PATTERN_ANY)
        kcheck_fail(check, pattern->span, "the constructor %s takes %zu arguments", pattern->path.name, arity);
    KType *payload = ktype_resolve(type)->parts.items[checked->index];
    add_part(check, checked,
             has_argument ? check_pattern(state, pattern->parts.items[0], payload)
                          : kpattern_new(check, KPATTERN_ANY, payload, pattern->span));
    return checked;
}

static KPattern *check_pattern(PatternCheck *state, Pattern *pattern, KType *type) {
    KCheck *check = state->check;
    KPattern *checked = NULL;
    switch (pattern->kind) {
    case PATTERN_ANY: break;
    case PATTERN_TAGS: kcheck_refuse(check, pattern->span, "a polymorphic variant"); break;
    case PATTERN_VAR:
    case PATTERN_ALIAS: return check_binding(state, pattern, type);
    case PATTERN_TUPLE: return check_tuple(state, pattern, type);
    case PATTERN_RECORD: return check_record(state, pattern, type);
    case PATTERN_CONSTRUCT: return check_construct(state, pattern, type);
    case PATTERN_TYPED:
        expect_type(state, pattern, kcheck_annotation(check, pattern->type), type);
        return check_pattern(state, pattern->parts.items[0], type);
    case PATTERN_LITERAL:
        expect_type(state, pattern, kcheck_literal_type(check, &pattern->literal, pattern->span), type);
        checked = kpattern_new(check, pattern->literal.kind == LITERAL_UNIT ? KPATTERN_ANY : KPATTERN_CONSTANT, type,
                               pattern->span);
        checked->literal = pattern->literal;
        return checked;
    case PATTERN_OR:
        checked = kpattern_new(check, KPATTERN_OR, type, pattern->span);
        for (size_t i = 0; i < pattern->parts.count; i++)
            add_part(check, checked, check_pattern(state, pattern->parts.items[i], type));
        return checked;
    case PATTERN_RANGE:
        expect_type(state, pattern, kcheck_literal_type(check, &pattern->literal, pattern->span), type);
        checked = kpattern_new(check, KPATTERN_RANGE, type, pattern->span);
        checked->literal = pattern->literal;
        checked->index = (size_t)(pattern->range_end - pattern->literal.integer) + 1;
        return checked;
    case PATTERN_ARRAY: kcheck_refuse(check, pattern->span, "an array pattern"); break;
    case PATTERN_EXCEPTION:
        kcheck_fail(check, pattern->span, "an exception pattern must be a whole case of a `match`");
        break;
    }
    return kpattern_new(check, KPATTERN_ANY, type, pattern->span);
}

KPattern *kcheck_pattern(KCheck *check, Pattern *pattern, const Term *subject) {
    PatternCheck state = {check, subject, check->scope};
    return check_pattern(&state, pattern, subject->type);
}

const char *kcheck_missed_value(KCheck *check, const Case *cases, size_t count, Span span) {
    const char *gap = NULL;
    bool is_name = cases[0].pattern->kind == PATTERN_VAR && !cases[0].guard;
    if (!check->has_failed && !is_name && !coverage_find_gap(check->arena, cases, count, &gap))
        kcheck_fail(check, span, "this match is too intricate to be shown exhaustive; split it into several");
    return gap;
}

KPattern *kcheck_sure_pattern(KCheck *check, Pattern *pattern, const Term *subject) {
    KPattern *checked = kcheck_pattern(check, pattern, subject);
    const char *missed = kcheck_missed_value(check, &(Case){.pattern = pattern}, 1, pattern->span);
    if (missed && kcheck_fail(check, pattern->span, "this pattern is not exhaustive: it does not match %s", missed))
        diag_hint(check->diag, "a kernel cannot raise Match_failure, so use a `match` with a case for every value");
    return checked;
}
