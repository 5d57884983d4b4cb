/* Deciding which launches to look at. A launch that repeats costs a short search of the memo. */
#include "core/runtime/launch_lints.h"

/* A loop may change its sizes at every launch, and a mistake shows in the first few. */
enum { MAX_LOOKS = 16 };

/* Never 0, which a new entry has. */
static uint64_t digest_sizes(const LaunchRequest *request) {
    const uint64_t multiplier = 0x9e3779b97f4a7c15;
    uint64_t digest = 0;
    for (int axis = 0; axis < 3; axis++)
        digest = (digest + (uint64_t)request->geometry.threads[axis]) * multiplier;
    for (uint32_t slot = 0; slot < request->ir->vector_count; slot++) {
        const Shape *shape = &request->vectors[slot]->shape;
        digest = (digest + ((uint64_t)shape->length << 32) + (uint64_t)shape->axes[0]) * multiplier;
    }
    return digest << 1 | 1;
}

/* The newest entries are the likeliest. */
static LintedLaunch *entry_for(LintMemo *memo, Span site, uint64_t fingerprint) {
    for (size_t age = 1; age <= MIN(memo->count, (size_t)LINT_MEMO_SIZE); age++) {
        LintedLaunch *entry = &memo->entries[(memo->count - age) % LINT_MEMO_SIZE];
        if (entry->fingerprint == fingerprint && entry->site.source == site.source && entry->site.start == site.start)
            return entry;
    }
    LintedLaunch *entry = &memo->entries[memo->count++ % LINT_MEMO_SIZE];
    source_retain(site.source);
    source_release(entry->site.source);
    *entry = (LintedLaunch){.site = site, .fingerprint = fingerprint, .looks_left = MAX_LOOKS};
    return entry;
}

void lint_launch(LintMemo *memo, const LaunchRequest *request, Sink *sink) {
    if (!span_is_users(request->ir->span))
        return;
    LintedLaunch *entry = entry_for(memo, request->site, request->ir->fingerprint[0]);
    uint64_t sizes = digest_sizes(request);
    if (entry->looks_left == 0 || entry->sizes == sizes)
        return;
    entry->sizes = sizes;
    entry->looks_left--;
    Diag warning = {0};
    if (lint_axes(request, &warning) ||
        (request->geometry.is_exact ? lint_repeated_index(request, &warning) : lint_short_grid(request, &warning))) {
        sink->warn(sink, &warning);
        diag_clear(&warning);
        entry->looks_left = 0;
    }
}

void lint_memo_release(LintMemo *memo) {
    for (size_t i = 0; i < LINT_MEMO_SIZE; i++)
        source_release(memo->entries[i].site.source);
}
