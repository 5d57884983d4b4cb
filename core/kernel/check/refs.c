/* Inferring where the values of checked code are refs.
 *
 * Kernel code may read a ref without `!`, so the checker gives a ref the type of its contents. This pass finds out
 * which values must nevertheless be the ref itself, and writes KTYPE_REF into their types:
 *
 *     let x = ref 1 in
 *     let alias = x and before = x in      alias is assigned, so it is x
 *     alias := 2;                          before is only used as a number, so it is the 1 that x held
 *     out.(0) <- before
 *
 * It is unification (Steensgaard's points-to analysis), so that the refs which a value may be have one type. The one
 * exception is a name in code that only kernels can run: it gives the ref if its place calls for one, and otherwise
 * reads it. In code that the host has checked, a name always gives what it gives on the host.
 *
 * A ref that nothing assigns cannot be told from its contents, and stays a plain value. Wherever two types still
 * differ, the pass inserts a TERM_READ or a TERM_REF. */
#include "core/kernel/check/state.h"

/* No program nests refs so deep, unless a ref would have to hold itself. */
enum { MAX_REF_DEPTH = 32 };

/* What is known of a tuple, record or variant. A ref and its contents share theirs. */
typedef struct RefParts {
    struct RefParts *link;
    LIST(struct Refs *) list;
} RefParts;

/* Where a value has refs. One that has `contents` is a ref, and the remaining fields describe all that it may be. */
typedef struct Refs {
    struct Refs *link, *contents;
    RefParts *parts;
    bool is_assigned;
    const Term *captured; /* a ref of the host's */
    const Term *plain;    /* a value that is no ref at all */
    bool is_own;          /* some are made by the kernel, or are not known yet */
    KType *type;
} Refs;

/* A term that has `own`, in a place that calls for `wanted`. NULL stands for a value without any refs. */
typedef struct Conversion {
    Term **slot;
    Refs *own, *wanted;
} Conversion;

/* A type of the checker's, which is to be replaced. */
typedef struct Retyping {
    KType **type;
    Refs *refs;
} Retyping;

/* A term that stage 2 looks at, with what it has before any conversion. */
typedef struct Use {
    Term *term;
    Refs *own;
    Instance *instance;
} Use;

typedef struct Inference {
    KCheck *check;
    Arena arena;
    Instance *instance;
    bool arguments_are_plain;
    LIST(Conversion) conversions, names;
    LIST(Retyping) retypings;
    LIST(Use) uses;
} Inference;

static Refs *resolve(Refs *refs) {
    for (; refs->link; refs = refs->link)
        refs->link = refs->link->link ? refs->link->link : refs->link;
    return refs;
}

static RefParts *parts_of(const Refs *refs) {
    RefParts *parts = refs->parts;
    for (; parts->link; parts = parts->link)
        parts->link = parts->link->link ? parts->link->link : parts->link;
    return parts;
}

/* The same data as `other`, but perhaps behind another number of refs. */
static Refs *refs_like(Inference *inference, const Refs *other) {
    Refs *refs = ARENA_NEW(&inference->arena, Refs);
    refs->parts = other ? other->parts : ARENA_NEW(&inference->arena, RefParts);
    return refs;
}

static Refs *refs_new(Inference *inference) {
    return refs_like(inference, NULL);
}

static Refs *part_at(Inference *inference, const Refs *whole, size_t index) {
    RefParts *parts = parts_of(whole);
    while (parts->list.count <= index)
        LIST_PUSH(&inference->arena, &parts->list, refs_new(inference));
    return parts->list.items[index];
}

/* Makes it a ref. */
static Refs *contents_of(Inference *inference, Refs *refs) {
    refs = resolve(refs);
    if (!refs->contents)
        refs->contents = refs_like(inference, refs);
    return refs->contents;
}

static bool is_ref(Refs *refs) {
    return resolve(refs)->contents != NULL;
}

