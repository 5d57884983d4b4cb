/* Every step looks at the interrupt, and now and then one looks at the memory. */
#include "core/base/watch.h"

/* A step takes a few hundred bytes at most, so these stay well inside MARGIN_OF_COMPILERS. */
enum { STEPS_BETWEEN_READINGS = 1 << 14, LEAST_RESERVED = 1 << 20 };

bool watch_reserve(Watch *watch, size_t size) {
    if (!watch)
        return true;
    if (watch->state == WATCH_RUNNING && !account_can_map(watch->account, size, MARGIN_OF_COMPILERS))
        watch->state = WATCH_OUT_OF_MEMORY;
    return watch->state == WATCH_RUNNING;
}

bool watch_step(Watch *watch, size_t held) {
    if (!watch)
        return true;
    if (atomic_load_explicit(watch->interrupt, memory_order_relaxed))
        watch->state = WATCH_INTERRUPTED;
    if (++watch->steps % STEPS_BETWEEN_READINGS == 0)
        return watch_reserve(watch, MAX(held, LEAST_RESERVED));
    return watch->state == WATCH_RUNNING;
}

bool watch_explain(const Watch *watch, Diag *diag, Span span) {
    if (watch->state == WATCH_INTERRUPTED)
        return diag_interrupted(diag, span);
    diag_error(diag, span, "there is not enough memory to compile this code");
    diag->title = "Out_of_memory";
    diag_hint(diag,
              "free some memory, or split the code; bulky data is best kept in a file, for Npy.load or Csv.column");
    return false;
}
