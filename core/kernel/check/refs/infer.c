/* Collecting and solving the constraints that each term puts on refs. state.h describes the whole pass. */
#include "core/kernel/check/refs/state.h"

static Refs *refs_of_variable(Inference *inference, KVariable *variable) {
    if (!variable->refs)
        variable->refs = refs_retype_later(inference, &variable->type, refs_new(inference));
    return variable->refs;
}

static Refs *converted(Inference *inference, Term **slot, Refs *own, Refs *wanted) {
    LIST_PUSH(&inference->arena, &inference->conversions, (Conversion){slot, own, wanted});
    return wanted;
}

static Refs *infer(Inference *inference, Term **slot);

/* An operand that is used as plain data. */
static void infer_plain(Inference *inference, Term **slot) {
    converted(inference, slot, infer(inference, slot), NULL);
}

/* The name of a variable or of a captured ref. */
static Refs *infer_name(Inference *inference, Term **slot, Refs *own) {
    if ((*slot)->is_host_code)
        return own;
    Refs *wanted = refs_like(inference, own);
    LIST_PUSH(&inference->arena, &inference->names, (Conversion){slot, own, wanted});
    return converted(inference, slot, own, wanted);
}

static void infer_pattern(Inference *inference, KPattern *pattern, Refs *subject) {
    refs_retype_later(inference, &pattern->type, subject);
    if (pattern->kind == KPATTERN_BIND)
        refs_unify(inference, refs_of_variable(inference, pattern->variable), subject);
    for (size_t i = 0; i < pattern->parts.count; i++) {
        Refs *part = subject;
        if (pattern->kind == KPATTERN_TUPLE || pattern->kind == KPATTERN_CONSTRUCT)
            part = refs_part_at(inference, subject, pattern->kind == KPATTERN_TUPLE ? i : pattern->index);
        infer_pattern(inference, pattern->parts.items[i], part);
    }
}

static void infer_match(Inference *inference, Term *term) {
    Refs *subject = infer(inference, &term->parts.items[0]);
    for (KCase *next = term->cases.items; next < term->cases.items + term->cases.count; next++) {
        infer_pattern(inference, next->pattern, next->is_handler ? inference->raised : subject);
        if (next->guard)
            infer_plain(inference, &next->guard);
        refs_unify(inference, term->refs, infer(inference, &next->body));
    }
}

static void infer_call(Inference *inference, Term *term) {
    Instance *instance = term->instance, *caller = inference->instance;
    for (size_t i = 0; i < term->parts.count; i++)
        refs_unify(inference, refs_of_variable(inference, instance->params.items[i]),
                   infer(inference, &term->parts.items[i]));
    if (term->kind == TERM_RECURSE) {
        refs_unify(inference, instance->refs, term->refs);
        return;
    }
    instance->refs = refs_retype_later(inference, &instance->result, term->refs);
    inference->instance = instance;
    refs_unify(inference, term->refs, infer(inference, &instance->body));
    inference->instance = caller;
}

/* Lets and sequences follow each other without nesting any deeper. */
static void infer_steps(Inference *inference, Term **slot) {
    Refs *result = (*slot)->refs;
    for (Term *term = *slot; term->kind == TERM_LET || term->kind == TERM_SEQUENCE; term = *slot) {
        term->refs = refs_retype_later(inference, &term->type, result);
        slot = &term->parts.items[term->parts.count - 1];
        for (Term **step = term->parts.items; step < slot; step++) {
            Refs *value = infer(inference, step);
            if (term->kind == TERM_LET)
                infer_pattern(inference, term->pattern, value);
        }
    }
    refs_unify(inference, result, infer(inference, slot));
}

static void note_use(Inference *inference, Term *term) {
    LIST_PUSH(&inference->arena, &inference->uses, (Use){term, term->refs, inference->instance});
}

/* A place is not a value: it has what its variable, ref or field has. */
static void infer_assignment(Inference *inference, Term *term) {
    Term **place = &term->parts.items[0];
    note_use(inference, term);
    Refs *held = infer(inference, place);
    if (term_root(*place)->kind == TERM_ELEMENT)
        infer_plain(inference, &term->parts.items[1]);
    else
        refs_unify(inference, held, infer(inference, &term->parts.items[1]));
}

/* Whether it ends in `ref e`, or in a name that is defined so, whichever way it goes. */
static bool is_written_as_ref(const Term *term) {
    while (term->kind == TERM_LET || term->kind == TERM_SEQUENCE)
        term = term->parts.items[term->parts.count - 1];
    switch (term->kind) {
    case TERM_REF: return true;
    case TERM_VARIABLE: return term->variable->is_mutable;
    case TERM_CALL: return is_written_as_ref(term->instance->body);
    case TERM_IF: return is_written_as_ref(term->parts.items[1]) && is_written_as_ref(term->parts.items[2]);
    case TERM_MATCH:
        for (size_t i = 0; i < term->cases.count; i++)
            if (!is_written_as_ref(term->cases.items[i].body))
                return false;
        return true;
    default: return false;
    }
}