static void unify(Inference *inference, Refs *a, Refs *b) {
    a = resolve(a);
    b = resolve(b);
    if (a == b)
        return;
    b->link = a;
    RefParts *kept = parts_of(a), *merged = parts_of(b);
    if (kept != merged) {
        merged->link = kept;
        for (size_t i = 0; i < merged->list.count; i++)
            unify(inference, part_at(inference, a, i), merged->list.items[i]);
    }
    if (b->contents)
        unify(inference, contents_of(inference, a), b->contents);
}

/* Stage 1: the constraints. */

static Refs *typed(Inference *inference, KType **type, Refs *refs) {
    LIST_PUSH(&inference->arena, &inference->retypings, (Retyping){type, refs});
    return refs;
}

static Refs *refs_of_variable(Inference *inference, KVariable *variable) {
    if (!variable->refs)
        variable->refs = typed(inference, &variable->type, refs_new(inference));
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
    typed(inference, &pattern->type, subject);
    if (pattern->kind == KPATTERN_BIND)
        unify(inference, refs_of_variable(inference, pattern->variable), subject);
    for (size_t i = 0; i < pattern->parts.count; i++) {
        Refs *part = subject;
        if (pattern->kind == KPATTERN_TUPLE || pattern->kind == KPATTERN_CONSTRUCT)
            part = part_at(inference, subject, pattern->kind == KPATTERN_TUPLE ? i : pattern->index);
        infer_pattern(inference, pattern->parts.items[i], part);
    }
}

static void infer_match(Inference *inference, Term *term) {
    Refs *subject = infer(inference, &term->parts.items[0]);
    for (KCase *next = term->cases.items; next < term->cases.items + term->cases.count; next++) {
        infer_pattern(inference, next->pattern, subject);
        if (next->guard)
            infer_plain(inference, &next->guard);
        unify(inference, term->refs, infer(inference, &next->body));
    }
}

static void infer_call(Inference *inference, Term *term) {
    Instance *instance = term->instance, *caller = inference->instance;
    for (size_t i = 0; i < term->parts.count; i++)
        unify(inference, refs_of_variable(inference, instance->params.items[i]),
              infer(inference, &term->parts.items[i]));
    if (term->kind == TERM_RECURSE) {
        unify(inference, instance->refs, term->refs);
        return;
    }
    instance->refs = typed(inference, &instance->result, term->refs);
    inference->instance = instance;
    unify(inference, term->refs, infer(inference, &instance->body));
    inference->instance = caller;
}

/* Lets and sequences follow each other without nesting any deeper. */
static void infer_steps(Inference *inference, Term **slot) {
    Refs *result = (*slot)->refs;
    for (Term *term = *slot; term->kind == TERM_LET || term->kind == TERM_SEQUENCE; term = *slot) {
        term->refs = typed(inference, &term->type, result);
        slot = &term->parts.items[term->parts.count - 1];
        for (Term **step = term->parts.items; step < slot; step++) {
            Refs *value = infer(inference, step);
            if (term->kind == TERM_LET)
                infer_pattern(inference, term->pattern, value);
        }
    }
    unify(inference, result, infer(inference, slot));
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
        unify(inference, held, infer(inference, &term->parts.items[1]));
}

/* On the host, a comparison looks into refs only once it has both operands. So these are evaluated as a tuple. */
static void infer_intrinsic(Inference *inference, Term *term) {
    bool is_deferred = term->is_host_code && term->parts.count > 1;
    if (is_deferred)
        note_use(inference, term);
    for (size_t i = 0; i < term->parts.count; i++) {
        if (is_deferred)
            infer(inference, &term->parts.items[i]);
        else
            infer_plain(inference, &term->parts.items[i]);
    }
}

