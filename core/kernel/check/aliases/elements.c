/* The records in OCaml's own arrays, which the host shares as it does any other. A vector copies its elements there
 * too.
 *
 * Indices are not known here, so one set of slots stands for all the elements of all the arrays of one type. */
#include "core/kernel/check/aliases/state.h"

/* NO_SLOT if its elements are copied on the host, or have no field that is assigned. */
static Slot slots_of_elements(Analysis *analysis, KType *memory) {
    memory = ktype_as(memory, KTYPE_MEMORY);
    if (!memory || !memory->shares_elements || slots_count(analysis, memory->parts.items[0]) == 0)
        return NO_SLOT;
    for (size_t i = 0; i < analysis->arrays.count; i++)
        if (analysis->arrays.items[i].type == memory)
            return analysis->arrays.items[i].contents;
    Slot first = analysis->next_element_slot;
    analysis->next_element_slot += slots_count(analysis, memory->parts.items[0]);
    LIST_PUSH(&analysis->arena, &analysis->arrays, (RefSlots){memory, first});
    return first;
}

void elements_read(Analysis *analysis, const Term *element, Slot into) {
    Slot elements = slots_of_elements(analysis, element->parts.items[0]->type);
    if (elements)
        slots_copy(analysis, into, elements, element->type);
}

static void add_records(Analysis *analysis, Slot to, Slot from, KType *type) {
    for (Slot i = 0, count = slots_count(analysis, type); i < count && analysis_step(analysis, NO_SPAN); i++) {
        if (sharing_meets(&analysis->sharing, from + i, to + i, to + i + 1))
            sharing_repeat(&analysis->sharing, to + i);
        sharing_copy(&analysis->sharing, to + i, from + i);
    }
}

void elements_add(Analysis *analysis, KType *memory, Slot value) {
    Slot elements = slots_of_elements(analysis, memory);
    if (elements)
        add_records(analysis, elements, value, ktype_resolve(memory)->parts.items[0]);
}

void elements_assign(Analysis *analysis, const Term *place, Slot value) {
    Slot held = slots_of_elements(analysis, term_root(place)->parts.items[0]->type);
    if (!held)
        return;
    if (place->kind == TERM_PART) {
        const Term *whole = place->parts.items[0];
        held = slots_of_part(analysis, slots_locate(analysis, whole, held), whole->type, place->index);
        if (slots_has_field(analysis, term_field(place)))
            sharing_write(&analysis->sharing, held - 1, place);
    }
    add_records(analysis, held, value, place->type);
}

void elements_share_with(Analysis *analysis, KType *type, Slot owner) {
    type = ktype_resolve(type);
    Slot elements = slots_of_elements(analysis, type);
    for (Slot i = 0; elements && i < slots_count(analysis, type->parts.items[0]); i++)
        sharing_copy(&analysis->sharing, elements + i, owner);
    for (size_t i = 0; i < type->parts.count; i++)
        elements_share_with(analysis, type->parts.items[i], owner);
}
