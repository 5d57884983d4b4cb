/* A trial is two neighbouring chunks of one launch, since the work of a tile may differ greatly between launches. */
#include "backends/native/run/routine.h"

#include "backends/native/plan/tuning.h"
#include "core/base/clock.h"

#include <math.h>

/* One trial counts for this share of the mean, and for no more than this ratio, since a worker may be descheduled. */
enum { TRIALS_REMEMBERED = 4, LARGEST_RATIO = 4 };

KernelCode *routine_begin_chunk(Routine *routine, int worker, Timing *timing) {
    if (!routine->twin)
        return routine->code;
    bool uses_twin = routine->prefers_twin;
    timing->is_trial = worker == 0 && routine->chunks_until_trial == 0;
    if (timing->is_trial) {
        /* Whichever goes first meets colder caches, so they take it in turns. */
        uses_twin = timing->is_second != (routine->trials % 2 == 1);
        timing->start = monotonic_seconds();
    } else if (worker == 0) {
        routine->chunks_until_trial--;
    }
    return uses_twin ? routine->twin : routine->code;
}

void routine_end_chunk(Routine *routine, Timing *timing, uint64_t tiles) {
    if (!timing->is_trial)
        return;
    double time = fmax(monotonic_seconds() - timing->start, 1e-9) / (double)tiles;
    timing->is_second = !timing->is_second;
    if (timing->is_second) {
        timing->first_time = time;
        return;
    }
    double advantage = log(routine->trials % 2 == 1 ? time / timing->first_time : timing->first_time / time);
    advantage = fmin(fmax(advantage, -log(LARGEST_RATIO)), log(LARGEST_RATIO));
    routine->trials++;
    routine->advantage += (advantage - routine->advantage) / fmin(routine->trials, TRIALS_REMEMBERED);
    routine->prefers_twin = routine->advantage > 0;
    double interval = fmin((double)routine->trials * routine->trials, MAX_TRIAL_INTERVAL);
    routine->chunks_until_trial = (uint32_t)(interval * exp(fabs(routine->advantage)));
}