static Refs *dispatch(Inference *inference, Term **slot) {
    Term *term = *slot, **parts = term->parts.items;
    Refs *own = term->refs = refs_new(inference);
    if (term->kind != TERM_LET && term->kind != TERM_SEQUENCE)
        typed(inference, &term->type, own);
    switch (term->kind) {
    case TERM_VARIABLE:
        unify(inference, refs_of_variable(inference, term->variable), own);
        return term->variable->name ? infer_name(inference, slot, own) : own;
    case TERM_REF:
        note_use(inference, term);
        unify(inference, contents_of(inference, own), infer(inference, &parts[0]));
        return term->capture ? infer_name(inference, slot, own) : own;
    case TERM_READ:
        note_use(inference, term);
        unify(inference, own, contents_of(inference, infer(inference, &parts[0])));
        return own;
    case TERM_PART: {
        Refs *whole = infer(inference, &parts[0]);
        unify(inference, own, part_at(inference, whole, term->index));
        converted(inference, &parts[0], whole, refs_like(inference, whole));
        return own;
    }
    case TERM_TUPLE:
    case TERM_CONSTRUCT:
        for (size_t i = 0; i < term->parts.count; i++) {
            Refs *part = infer(inference, &parts[i]);
            unify(inference, part_at(inference, own, term->kind == TERM_TUPLE ? i : term->index), part);
        }
        return converted(inference, slot, own, refs_like(inference, own));
    case TERM_IF:
        infer_plain(inference, &parts[0]);
        unify(inference, own, infer(inference, &parts[1]));
        unify(inference, own, infer(inference, &parts[2]));
        return own;
    case TERM_LET:
    case TERM_SEQUENCE: infer_steps(inference, slot); return own;
    case TERM_MATCH: infer_match(inference, term); return own;
    case TERM_CALL:
    case TERM_RECURSE: infer_call(inference, term); return own;
    case TERM_ASSIGN: infer_assignment(inference, term); break;
    case TERM_INTRINSIC: infer_intrinsic(inference, term); break;
    default:
        if (term->kind == TERM_FOR)
            infer_pattern(inference, term->pattern, refs_new(inference));
        for (size_t i = 0; i < term->parts.count; i++)
            infer_plain(inference, &parts[i]);
        break;
    }
    /* These three stand for any value, or for none. */
    bool is_open = term->kind == TERM_UNKNOWN || term->kind == TERM_ASSERT ||
                   (term->kind == TERM_ARGUMENT && !inference->arguments_are_plain);
    if (!is_open)
        return converted(inference, slot, NULL, refs_new(inference));
    note_use(inference, term);
    return own;
}

/* What the term's place gets, after any conversion. The term keeps that too. */
static Refs *infer(Inference *inference, Term **slot) {
    Refs *refs = dispatch(inference, slot);
    (*slot)->refs = refs;
    return refs;
}

/* A name gives its ref wherever one is called for. That demand flows backwards, from uses to definitions. */
static void solve_names(Inference *inference) {
    for (bool has_changed = true; has_changed && kcheck_poll(inference->check);) {
        has_changed = false;
        for (size_t i = inference->names.count; i-- > 0;) {
            const Conversion *name = &inference->names.items[i];
            if (is_ref(name->wanted) && resolve(name->own) != resolve(name->wanted)) {
                unify(inference, name->own, name->wanted);
                has_changed = true;
            }
        }
    }
}

/* Stage 2: what each ref may be, and whether it may be used so. */

static bool has_refs(Refs *refs) {
    if (is_ref(refs))
        return true;
    const RefParts *parts = parts_of(refs);
    for (size_t i = 0; i < parts->list.count; i++)
        if (has_refs(parts->list.items[i]))
            return true;
    return false;
}

static bool is_finite(Refs *refs) {
    for (int depth = 0; is_ref(refs); depth++, refs = resolve(refs)->contents)
        if (depth == MAX_REF_DEPTH)
            return false;
    return true;
}

/* Records that the term, which has no refs at its top or with `is_deep` at all, is given where these are called for. */
static void mark_plain(Refs *refs, const Term *term, bool is_deep) {
    const RefParts *parts = parts_of(refs);
    for (size_t i = 0; is_deep && i < parts->list.count; i++)
        mark_plain(parts->list.items[i], term, true);
    for (refs = resolve(refs); refs->contents && !refs->plain; refs = resolve(refs->contents))
        refs->plain = term;
}

