/* What a running kernel and the host tell each other. Kernels address these layouts as int32s. */
#pragma once

#include <stdint.h>

/* Zero when a launch starts. The first thread to fail a check claims it, and fills in the rest. */
typedef struct Status {
    uint32_t stop; /* set by a fault, or by the host on an interrupt; loops poll it */
    uint32_t faulted;
    uint32_t site;
    int32_t block[3], thread[3];
    int32_t values[2];
} Status;

/* A kernel that prints gets one more vector than it was written with, of PRINT_LOG_WORDS int32s, and one more
 * parameter for that length. The log starts with a header, which the host zeroes; then come the records, each a
 * PrintRecord followed by its values, a 64-bit one as its low and then its high word. All of a kernel's records have
 * one size, print_record_words. One thread's records are in the order that it printed them. */
enum { PRINT_LOG_WORDS = 1 << 18 };

typedef struct PrintHeader {
    uint32_t count; /* records attempted, which may be more than fit; it sticks near 2^30 */
} PrintHeader;

typedef struct PrintRecord {
    uint32_t site;
    int32_t block[3];
    int32_t thread_rank;
} PrintRecord;
