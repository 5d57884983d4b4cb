/* Finding what each ref may be and whether it is assigned, and refusing the uses that a kernel cannot make of it. */
#include "core/kernel/check/refs/state.h"

/* No program nests refs so deep, unless a ref would have to hold itself. */
enum { MAX_REF_DEPTH = 32 };

static bool is_finite(Refs *refs) {
    for (int depth = 0; refs_is_ref(refs); depth++, refs = refs_resolve(refs)->contents)
        if (depth == MAX_REF_DEPTH)
            return false;
    return true;
}

/* Records that the term, which has no refs at its top or with `is_deep` at all, is given where these are called for. */
static void mark_plain(Refs *refs, const Term *term, bool is_deep) {
    const RefParts *parts = refs_parts(refs);
    for (size_t i = 0; is_deep && i < parts->list.count; i++)
        mark_plain(parts->list.items[i], term, true);
    for (refs = refs_resolve(refs); refs->contents && !refs->plain; refs = refs_resolve(refs->contents))
        refs->plain = term;
}

static void mark_open(Refs *refs) {
    const RefParts *parts = refs_parts(refs);
    for (size_t i = 0; i < parts->list.count; i++)
        mark_open(parts->list.items[i]);
    refs_resolve(refs)->is_own = true;
}

static void mark_origins(Inference *inference) {
    for (size_t i = 0; i < inference->conversions.count && kcheck_poll(inference->check); i++) {
        const Conversion *conversion = &inference->conversions.items[i];
        if (conversion->wanted && !(conversion->own && refs_is_ref(conversion->own)))
            mark_plain(conversion->wanted, *conversion->slot, !conversion->own);
    }
    for (size_t i = 0; i < inference->uses.count; i++) {
        const Term *term = inference->uses.items[i].term;
        Refs *own = refs_resolve(inference->uses.items[i].own);
        if (term->kind == TERM_REF && term->capture)
            own->captured = term;
        else if (term->kind == TERM_REF)
            own->is_own = true;
        else if (term->kind == TERM_UNKNOWN || term_may_leave(term) || term->kind == TERM_ARGUMENT)
            mark_open(own);
    }
}

static const KVariable *named_variable(const Term *term) {
    return term->kind == TERM_VARIABLE && term->variable->name ? term->variable : NULL;
}

static void check_read(KCheck *check, const Term *term) {
    const Term *operand = term->parts.items[0];
    const KVariable *variable = named_variable(operand);
    const Refs *refs = refs_resolve(operand->refs);
    if (!variable || variable->is_parameter || !refs->plain || refs->is_own || refs->captured ||
        !kcheck_fail(check, term->span, "`!` reads a mutable local, but %s is not one", variable->name))
        return;
    diag_label(check->diag, variable->span, "defined here");
    if (ktype_is(variable->type, KSET(KTYPE_BOOL)))
        diag_hint(check->diag, "negate a bool with `not %s`", variable->name);
    else
        diag_hint(check->diag, "write `%s` alone, or define it with `ref`", variable->name);
}

/* `target` is assigned, but may be one of the host's refs, or no ref. */
static void refuse_assignment(KCheck *check, const Term *target, const Refs *refs) {
    const KVariable *variable = named_variable(target);
    const Term *given = refs->captured ? refs->captured : refs->plain;
    if (given->capture) {
        kcheck_refuse_host_assignment(check, target->span);
    } else if (target->kind == TERM_ELEMENT || target->kind == TERM_PART) {
        kcheck_fail(check, target->span, "`:=`, `incr` and `decr` change a ref, but this is an element or a field");
        diag_hint(check->diag, "store it with `<-`, as in `v.(i) <- e`");
    } else if (variable && given->kind == TERM_ARGUMENT) {
        kcheck_fail(check, target->span, "%s is given to the launch by value, so it cannot be assigned",
                    variable->name);
        diag_hint(check->diag, "results leave a kernel through a vector; for a copy, write `let %s = ref %s in`",
                  variable->name, variable->name);
    } else if (variable && !variable->is_parameter && !refs->is_own) {
        kcheck_fail(check, target->span, "%s is not mutable", variable->name);
        diag_label(check->diag, variable->span, "defined here");
        diag_hint(check->diag, "define it as `let %s = ref ...`", variable->name);
        return;
    } else {
        kcheck_fail(check, target->span, "%s is assigned, but it is given a value that is not a ref",
                    variable ? variable->name : "this");
        diag_hint(check->diag, "give it a mutable local, as made by `let x = ref ...`");
    }
    if (span_is_users(given->span) && !span_contains(target->span, given->span))
        diag_label(check->diag, given->span, "it comes from here");
}

