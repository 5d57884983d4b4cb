/* A trial is two neighbouring chunks of one launch, since the work of a tile may differ greatly between launches. */
#include "backends/native/run/routine.h"

#include "backends/native/plan/tuning.h"
#include "core/base/clock.h"

#include <math.h>

/* One trial counts for this share of the mean, and for no more than this ratio, since a worker may be descheduled. */
enum { TRIALS_REMEMBERED = 4, LARGEST_RATIO = 4 };

KernelCode *routine_begin_chunk(Routine *routine, int worker, Trial *trial) {
    if (!routine->twin)
        return routine->code;
    bool uses_twin = routine->prefers_twin;
    trial->is_timing = worker == 0 && routine->chunks_until_trial == 0;
    if (trial->is_timing) {
        /* Whichever goes first meets colder caches, so they take it in turns. */
        uses_twin = trial->is_second != (routine->trials % 2 == 1);
        trial->start = monotonic_seconds();
    } else if (worker == 0) {
        routine->chunks_until_trial--;
    }
    return uses_twin ? routine->twin : routine->code;
}

void routine_end_chunk(Routine *routine, Trial *trial, uint64_t tiles) {
    if (!trial->is_timing)
        return;
    double time = fmax(monotonic_seconds() - trial->start, 1e-9) / (double)tiles;
    trial->is_second = !trial->is_second;
    if (trial->is_second) {
        trial->first_time = time;
        return;
    }
    double advantage = log(routine->trials % 2 == 1 ? time / trial->first_time : trial->first_time / time);
    advantage = fmin(fmax(advantage, -log(LARGEST_RATIO)), log(LARGEST_RATIO));
    routine->trials++;
    routine->advantage += (advantage - routine->advantage) / fmin(routine->trials, TRIALS_REMEMBERED);
    routine->prefers_twin = routine->advantage > 0;
    double interval = fmin((double)routine->trials * routine->trials, MAX_TRIAL_INTERVAL);
    routine->chunks_until_trial = (uint32_t)(interval * exp(fabs(routine->advantage)));
}
