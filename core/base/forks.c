/* Counting forks. */
#include "core/base/forks.h"

#include <pthread.h>
#include <stdatomic.h>

static atomic_uint generation;
static atomic_bool is_expecting;

static void count_fork(void) {
    generation++;
}

void forks_expect(void) {
    if (!atomic_exchange(&is_expecting, true))
        pthread_atfork(NULL, NULL, count_fork);
}

bool forks_are_expected(void) {
    return is_expecting;
}

unsigned forks_generation(void) {
    return generation;
}
