/* Decides when a sink's progress calls are worth showing, and words them. {0} is a meter with no task. */
#pragma once

#include "core/base/buffer.h"

#include <stdbool.h>

typedef struct Progress {
    bool is_running;
    double next_report; /* on the clock of monotonic_seconds */
} Progress;

/* True once a task has run for a second, and then every `interval` seconds. Never when done >= total. */
bool progress_is_due(Progress *progress, size_t done, size_t total, double interval);
/* Appends one line without its newline: the task, a bar and a percentage. */
void progress_describe(const char *task, size_t done, size_t total, Buffer *out);
