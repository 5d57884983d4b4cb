/* Sorting integers on the host with Highway's vqsort, a SIMD quicksort. */
#pragma once

#include "core/base/sink.h"

#include <stddef.h>

typedef struct Runs {
    void *keys;
    size_t key_size; /* of an int32 or an int64 */
    size_t count;    /* of keys */
    size_t length;   /* of each run but the last; a run is sorted whole, even after an interrupt */
} Runs;

/* Loads the library the first time. False if it is not installed. */
bool vqsort_is_available(void);

/* Sorts each run in place, on at most that many threads. False means that an interrupt left some unsorted. */
bool vqsort_runs(Runs runs, int threads, const Interrupt *interrupt);
