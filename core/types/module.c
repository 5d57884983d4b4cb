/* A module's table has one slot for each name, which holds its meaning in every space. */
#include "core/types/module.h"

#include <string.h>

typedef struct Slot {
    void *meanings[SPACE_COUNT];
} Slot;

void *module_get(const Module *module, Space space, const char *name) {
    const Slot *slot = map_get(&module->slots, name);
    return slot ? slot->meanings[space] : NULL;
}

void module_set(Module *module, Space space, const char *name, void *meaning) {
    Slot *slot = map_get(&module->slots, name);
    if (!slot && !meaning)
        return;
    if (!slot) {
        slot = ARENA_NEW(module->arena, Slot);
        map_put(&module->slots, arena_strdup(module->arena, name), slot);
    }
    slot->meanings[space] = meaning;
}

void module_add(Module *module, Member member) {
    if (module_get(module, member.space, member.name) == member.meaning)
        return;
    member.name = arena_strdup(module->arena, member.name);
    module_set(module, member.space, member.name, member.meaning);
    LIST_PUSH(module->arena, &module->members, member);
}

Member *module_find_member(const Module *module, Space space, const char *name) {
    const void *meaning = module_get(module, space, name);
    for (size_t i = module->members.count; meaning && i-- > 0;)
        if (module->members.items[i].meaning == meaning && strcmp(module->members.items[i].name, name) == 0)
            return &module->members.items[i];
    return NULL;
}

bool module_is_shadowed(const Module *module, Member member) {
    return module_get(module, member.space, member.name) != member.meaning;
}

void module_each(const Module *module, Space space, MemberVisitor *visit, void *context) {
    for (size_t i = 0; i < module->slots.capacity; i++) {
        const MapEntry *entry = &module->slots.entries[i];
        void *meaning = entry->key ? ((Slot *)entry->value)->meanings[space] : NULL;
        if (meaning)
            visit(context, member_of(space, entry->key, meaning));
    }
}

void module_release(Module *module) {
    map_release(&module->slots);
}
