/* What is known of the refs in values, as disjoint sets that unification merges. */
#include "core/kernel/check/refs/state.h"

Refs *refs_resolve(Refs *refs) {
    for (; refs->link; refs = refs->link)
        refs->link = refs->link->link ? refs->link->link : refs->link;
    return refs;
}

RefParts *refs_parts(const Refs *refs) {
    RefParts *parts = refs->parts;
    for (; parts->link; parts = parts->link)
        parts->link = parts->link->link ? parts->link->link : parts->link;
    return parts;
}

Refs *refs_like(Inference *inference, const Refs *other) {
    Refs *refs = ARENA_NEW(&inference->arena, Refs);
    refs->parts = other ? other->parts : ARENA_NEW(&inference->arena, RefParts);
    return refs;
}

Refs *refs_new(Inference *inference) {
    return refs_like(inference, NULL);
}

Refs *refs_part_at(Inference *inference, const Refs *whole, size_t index) {
    RefParts *parts = refs_parts(whole);
    while (parts->list.count <= index)
        LIST_PUSH(&inference->arena, &parts->list, refs_new(inference));
    return parts->list.items[index];
}

Refs *refs_contents(Inference *inference, Refs *refs) {
    refs = refs_resolve(refs);
    if (!refs->contents)
        refs->contents = refs_like(inference, refs);
    return refs->contents;
}

bool refs_is_ref(Refs *refs) {
    return refs_resolve(refs)->contents != NULL;
}

void refs_unify(Inference *inference, Refs *a, Refs *b) {
    a = refs_resolve(a);
    b = refs_resolve(b);
    if (a == b)
        return;
    b->link = a;
    RefParts *kept = refs_parts(a), *merged = refs_parts(b);
    if (kept->list.count < merged->list.count) {
        kept = merged;
        merged = refs_parts(a);
    }
    if (kept != merged) {
        merged->link = kept;
        for (size_t i = 0; i < merged->list.count; i++)
            refs_unify(inference, kept->list.items[i], merged->list.items[i]);
    }
    if (b->contents)
        refs_unify(inference, refs_contents(inference, a), b->contents);
}

Refs *refs_retype_later(Inference *inference, KType **type, Refs *refs) {
    LIST_PUSH(&inference->arena, &inference->retypings, (Retyping){type, refs});
    return refs;
}

static bool has_refs(Refs *refs) {
    if (refs_is_ref(refs))
        return true;
    const RefParts *parts = refs_parts(refs);
    for (size_t i = 0; i < parts->list.count; i++)
        if (has_refs(parts->list.items[i]))
            return true;
    return false;
}

bool refs_in_operands(const Term *term) {
    for (size_t i = 0; i < term->parts.count; i++)
        if (has_refs(term->parts.items[i]->refs))
            return true;
    return false;
}
