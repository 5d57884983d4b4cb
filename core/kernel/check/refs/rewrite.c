/* Writing the refs into the types, and inserting the conversions between types that differ. */
#include "core/kernel/check/refs/state.h"

/* The checker's type with the refs that are assigned written in. It is that very type if there are none. */
static KType *with_refs(KCheck *check, Refs *refs, KType *plain) {
    if (!refs)
        return plain;
    refs = refs_resolve(refs);
    if (refs->contents && !refs->is_assigned)
        return with_refs(check, refs->contents, plain);
    if (refs->contents && !refs->type) {
        KTypeList contents = {0};
        LIST_PUSH(check->arena, &contents, with_refs(check, refs->contents, plain));
        refs->type = ktype_compound(&check->types, KTYPE_REF, contents);
    }
    if (refs->contents)
        return refs->type;
    const RefParts *parts = refs_parts(refs);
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
    refs_retype_later(inference, &operands->type, refs);
    *term = *term_let_variable(check, contents, read, operation);
}

void refs_rewrite(Inference *inference) {
    KCheck *check = inference->check;
    for (size_t i = 0; i < inference->uses.count; i++) {
        Term *term = inference->uses.items[i].term;
        if (term->kind == TERM_INTRINSIC && refs_in_operands(term))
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
        refs_retype_later(inference, &(*conversion->slot)->type, conversion->wanted);
    }
    for (size_t i = 0; i < inference->retypings.count && kcheck_poll(check); i++) {
        const Retyping *retyping = &inference->retypings.items[i];
        *retyping->type = with_refs(check, retyping->refs, *retyping->type);
    }
}
