/* The program cache: a list in order of use, so that a loop of launches finds its few programs at the front. */
#include "core/runtime/programs.h"

#include "core/runtime/compile.h"
#include "core/runtime/state.h"

#include <stdlib.h>
#include <string.h>

/* A kernel gets this many programs for particular proofs; further launches share those, or one with every check. */
enum { MAX_VARIANTS = 4 };

static bool is_variant_of(const CachedProgram *entry, const IrKernel *ir, const IrVariant *variant) {
    return entry->fingerprint[0] == ir->fingerprint[0] && entry->fingerprint[1] == ir->fingerprint[1] &&
           entry->vectors_are_distinct == variant->vectors_are_distinct;
}

static bool has_same_proofs(const CachedProgram *entry, const IrKernel *ir, const IrVariant *variant) {
    if (!entry->proved || !variant->proved)
        return !entry->proved && !variant->proved;
    return memcmp(entry->proved, variant->proved, ir->node_count) == 0;
}

/* How many proofs the program relies on, or -1 if the launch lacks one of them. */
static int count_shared_proofs(const CachedProgram *entry, const IrKernel *ir, const IrVariant *variant) {
    int count = 0;
    for (size_t i = 0; entry->proved && i < ir->node_count; i++) {
        if (entry->proved[i] && !(variant->proved && variant->proved[i]))
            return -1;
        count += entry->proved[i];
    }
    return count;
}

/* The place of the fastest program that is right for the launch, or the cache's count if there is none. */
static size_t find_best_variant(const ProgramCache *cache, const IrKernel *ir, const IrVariant *variant) {
    size_t best = cache->count;
    int most = -1;
    for (size_t i = 0; i < cache->count; i++) {
        const CachedProgram *entry = &cache->entries[i];
        int count = is_variant_of(entry, ir, variant) ? count_shared_proofs(entry, ir, variant) : -1;
        best = count > most ? i : best;
        most = MAX(most, count);
    }
    return best;
}

static CachedProgram *move_to_front(ProgramCache *cache, size_t index) {
    if (index > 0) {
        CachedProgram entry = cache->entries[index];
        memmove(cache->entries + 1, cache->entries, index * sizeof entry);
        cache->entries[0] = entry;
    }
    return &cache->entries[0];
}

static void drop_oldest(ProgramCache *cache, Device *device) {
    CachedProgram *entry = &cache->entries[--cache->count];
    device->backend->program_destroy(device, entry->program);
    free(entry->proved);
}

static CachedProgram make_entry(Program *program, const IrKernel *ir, const IrVariant *variant) {
    CachedProgram entry = {.fingerprint = {ir->fingerprint[0], ir->fingerprint[1]},
                           .vectors_are_distinct = variant->vectors_are_distinct,
                           .program = program};
    if (variant->proved)
        entry.proved = memcpy(memory_alloc(ir->node_count + 1), variant->proved, ir->node_count);
    return entry;
}

static CachedProgram *add_program(Runtime *runtime, Device *device, const IrKernel *ir, const IrVariant *variant,
                                  Diag *diag) {
    ProgramCache *cache = &device->use->programs;
    Program *program = compile_program(runtime, device, ir, variant, diag);
    if (!program)
        return NULL;
    if (cache->count == PROGRAM_CACHE_CAPACITY)
        drop_oldest(cache, device);
    cache->entries[cache->count++] = make_entry(program, ir, variant);
    return move_to_front(cache, cache->count - 1);
}

CachedProgram *program_cache_get(Runtime *runtime, Device *device, const IrKernel *ir, const IrVariant *variant,
                                 Diag *diag) {
    ProgramCache *cache = &device->use->programs;
    int variants = 0;
    for (size_t i = 0; i < cache->count; i++) {
        if (!is_variant_of(&cache->entries[i], ir, variant))
            continue;
        if (has_same_proofs(&cache->entries[i], ir, variant))
            return move_to_front(cache, i);
        variants++;
    }
    if (variants < MAX_VARIANTS)
        return add_program(runtime, device, ir, variant, diag);
    size_t best = find_best_variant(cache, ir, variant);
    if (best < cache->count)
        return move_to_front(cache, best);
    return add_program(runtime, device, ir, &(IrVariant){.vectors_are_distinct = variant->vectors_are_distinct}, diag);
}

void program_cache_destroy(ProgramCache *cache, Device *device) {
    while (cache->count > 0)
        drop_oldest(cache, device);
}
