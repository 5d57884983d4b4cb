/* The facts of the alias analysis, as a list. It stays short, since slots are forgotten when their scope ends. */
#include "core/kernel/check/aliases/sharing.h"

#include <stdlib.h>

Sharing sharing_clone(const Sharing *sharing) {
    Sharing clone = {0};
    for (size_t i = 0; i < sharing->count; i++)
        LIST_PUSH(NULL, &clone, sharing->items[i]);
    return clone;
}

static int by_slots(const void *a, const void *b) {
    const Fact *first = a, *second = b;
    uint64_t left = (uint64_t)first->slot << 32 | first->other, right = (uint64_t)second->slot << 32 | second->other;
    return (left > right) - (left < right);
}

void sharing_join(Sharing *sharing, Sharing other) {
    for (size_t i = 0; i < other.count; i++)
        LIST_PUSH(NULL, sharing, other.items[i]);
    free(other.items);
    if (sharing->count < 2)
        return;
    qsort(sharing->items, sharing->count, sizeof(Fact), by_slots);
    size_t kept = 1;
    for (size_t i = 1; i < sharing->count; i++)
        if (by_slots(&sharing->items[kept - 1], &sharing->items[i]) != 0)
            sharing->items[kept++] = sharing->items[i];
    sharing->count = kept;
}

static bool is_within(Slot slot, Slot first, Slot end) {
    return slot >= first && slot < end;
}

void sharing_forget(Sharing *sharing, Slot first, Slot end) {
    size_t kept = 0;
    for (size_t i = 0; i < sharing->count; i++)
        if (!is_within(sharing->items[i].slot, first, end) && !is_within(sharing->items[i].other, first, end))
            sharing->items[kept++] = sharing->items[i];
    sharing->count = kept;
}

static void add_pair(Sharing *sharing, Slot a, Slot b) {
    if (a == b)
        return;
    LIST_PUSH(NULL, sharing, (Fact){.slot = a, .other = b});
    LIST_PUSH(NULL, sharing, (Fact){.slot = b, .other = a});
}

void sharing_copy(Sharing *sharing, Slot to, Slot from) {
    for (size_t i = 0, count = sharing->count; i < count; i++) {
        Fact fact = sharing->items[i];
        if (fact.slot == from && fact.write)
            LIST_PUSH(NULL, sharing, (Fact){.slot = to, .write = fact.write});
        else if (fact.slot == from)
            add_pair(sharing, to, fact.other);
    }
    add_pair(sharing, to, from);
}

void sharing_repeat(Sharing *sharing, Slot slot) {
    LIST_PUSH(NULL, sharing, (Fact){.slot = slot, .other = slot});
}

void sharing_write(Sharing *sharing, Slot slot, const Term *write) {
    for (size_t i = 0, count = sharing->count; i < count; i++) {
        Fact fact = sharing->items[i];
        if (fact.slot == slot && !fact.write)
            LIST_PUSH(NULL, sharing, (Fact){.slot = fact.other, .write = write});
    }
}

void sharing_refresh(Sharing *sharing, Slot slot) {
    size_t kept = 0;
    for (size_t i = 0; i < sharing->count; i++)
        if (sharing->items[i].slot != slot || !sharing->items[i].write)
            sharing->items[kept++] = sharing->items[i];
    sharing->count = kept;
}

const Term *sharing_missed_write(const Sharing *sharing, Slot slot) {
    for (size_t i = 0; i < sharing->count; i++)
        if (sharing->items[i].slot == slot && sharing->items[i].write)
            return sharing->items[i].write;
    return NULL;
}

bool sharing_meets(const Sharing *sharing, Slot slot, Slot first, Slot end) {
    for (size_t i = 0; i < sharing->count; i++)
        if (sharing->items[i].slot == slot && is_within(sharing->items[i].other, first, end))
            return true;
    return false;
}