static void mark_open(Refs *refs) {
    const RefParts *parts = parts_of(refs);
    for (size_t i = 0; i < parts->list.count; i++)
        mark_open(parts->list.items[i]);
    resolve(refs)->is_own = true;
}

static void mark_origins(Inference *inference) {
    for (size_t i = 0; i < inference->conversions.count; i++) {
        const Conversion *conversion = &inference->conversions.items[i];
        if (conversion->wanted && !(conversion->own && is_ref(conversion->own)))
            mark_plain(conversion->wanted, *conversion->slot, !conversion->own);
    }
    for (size_t i = 0; i < inference->uses.count; i++) {
        const Term *term = inference->uses.items[i].term;
        Refs *own = resolve(inference->uses.items[i].own);
        if (term->kind == TERM_REF && term->capture)
            own->captured = term;
        else if (term->kind == TERM_REF)
            own->is_own = true;
        else if (term->kind == TERM_UNKNOWN || term->kind == TERM_ASSERT || term->kind == TERM_ARGUMENT)
            mark_open(own);
    }
}

static const KVariable *named_variable(const Term *term) {
    return term->kind == TERM_VARIABLE && term->variable->name ? term->variable : NULL;
}

static void check_read(KCheck *check, const Term *term) {
    const Term *operand = term->parts.items[0];
    const KVariable *variable = named_variable(operand);
    const Refs *refs = resolve(operand->refs);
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
        for (Refs *layer = outermost; is_ref(layer); layer = resolve(layer)->contents)
            refs = resolve(layer);
    }
    if (!refs && target->kind == TERM_READ) {
        target = target->parts.items[0];
        refs = resolve(target->refs);
    }
    if (!refs)
        return;
    refs->is_assigned = true;
    KVariable *variable = target->kind == TERM_VARIABLE ? target->variable : NULL;
    if (variable && is_ref(variable->refs))
        variable->is_assigned = false;
    if ((refs->captured || refs->plain) && !(variable && variable->is_mutable))
        refuse_assignment(check, target, refs);
}

static bool is_given_refs(const Term *term) {
    for (size_t i = 0; i < term->parts.count; i++)
        if (has_refs(term->parts.items[i]->refs))
            return true;
    return false;
}

static void check_comparison(KCheck *check, const Term *term) {
    const Intrinsic *row = term->intrinsic;
    bool needs_identity = row->action == ACTION_EXTREME || intrinsic_tests_identity(row);
    if (needs_identity && is_given_refs(term) &&
        kcheck_fail(check, term->span, "here %s is given refs, but in a kernel it takes only their contents",
                    row->name))
        diag_hint(check->diag, "read each with `!`; a kernel cannot ask whether two refs are the same one");
}

static void check_uses(Inference *inference) {
    KCheck *check = inference->check;
    Instance *outermost = check->instance;
    for (size_t i = 0; i < inference->uses.count && !check->has_failed; i++) {
        const Term *term = inference->uses.items[i].term;
        check->instance = inference->uses.items[i].instance;
        if (!is_finite(term->refs))
            kcheck_fail(check, term->span, "this ref would have to hold itself");
    }
    for (size_t i = 0; i < inference->uses.count && !check->has_failed; i++) {
        const Term *term = inference->uses.items[i].term;
        check->instance = inference->uses.items[i].instance;
        if (term->kind == TERM_ASSIGN)
            check_assignment(check, term);
        else if (term->kind == TERM_READ)
            check_read(check, term);
        else if (term->kind == TERM_INTRINSIC)
            check_comparison(check, term);
    }
    check->instance = outermost;
}

/* Stage 3: the new types, and the conversions between them. */

