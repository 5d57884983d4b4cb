/* Work on gigabytes of memory, in pieces, so that an interrupt can stop it between two of them.
 *
 * Work that fits one piece is never stopped. False means that only some of the pieces were done. */
#pragma once

#include "core/base/sink.h"

/* Some 30 ms of copying to fresh pages, and still large enough for memmove to bypass the caches. */
enum { BULK_PIECE_BYTES = 32 << 20 };

/* For a loop that does more than copy, and calls this with each index: looks at the interrupt now and then. The
 * interrupt may be NULL. */
static inline bool bulk_is_stopped(const Interrupt *interrupt, size_t index) {
    enum { INDICES_BETWEEN_POLLS = 1 << 16 };
    return index % INDICES_BETWEEN_POLLS == INDICES_BETWEEN_POLLS - 1 && interrupt && atomic_load(interrupt);
}

/* As memmove. */
bool bulk_move(const Interrupt *interrupt, void *to, const void *from, size_t size);
/* Fills `size` bytes, a multiple of `element_size`, with copies of the element. */
bool bulk_fill(const Interrupt *interrupt, void *to, size_t size, const void *element, size_t element_size);
/* As memcmp, which gives the order. */
bool bulk_compare(const Interrupt *interrupt, const void *left, const void *right, size_t size, int *order);
