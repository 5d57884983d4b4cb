/* The program cache: a list in order of use, so that a loop of launches finds its few programs at the front. */
#include "core/runtime/programs.h"

#include <stdlib.h>
#include <string.h>

static bool has_same_proofs(const CachedProgram *entry, const IrKernel *ir, const IrVariant *variant) {
    if (!entry->proved || !variant->proved)
        return !entry->proved && !variant->proved;
    return entry->site_count == ir->sites.count && memcmp(entry->proved, variant->proved, entry->site_count) == 0;
}

static bool serves(const CachedProgram *entry, const IrKernel *ir, const IrVariant *variant) {
    return entry->fingerprint[0] == ir->fingerprint[0] && entry->fingerprint[1] == ir->fingerprint[1] &&
           entry->vectors_are_distinct == variant->vectors_are_distinct && has_same_proofs(entry, ir, variant);
}

static Program *move_to_front(ProgramCache *cache, size_t index) {
    if (index > 0) {
        CachedProgram entry = cache->entries[index];
        memmove(cache->entries + 1, cache->entries, index * sizeof entry);
        cache->entries[0] = entry;
    }
    return cache->entries[0].program;
}

static void drop_oldest(ProgramCache *cache, Device *device) {
    CachedProgram *entry = &cache->entries[--cache->count];
    device->backend->program_destroy(device, entry->program);
    free(entry->proved);
}

static Program *compile(Device *device, const IrKernel *ir, const IrVariant *variant, Diag *diag) {
    Arena scratch = {0};
    Program *program = device->backend->compile(device, ir_specialise(&scratch, ir, &device->target, variant), diag);
    arena_release(&scratch);
    return program;
}

static CachedProgram make_entry(Program *program, const IrKernel *ir, const IrVariant *variant) {
    CachedProgram entry = {.fingerprint = {ir->fingerprint[0], ir->fingerprint[1]},
                           .vectors_are_distinct = variant->vectors_are_distinct,
                           .site_count = ir->sites.count,
                           .program = program};
    if (variant->proved)
        entry.proved = memcpy(memory_alloc(entry.site_count + 1), variant->proved, entry.site_count);
    return entry;
}

Program *program_cache_get(ProgramCache *cache, Device *device, const IrKernel *ir, const IrVariant *variant,
                           Diag *diag) {
    for (size_t i = 0; i < cache->count; i++)
        if (serves(&cache->entries[i], ir, variant))
            return move_to_front(cache, i);
    Program *program = compile(device, ir, variant, diag);
    if (!program)
        return NULL;
    if (cache->count == PROGRAM_CACHE_CAPACITY)
        drop_oldest(cache, device);
    cache->entries[cache->count++] = make_entry(program, ir, variant);
    return move_to_front(cache, cache->count - 1);
}

void program_cache_destroy(ProgramCache *cache, Device *device) {
    while (cache->count > 0)
        drop_oldest(cache, device);
}

void program_cache_forget(ProgramCache *cache) {
    while (cache->count > 0)
        free(cache->entries[--cache->count].proved);
}