/* In a kernel's own text, `(incr r; s) > r` is still a comparison that the host could make, of two refs. */
static bool compares_refs(const Term *term) {
    const Intrinsic *row = term->intrinsic;
    bool compares = (row->action == ACTION_RELATION && !intrinsic_tests_identity(row)) || row->action == ACTION_COMPARE;
    return compares && is_written_as_ref(term->parts.items[0]) && is_written_as_ref(term->parts.items[1]);
}

/* On the host, a comparison looks into refs only once it has both operands. So these are evaluated as a tuple. */
static void infer_intrinsic(Inference *inference, Term *term) {
    bool wants_refs = !term->is_host_code && compares_refs(term);
    bool is_deferred = wants_refs || (term->is_host_code && term->parts.count > 1);
    if (is_deferred)
        note_use(inference, term);
    for (size_t i = 0; i < term->parts.count; i++) {
        if (wants_refs)
            refs_contents(inference, infer(inference, &term->parts.items[i]));
        else if (is_deferred)
            infer(inference, &term->parts.items[i]);
        else
            infer_plain(inference, &term->parts.items[i]);
    }
}

static Refs *dispatch(Inference *inference, Term **slot) {
    Term *term = *slot, **parts = term->parts.items;
    Refs *own = term->refs = refs_new(inference);
    if (term->kind != TERM_LET && term->kind != TERM_SEQUENCE)
        refs_retype_later(inference, &term->type, own);
    switch (term->kind) {
    case TERM_VARIABLE:
        refs_unify(inference, refs_of_variable(inference, term->variable), own);
        return term->variable->name ? infer_name(inference, slot, own) : own;
    case TERM_REF:
        note_use(inference, term);
        refs_unify(inference, refs_contents(inference, own), infer(inference, &parts[0]));
        return term->capture ? infer_name(inference, slot, own) : own;
    case TERM_READ:
        note_use(inference, term);
        refs_unify(inference, own, refs_contents(inference, infer(inference, &parts[0])));
        return own;
    case TERM_PART: {
        Refs *whole = infer(inference, &parts[0]);
        refs_unify(inference, own, refs_part_at(inference, whole, term->index));
        converted(inference, &parts[0], whole, refs_like(inference, whole));
        return own;
    }
    case TERM_TUPLE:
    case TERM_CONSTRUCT:
        for (size_t i = 0; i < term->parts.count; i++) {
            Refs *part = infer(inference, &parts[i]);
            refs_unify(inference, refs_part_at(inference, own, term->kind == TERM_TUPLE ? i : term->index), part);
        }
        return converted(inference, slot, own, refs_like(inference, own));
    case TERM_IF:
        infer_plain(inference, &parts[0]);
        refs_unify(inference, own, infer(inference, &parts[1]));
        refs_unify(inference, own, infer(inference, &parts[2]));
        return own;
    case TERM_LET:
    case TERM_SEQUENCE: infer_steps(inference, slot); return own;
    case TERM_MATCH: infer_match(inference, term); return own;
    case TERM_CALL:
    case TERM_RECURSE: infer_call(inference, term); return own;
    case TERM_RAISE: refs_unify(inference, inference->raised, infer(inference, &parts[0])); break;
    case TERM_ASSIGN: infer_assignment(inference, term); break;
    case TERM_ARRAY_LITERAL:
        note_use(inference, term);
        for (size_t i = 0; i < term->parts.count; i++)
            infer_plain(inference, &parts[i]);
        break;
    case TERM_INTRINSIC: infer_intrinsic(inference, term); break;
    default:
        if (term->kind == TERM_FOR)
            infer_pattern(inference, term->pattern, refs_new(inference));
        for (size_t i = 0; i < term->parts.count; i++)
            infer_plain(inference, &parts[i]);
        break;
    }
    /* These stand for any value, or for none. */
    bool is_open = term->kind == TERM_UNKNOWN || term_may_leave(term) ||
                   (term->kind == TERM_ARGUMENT && !inference->arguments_are_plain);
    if (!is_open)
        return converted(inference, slot, NULL, refs_new(inference));
    note_use(inference, term);
    return own;
}

/* What the term's place gets, after any conversion. The term keeps that too. */
static Refs *infer(Inference *inference, Term **slot) {
    Refs *refs = kcheck_poll(inference->check) ? dispatch(inference, slot) : refs_new(inference);
    (*slot)->refs = refs;
    return refs;
}

/* A name gives its ref wherever one is called for. That demand flows backwards, from uses to definitions. */
static void solve_names(Inference *inference) {
    for (bool has_changed = true; has_changed && kcheck_poll(inference->check);) {
        has_changed = false;
        for (size_t i = inference->names.count; i-- > 0;) {
            const Conversion *name = &inference->names.items[i];
            if (refs_is_ref(name->wanted) && refs_resolve(name->own) != refs_resolve(name->wanted)) {
                refs_unify(inference, name->own, name->wanted);
                has_changed = true;
            }
        }
    }
}

void kcheck_refs(KCheck *check, bool arguments_are_plain) {
    Inference inference = {.check = check, .instance = check->instance, .arguments_are_plain = arguments_are_plain};
    inference.raised = refs_new(&inference);
    infer(&inference, &check->checked->body);
    solve_names(&inference);
    refs_check_uses(&inference);
    if (!check->has_failed)
        refs_rewrite(&inference);
    arena_release(&inference.arena);
}
