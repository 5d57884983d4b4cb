/* Checking a call of an intrinsic, given its checked arguments. */
#include "core/kernel/check/state.h"

#include <ctype.h>
#include <string.h>

static bool is_infix(const char *name) {
    return !isalpha((unsigned char)*name) || strstr(" mod land lor lxor ", name);
}

static void report_unequal(KCheck *check, const char *name, const Term *first, const Term *second) {
    const char *left = kcheck_show(check, first->type), *right = kcheck_show(check, second->type);
    kcheck_fail(check, second->span, "%s of %s must have one type, but here are %s and %s",
                is_infix(name) ? "both sides" : "the arguments", name, kcheck_a(check, first->type),
                kcheck_a(check, second->type));
    diag_label(check->diag, second->span, "%s", right);
    diag_label(check->diag, first->span, "%s", left);
    if (first->kind == TERM_INTRINSIC && first->intrinsic->action == ACTION_RELATION && strchr("<>", *name))
        diag_hint(check->diag, "comparisons do not chain: write `a < b && b < c`");
    else if (ktype_is(first->type, KSET_INTEGER) && ktype_is(second->type, KSET_FLOAT))
        kcheck_explain(check, second->type, first);
    else
        kcheck_explain(check, first->type, second);
}

static void check_argument(KCheck *check, const Intrinsic *row, const char *name, KTypeList signature, TermList args,
                           size_t index) {
    const Term *arg = args.items[index];
    if (check->has_failed || ktype_unify(&check->types, signature.items[index], arg->type))
        return;
    if (index > 0 && signature.items[index - 1] == signature.items[index]) {
        report_unequal(check, name, args.items[index - 1], arg);
        return;
    }
    const char *role = is_infix(name)    ? arena_printf(check->arena, "an operand of %s", name)
                       : args.count == 1 ? arena_printf(check->arena, "the argument of %s", name)
                                         : arena_printf(check->arena, "argument %zu of %s", index + 1, name);
    if (strcmp(name, "mod") == 0 && ktype_is(arg->type, KSET_FLOAT)) {
        kcheck_fail(check, arg->span, "%s must be an integer, but this is %s", role, kcheck_a(check, arg->type));
        diag_hint(check->diag, "the remainder of floats is `mod_float a b`");
        return;
    }
    kcheck_expect(check, arg, signature.items[index], role);
    if (args.count > 1 && ktype_as(arg->type, KTYPE_TUPLE))
        diag_hint(check->diag, "arguments follow the function without commas, as in `%s a b`", name);
    else if (!is_infix(name) && !check->diag->footnotes.count)
        diag_note(check->diag, "%s : %s\n%s", name, row->type, row->doc);
}

static Term *check_signature(KCheck *check, IntrinsicUse use, const char *name, TermList args, Span span) {
    KTypeList signature = intrinsic_signature(&check->types, use);
    for (size_t i = 0; i < signature.count; i++)
        signature.items[i]->origin = span;
    for (size_t i = 0; i < args.count; i++)
        check_argument(check, use.row, name, signature, args, i);
    Term *term = term_new(check, TERM_INTRINSIC, signature.items[args.count], span);
    term->intrinsic = use.row;
    term->wraps_on_host = use.is_of_int32 || strstr(use.row->name, "_int32");
    term->parts = args;
    return term;
}

Term *kcheck_as_host_int(KCheck *check, Term *term) {
    if (!check->has_wide_ints || !ktype_is(term->type, KSET(KTYPE_INT32)))
        return term;
    KType *wide = kcheck_open(check, KSET_INTEGER);
    /* A conversion must not pass through 32 bits on its way, even one that the user passes to the library by name. */
    if (term->kind == TERM_INTRINSIC && term->intrinsic->action == ACTION_CAST) {
        term->type = wide;
        return term;
    }
    if (!span_is_users(term->span))
        return term;
    Term *conversion = term_of(check, TERM_INTRINSIC, wide, term->span, term, NULL, NULL);
    conversion->intrinsic = intrinsic_find("Int.of_int").row;
    return conversion;
}

