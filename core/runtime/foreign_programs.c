/* The cache of foreign programs: a list in order of use. */
#include "core/runtime/foreign_programs.h"

#include "core/runtime/compile.h"
#include "core/runtime/state.h"

#include <string.h>

static bool is_same_code(const ForeignCode *a, const ForeignCode *b) {
    return a->language == b->language && a->length == b->length && strcmp(a->kernel_name, b->kernel_name) == 0 &&
           memcmp(a->text, b->text, a->length) == 0;
}

static void drop_oldest(ForeignCache *cache, Device *device) {
    ForeignProgram *entry = &cache->entries[--cache->count];
    device->backend->program_destroy(device, entry->program);
    arena_release(&entry->signature.arena);
}

const ForeignProgram *foreign_cache_get(Runtime *runtime, Device *device, const ForeignCode *code, Diag *diag) {
    ForeignCache *cache = &device->use->foreign;
    size_t place = 0;
    while (place < cache->count && !is_same_code(&cache->entries[place].code, code))
        place++;
    ForeignProgram entry = {0};
    if (place < cache->count) {
        entry = cache->entries[place];
    } else {
        if (!compile_foreign(runtime, device, code, &entry, diag))
            return NULL;
        if (cache->count == FOREIGN_CACHE_CAPACITY)
            drop_oldest(cache, device);
        place = cache->count++;
    }
    memmove(cache->entries + 1, cache->entries, place * sizeof entry);
    cache->entries[0] = entry;
    return cache->entries;
}

void foreign_cache_destroy(ForeignCache *cache, Device *device) {
    while (cache->count > 0)
        drop_oldest(cache, device);
}
