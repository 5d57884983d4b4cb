/* The timing and wording of progress reports, which both front ends share. */
#include "core/base/progress.h"

#include "core/base/clock.h"

enum { QUIET_SECONDS = 1, BAR_WIDTH = 24 };

bool progress_is_due(Progress *progress, size_t done, size_t total, double interval) {
    if (done >= total) {
        *progress = (Progress){0};
        return false;
    }
    double now = monotonic_seconds();
    if (!progress->is_running)
        *progress = (Progress){.is_running = true, .next_report = now + QUIET_SECONDS};
    if (now < progress->next_report)
        return false;
    progress->next_report = now + interval;
    return true;
}

void progress_describe(const char *task, size_t done, size_t total, Buffer *out) {
    double fraction = (double)done / (double)total;
    buffer_printf(out, "%s ", task);
    for (int cell = 0; cell < BAR_WIDTH; cell++)
        buffer_puts(out, cell < (int)(fraction * BAR_WIDTH) ? "█" : "░");
    buffer_printf(out, " %d%%", (int)(fraction * 100));
}