static Term *check_set(KCheck *check, Term *ref, Term *value, Span span) {
    return kcheck_assign(check, term_read(check, ref, ref->span), value, span);
}

/* incr r is r := succ !r, with r evaluated once. */
static Term *check_increment(KCheck *check, const Intrinsic *row, Term *ref, Span span) {
    bool is_name = ref->kind == TERM_VARIABLE;
    KVariable *variable = is_name ? ref->variable : kvariable_new(check, NULL, ref->type, ref->span);
    TermList old = {0};
    LIST_PUSH(check->arena, &old, term_read(check, term_variable(check, variable, ref->span), ref->span));
    Term *value = check_signature(check, intrinsic_find(row->detail > 0 ? "succ" : "pred"), row->name, old, span);
    Term *set = check_set(check, term_variable(check, variable, ref->span), value, span);
    return is_name ? set : term_let_variable(check, variable, ref, set);
}

static Term *check_pipe(KCheck *check, size_t function, TermList args, Span span) {
    Arguments piped = {0};
    LIST_PUSH(check->arena, &piped, (Argument){.term = args.items[1 - function]});
    return kcheck_apply(check, args.items[function], piped, span);
}

static void check_atomic_storage(KCheck *check, const Term *memory) {
    if (check->has_failed ||
        ktype_narrow(&check->types, ktype_resolve(memory->type)->parts.items[1], KSET(KTYPE_WHOLE)))
        return;
    kcheck_fail(check, memory->span, "atomics need whole integers or floats, but this is %s",
                kcheck_a(check, memory->type));
    diag_hint(check->diag, "narrow kinds have no atomics: keep these in the kind %s, and convert them afterwards",
              scalar_info(scalar_info(ktype_narrow_storage(memory->type))->widened)->constructor);
}

Term *kcheck_intrinsic(KCheck *check, IntrinsicUse use, const char *name, TermList args, Span span) {
    const Intrinsic *row = use.row;
    switch (row->action) {
    case ACTION_RAISE: return kcheck_raise(check, name, args.items[0], span);
    case ACTION_COLLECTIVE: return kcheck_collective(check, row, args, span);
    case ACTION_REF: return term_ref(check, args.items[0], span);
    case ACTION_READ: lint_read(check, args.items[0], span); return term_read(check, args.items[0], span);
    case ACTION_ASSIGN: return check_set(check, args.items[0], args.items[1], span);
    case ACTION_INCREMENT: return check_increment(check, row, args.items[0], span);
    case ACTION_GET: return kcheck_as_host_int(check, kcheck_element(check, args.items[0], args.items[1], span));
    case ACTION_SET:
        return kcheck_assign(check, kcheck_element(check, args.items[0], args.items[1], span), args.items[2], span);
    case ACTION_FILLED_ARRAY: return kcheck_filled_array(check, row->detail, args, span);
    case ACTION_PIPE: return check_pipe(check, row->detail, args, span);
    case ACTION_IGNORE: lint_ignored(check, args.items[0]); break;
    default: break;
    }
    bool is_of_int = use.narrowed == KSET(KTYPE_INT32) && !use.is_of_int32 && (row->spellings & SPELT_INT);
    if (is_of_int && check->has_wide_ints)
        use.narrowed = KSET_INTEGER;
    Term *term = check_signature(check, use, name, args, span);
    if (row->action == ACTION_ATOMIC || row->action == ACTION_ATOMIC_STEP) {
        check_atomic_storage(check, args.items[0]);
        kcheck_subscript(check, args.items[1]);
        ktype_resolve(args.items[0]->type)->is_written = true;
    }
    if (row->action == ACTION_PART)
        return term_part(check, args.items[0], row->detail, span);
    return term->wraps_on_host ? term : kcheck_as_host_int(check, term);
}