/* The checker's type with the refs that are assigned written in. It is that very type if there are none. */
static KType *with_refs(KCheck *check, Refs *refs, KType *plain) {
    if (!refs)
        return plain;
    refs = resolve(refs);
    if (refs->contents && !refs->is_assigned)
        return with_refs(check, refs->contents, plain);
    if (refs->contents && !refs->type) {
        KTypeList contents = {0};
        LIST_PUSH(check->arena, &contents, with_refs(check, refs->contents, plain));
        refs->type = ktype_compound(&check->types, KTYPE_REF, contents);
    }
    if (refs->contents)
        return refs->type;
    const RefParts *parts = parts_of(refs);
    KType *whole = ktype_resolve(plain), *type = plain;
    for (size_t i = 0; i < parts->list.count; i++) {
        KType *part = with_refs(check, parts->list.items[i], whole->parts.items[i]);
        if (part != whole->parts.items[i] && type == plain) {
            type = arena_copy(check->arena, whole, sizeof *whole);
            type->parts.items = arena_copy(check->arena, whole->parts.items, whole->parts.count * sizeof(KType *));
        }
        if (type != plain)
            type->parts.items[i] = part;
    }
    return type;
}

/* Of two types that differ at most in their refs. */
static bool have_same_refs(KType *a, KType *b) {
    a = ktype_resolve(a);
    b = ktype_resolve(b);
    if (a == b || ktype_as(a, KTYPE_REF) || ktype_as(b, KTYPE_REF))
        return a == b;
    for (size_t i = 0; i < a->parts.count; i++)
        if (!have_same_refs(a->parts.items[i], b->parts.items[i]))
            return false;
    return true;
}

/* op a b becomes `let (x, y) = read (a, b) in op x y`. */
static void read_operands_last(Inference *inference, Term *term) {
    KCheck *check = inference->check;
    Term *operands = term_tuple(check, term->parts, term->span),
         *operation = term_new(check, 0, term->type, term->span);
    KVariable *contents = kvariable_new(check, NULL, operands->type, term->span);
    *operation = *term;
    operation->parts = (TermList){0};
    Refs *refs = refs_new(inference);
    for (size_t i = 0; i < operands->parts.count; i++) {
        LIST_PUSH(&inference->arena, &refs->parts->list, operands->parts.items[i]->refs);
        LIST_PUSH(check->arena, &operation->parts,
                  term_part(check, term_variable(check, contents, term->span), i, term->span));
    }
    Term *read = term_of(check, TERM_READ, operands->type, term->span, operands, NULL, NULL);
    typed(inference, &operands->type, refs);
    *term = *term_let_variable(check, contents, read, operation);
}

static void rewrite(Inference *inference) {
    KCheck *check = inference->check;
    for (size_t i = 0; i < inference->uses.count; i++) {
        Term *term = inference->uses.items[i].term;
        if (term->kind == TERM_INTRINSIC && is_given_refs(term))
            read_operands_last(inference, term);
    }
    /* Until the retyping below, each term still has the checker's type; so a new one keeps that for now. */
    for (size_t i = 0; i < inference->conversions.count && kcheck_poll(check); i++) {
        const Conversion *conversion = &inference->conversions.items[i];
        Term *term = *conversion->slot;
        KType *from = with_refs(check, conversion->own, term->type);
        KType *to = with_refs(check, conversion->wanted, term->type);
        if (have_same_refs(from, to))
            continue;
        TermKind kind = ktype_ref_depth(to) > ktype_ref_depth(from) ? TERM_REF : TERM_READ;
        *conversion->slot = term_of(check, kind, term->type, term->span, term, NULL, NULL);
        typed(inference, &(*conversion->slot)->type, conversion->wanted);
    }
    for (size_t i = 0; i < inference->retypings.count && kcheck_poll(check); i++) {
        const Retyping *retyping = &inference->retypings.items[i];
        *retyping->type = with_refs(check, retyping->refs, *retyping->type);
    }
}

void kcheck_refs(KCheck *check, bool arguments_are_plain) {
    Inference inference = {.check = check, .instance = check->instance, .arguments_are_plain = arguments_are_plain};
    infer(&inference, &check->checked->body);
    solve_names(&inference);
    mark_origins(&inference);
    check_uses(&inference);
    if (!check->has_failed)
        rewrite(&inference);
    arena_release(&inference.arena);
}