/* Finds the ref that an assignment changes, if it changes one: that of `r := e`, `(!r).x <- e` or `r.x <- e`. */
static void check_assignment(KCheck *check, const Term *term) {
    Term *target = term->parts.items[0];
    Refs *refs = NULL;
    while (target->kind == TERM_PART && !refs) {
        target = target->parts.items[0];
        Refs *outermost = target->kind == TERM_VARIABLE ? target->variable->refs : target->refs;
        for (Refs *layer = outermost; refs_is_ref(layer); layer = refs_resolve(layer)->contents)
            refs = refs_resolve(layer);
    }
    if (!refs && target->kind == TERM_READ) {
        target = target->parts.items[0];
        refs = refs_resolve(target->refs);
    }
    if (!refs)
        return;
    refs->is_assigned = true;
    bool is_name = target->kind == TERM_VARIABLE;
    /* It is the ref that changes, and not the variable that names it. */
    if (is_name && refs_is_ref(target->variable->refs))
        target->variable->is_assigned = false;
    bool is_surely_own = is_name && target->variable->is_mutable;
    if ((refs->captured || refs->plain) && !is_surely_own)
        refuse_assignment(check, target, refs);
}

static void check_comparison(KCheck *check, const Term *term) {
    const Intrinsic *row = term->intrinsic;
    bool needs_identity = row->action == ACTION_EXTREME || intrinsic_tests_identity(row);
    if (needs_identity && refs_in_operands(term) &&
        kcheck_fail(check, term->span, "here %s is given refs, but in a kernel it takes only their contents",
                    row->name))
        diag_hint(check->diag, "read each with `!`; a kernel cannot ask whether two refs are the same one");
}

/* An element holds a ref's contents, which would not follow the ref as they do on the host. */
static void check_elements(KCheck *check, const Term *term) {
    if (refs_in_operands(term) && !term->capture &&
        kcheck_fail(check, term->span, "in a kernel, an array cannot hold refs"))
        diag_hint(check->diag, "an element can be assigned as it is, with `a.(i) <- e`");
}

void refs_check_uses(Inference *inference) {
    KCheck *check = inference->check;
    Instance *outermost = check->instance;
    mark_origins(inference);
    for (size_t i = 0; i < inference->uses.count && kcheck_poll(check); i++) {
        const Term *term = inference->uses.items[i].term;
        check->instance = inference->uses.items[i].instance;
        if (!is_finite(term->refs))
            kcheck_fail(check, term->span, "this ref would have to hold itself");
    }
    for (size_t i = 0; i < inference->uses.count && kcheck_poll(check); i++) {
        const Term *term = inference->uses.items[i].term;
        check->instance = inference->uses.items[i].instance;
        if (term->kind == TERM_ARRAY_LITERAL || term->is_filling)
            check_elements(check, term);
        else if (term->kind == TERM_ASSIGN)
            check_assignment(check, term);
        else if (term->kind == TERM_READ)
            check_read(check, term);
        else if (term->kind == TERM_INTRINSIC)
            check_comparison(check, term);
    }
    check->instance = outermost;
}
