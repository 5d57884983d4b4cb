/* A watch over work whose length a user's text decides: parsing, type checking and compiling.
 *
 * Such work allocates with calls that abort when memory is gone, and runs no bytecode that would notice an interrupt.
 * So it counts its steps here, and once a step is refused it fails by whatever way it has. Whoever set the watch then
 * asks it why. Start with the first two fields. */
#pragma once

#include "core/base/account.h"
#include "core/base/sink.h"

typedef enum WatchState { WATCH_RUNNING, WATCH_INTERRUPTED, WATCH_OUT_OF_MEMORY } WatchState;

typedef struct Watch {
    const Interrupt *interrupt;
    Account *account;
    size_t steps;
    WatchState state; /* once stopped, it stays so */
} Watch;

/* Whether the work may go on. `held` is the bytes that it holds: its lists grow by doubling, so as much again must be
 * free. A NULL watch allows everything. */
bool watch_step(Watch *watch, size_t held);
/* The same, for work that is about to take `size` bytes at once. */
bool watch_reserve(Watch *watch, size_t size);
/* Replaces the diagnostic with the reason why the watch has stopped. Always false. */
bool watch_explain(const Watch *watch, Diag *diag, Span span);

static inline bool watch_has_stopped(const Watch *watch) {
    return watch && watch->state != WATCH_RUNNING;
}

/* A step of the work that fills the arena. */
static inline bool arena_step(Arena *arena) {
    return watch_step(arena->watch, arena->size);
}
