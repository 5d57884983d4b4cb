/* The memo of proofs. */
#include "core/runtime/proofs.h"

#include "core/ir/eval.h"
#include "core/runtime/compile.h"
#include "core/runtime/state.h"

#include <stdlib.h>
#include <string.h>

enum { AXES = 3 };
/* A range reaches ahead by GROWTH times its width, and after each failure by a quarter as much. Where even no reach
 * fails, the scalars move together or the launches are unrelated, and trying is left for PAUSE misses. */
enum { GROWTH = 4, PAUSE = 64 };

static void describe_launch(LaunchRanges *ranges, const LaunchRequest *request) {
    const IrKernel *ir = request->ir;
    while (ranges->count < AXES + ir->params.count)
        LIST_PUSH(NULL, ranges, (Range){0});
    ranges->count = AXES + ir->params.count;
    for (int axis = 0; axis < AXES; axis++)
        ranges->items[axis] = range_point(request->geometry.grid[axis]);
    for (size_t i = 0; i < ir->params.count; i++) {
        IrType type = ir->params.items[i].type;
        ranges->items[AXES + i] = range_point(ir_type_is_integer(type) ? ir_bits_int(type, request->scalars[i]) : 0);
    }
}

static size_t place_of(const IrKernel *ir, const LaunchRanges *ranges) {
    uint64_t hash = ir->fingerprint[0];
    for (size_t i = 0; i < ranges->count; i++)
        hash = (hash + (uint64_t)ranges->items[i].low) * 0x9e3779b97f4a7c15;
    return (hash >> 40) % PROOF_MEMO_SIZE;
}

static bool are_about(const Proofs *proofs, const LaunchRequest *request) {
    return proofs->ranges.count > 0 && proofs->brief_work == request->device->brief_work &&
           memcmp(proofs->fingerprint, request->ir->fingerprint, sizeof proofs->fingerprint) == 0;
}

static bool cover(const Proofs *proofs, const LaunchRequest *request, const LaunchRanges *wanted) {
    if (!are_about(proofs, request))
        return false;
    for (size_t i = 0; i < wanted->count; i++)
        if (!range_includes(proofs->ranges.items[i], wanted->items[i]))
            return false;
    return true;
}

/* Everything but the results. */
static void set_subject(Proofs *proofs, const LaunchRequest *request, const LaunchRanges *ranges) {
    memcpy(proofs->fingerprint, request->ir->fingerprint, sizeof proofs->fingerprint);
    proofs->brief_work = request->device->brief_work;
    proofs->ranges.count = 0;
    for (size_t i = 0; i < ranges->count; i++)
        LIST_PUSH(NULL, &proofs->ranges, ranges->items[i]);
    proofs->proved = memory_resize(proofs->proved, request->ir->node_count + 1);
}

static bool prove(Runtime *runtime, const LaunchRequest *request, Proofs *proofs, Diag *diag) {
    IrLaunchRanges launch = {proofs->ranges.items, proofs->ranges.items + AXES};
    if (compile_proofs(runtime, request, launch, proofs->proved, &proofs->work, diag))
        return true;
    proofs->ranges.count = 0;
    return false;
}

static void start_again(WideProofs *wide, const LaunchRequest *request, const Proofs *exact) {
    set_subject(&wide->proofs, request, &exact->ranges);
    memcpy(wide->proofs.proved, exact->proved, request->ir->node_count);
    wide->proofs.work = exact->work;
    wide->failures = 0;
}

/* Takes the range past the value, on the side where that lies. True if it now reaches beyond the value. */
static bool reach_past(Range *range, int64_t value, Range limits, int failures) {
    Range before = *range;
    *range = range_union(before, range_point(value));
    __int128 reach = ((__int128)range->high - range->low) * GROWTH >> (2 * failures);
    if (value > before.high)
        range->high = (int64_t)MIN(value + reach, (__int128)limits.high);
    if (value < before.low)
        range->low = (int64_t)MAX(value - reach, (__int128)limits.low);
    return !range_has(before, value) && reach > 0;
}

/* Wider ranges are kept only if they prove just what this launch does, so that they cost it nothing. */
static bool widen(Runtime *runtime, const LaunchRequest *request, WideProofs *wide, const Proofs *exact, Diag *diag) {
    Proofs *trial = &runtime->proofs.trial;
    set_subject(trial, request, &wide->proofs.ranges);
    bool reaches_ahead = false;
    for (size_t i = 0; i < trial->ranges.count; i++) {
        Range limits = i < AXES ? (Range){1, INT32_MAX} : range_of_type(request->ir->params.items[i - AXES].type);
        reaches_ahead |= reach_past(&trial->ranges.items[i], exact->ranges.items[i].low, limits, wide->failures);
    }
    if (!prove(runtime, request, trial, diag))
        return false;
    if (memcmp(trial->proved, exact->proved, request->ir->node_count) == 0) {
        Proofs narrower = wide->proofs;
        *wide = (WideProofs){.proofs = *trial};
        *trial = narrower;
    } else if (reaches_ahead) {
        wide->failures++;
    } else {
        start_again(wide, request, exact);
        wide->pause = PAUSE;
    }
    return true;
}

const Proofs *proof_memo_get(Runtime *runtime, const LaunchRequest *request, Diag *diag) {
    ProofMemo *memo = &runtime->proofs;
    describe_launch(&memo->wanted, request);
    Proofs *exact = &memo->exact[place_of(request->ir, &memo->wanted)];
    if (cover(exact, request, &memo->wanted))
        return exact;
    WideProofs *wide = &memo->wide[request->ir->fingerprint[0] % PROOF_MEMO_SIZE];
    if (cover(&wide->proofs, request, &memo->wanted))
        return &wide->proofs;
    set_subject(exact, request, &memo->wanted);
    if (!prove(runtime, request, exact, diag))
        return NULL;
    if (are_about(&wide->proofs, request) && wide->pause == 0)
        return widen(runtime, request, wide, exact, diag) ? exact : NULL;
    wide->pause = are_about(&wide->proofs, request) ? wide->pause - 1 : 0;
    start_again(wide, request, exact);
    return exact;
}

static void release_proofs(Proofs *proofs) {
    free(proofs->ranges.items);
    free(proofs->proved);
}

void proof_memo_release(ProofMemo *memo) {
    for (size_t i = 0; i < PROOF_MEMO_SIZE; i++) {
        release_proofs(&memo->exact[i]);
        release_proofs(&memo->wide[i].proofs);
    }
    release_proofs(&memo->trial);
    free(memo->wanted.items);
}
