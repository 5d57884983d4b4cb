/* The slots of a value: where they lie, and copying and reading them. */
#include "core/kernel/check/aliases/state.h"

/* Terms and facts visited, which is a few seconds' work; and the facts that hold at once, which are sorted without a
 * look at the interrupt. N names for one field make N * N facts. */
enum { MAX_ALIAS_STEPS = 400000000, MAX_FACTS = 250000 };

bool slots_has_field(const Analysis *analysis, const Field *field) {
    for (size_t i = 0; field && i < analysis->check->assigned_fields.count; i++)
        if (analysis->check->assigned_fields.items[i] == field)
            return true;
    return false;
}

/* The slots before that part. An assigned field has one for itself, followed by those of what it holds. */
static Slot slots_before(const Analysis *analysis, KType *type, size_t part) {
    type = ktype_resolve(type);
    Slot count = 0;
    for (size_t i = 0; i < part; i++)
        count += slots_has_field(analysis, ktype_field(type, i)) + slots_count(analysis, type->parts.items[i]);
    return count;
}

Slot slots_count(const Analysis *analysis, KType *type) {
    if (ktype_as(type, KTYPE_REF) || ktype_as(type, KTYPE_MEMORY))
        return 0;
    return slots_before(analysis, type, ktype_resolve(type)->parts.count);
}

Slot slots_of_part(const Analysis *analysis, Slot whole, KType *type, size_t part) {
    return whole + slots_before(analysis, type, part) + slots_has_field(analysis, ktype_field(type, part));
}

Slot slots_new(Analysis *analysis, KType *type) {
    Slot first = analysis->next_slot;
    analysis->next_slot += slots_count(analysis, type);
    return first;
}

Slot slots_of_host(Analysis *analysis, Value record, const Field *field) {
    size_t i = 0;
    while (i < analysis->host_fields.count &&
           (analysis->host_fields.items[i].record != record || analysis->host_fields.items[i].field != field))
        i++;
    if (i == analysis->host_fields.count)
        LIST_PUSH(&analysis->arena, &analysis->host_fields, (HostField){record, field});
    return FIRST_HOST_SLOT + i;
}

bool analysis_step(Analysis *analysis, Span span) {
    analysis->steps += 32 + analysis->sharing.count;
    if ((analysis->steps > MAX_ALIAS_STEPS || analysis->sharing.count > MAX_FACTS) &&
        kcheck_fail(analysis->check, span, "this kernel is too large to tell which of its mutable records are shared"))
        diag_hint(analysis->check->diag, "make new records with `{ ... with ... }`, instead of assigning their fields");
    if (kcheck_poll(analysis->check))
        return true;
    /* So that the calls which are still open return quickly. */
    analysis->sharing.count = 0;
    return false;
}

void slots_copy(Analysis *analysis, Slot to, Slot from, KType *type) {
    for (Slot i = 0, count = slots_count(analysis, type); i < count && analysis_step(analysis, NO_SPAN); i++)
        sharing_copy(&analysis->sharing, to + i, from + i);
}

void slots_replace(Analysis *analysis, Slot to, Slot from, KType *type) {
    sharing_forget(&analysis->sharing, to, to + slots_count(analysis, type));
    slots_copy(analysis, to, from, type);
}

static void read_slot(Analysis *analysis, Slot slot, Span span) {
    const Term *write = sharing_missed_write(&analysis->sharing, slot);
    if (!write)
        return;
    Diag *diag = analysis->check->diag;
    const char *name = term_field(write)->name;
    if (!kcheck_fail(analysis->check, span,
                     "the field %s is assigned under one name and then read under another, but a kernel copies a "
                     "record where the host shares it",
                     name))
        return;
    if (span_is_users(span))
        diag_label(diag, span, "read here");
    diag_label(diag, write->span, "assigned here");
    diag_hint(diag, "for a record of its own, copy it with `{ p with %s = p.%s }`", name, name);
    if (term_root(write)->kind == TERM_ELEMENT)
        diag_hint(diag,
                  "or replace the element, as in `a.(i) <- { a.(i) with %s = e }`; Array.make puts one record in "
                  "every element, and Array.init makes one for each",
                  name);
    else
        diag_hint(diag,
                  "for both names to see the change, share a ref, or have the helper return the new record; "
                  "in an array, assign through the element, as in `a.(i).%s <- e`",
                  name);
}

void slots_read(Analysis *analysis, Slot value, KType *type, Span span) {
    for (Slot i = 0, count = slots_count(analysis, type); i < count; i++)
        read_slot(analysis, value + i, span);
}

Slot slots_select(Analysis *analysis, Slot whole, KType *type, size_t part, Span span) {
    Slot held = slots_of_part(analysis, whole, type, part);
    if (slots_has_field(analysis, ktype_field(type, part)))
        read_slot(analysis, held - 1, span);
    return held;
}

Slot slots_locate(Analysis *analysis, const Term *place, Slot root) {
    if (place->kind != TERM_PART)
        return root;
    const Term *whole = place->parts.items[0];
    return slots_select(analysis, slots_locate(analysis, whole, root), whole->type, place->index, place->span);
}

void slots_read_capture(Analysis *analysis, const Term *term) {
    for (const Capture *capture = term->capture; capture->step == CAPTURE_PART; capture = capture->parent) {
        Value whole = capture->parent->value;
        const TypeDecl *decl = value_is(whole, OBJECT_DATA) ? value_constructor(whole)->owner : NULL;
        const Field *field = decl && decl->form == DECL_RECORD ? decl->fields.items[capture->index] : NULL;
        if (slots_has_field(analysis, field))
            read_slot(analysis, slots_of_host(analysis, whole, field), term->span);
    }
}

Slot slots_read_refs(Analysis *analysis, Slot value, KType **type, size_t depth) {
    for (; ktype_ref_depth(*type) > depth; *type = ktype_contents(*type)) {
        value = slots_new(analysis, ktype_contents(*type));
        for (size_t i = 0; i < analysis->refs.count; i++)
            if (analysis->refs.items[i].type == ktype_resolve(*type))
                slots_copy(analysis, value, analysis->refs.items[i].contents, ktype_contents(*type));
    }
    return value;
}

void slots_convert(Analysis *analysis, Slot into, KType *to, Slot value, KType *from) {
    size_t depth = ktype_ref_depth(to);
    if (depth > ktype_ref_depth(from)) {
        RefSlots ref = {ktype_resolve(to), analysis->next_ref_slot};
        analysis->next_ref_slot += slots_count(analysis, ktype_contents(to));
        if (analysis->next_ref_slot > ref.contents)
            LIST_PUSH(&analysis->arena, &analysis->refs, ref);
        slots_convert(analysis, ref.contents, ktype_contents(to), value, from);
        return;
    }
    value = slots_read_refs(analysis, value, &from, depth);
    from = ktype_resolve(from);
    to = ktype_resolve(to);
    for (size_t i = 0; i < to->parts.count && depth == 0 && !ktype_as(to, KTYPE_MEMORY); i++) {
        Slot target = slots_of_part(analysis, into, to, i), source = slots_of_part(analysis, value, from, i);
        if (slots_has_field(analysis, ktype_field(to, i)))
            sharing_copy(&analysis->sharing, target - 1, source - 1);
        slots_convert(analysis, target, to->parts.items[i], source, from->parts.items[i]);
    }
}
