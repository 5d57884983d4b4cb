/* Work on gigabytes of memory, in pieces, so that an interrupt can stop it between two of them.
 *
 * Work that fits one piece is never stopped. False means that only some of the pieces were done. */
#pragma once

#include "core/base/sink.h"

#include <string.h>

/* Some 30 ms of copying to fresh pages, and still large enough for memmove to bypass the caches. */
enum { BULK_PIECE_BYTES = 32 << 20 };

/* For a loop that does more than copy, and calls this with each index: looks at the interrupt now and then. The
 * interrupt may be NULL. */
static inline bool bulk_is_stopped(const Interrupt *interrupt, size_t index) {
    enum { INDICES_BETWEEN_POLLS = 1 << 16 };
    return index % INDICES_BETWEEN_POLLS == INDICES_BETWEEN_POLLS - 1 && interrupt && atomic_load(interrupt);
}

/* The long ways of the three functions below, most of whose calls are for a few bytes. */
bool bulk_move_pieces(const Interrupt *interrupt, void *to, const void *from, size_t size);
bool bulk_fill_pieces(const Interrupt *interrupt, void *to, size_t size, const void *element, size_t element_size);
bool bulk_compare_pieces(const Interrupt *interrupt, const void *left, const void *right, size_t size, int *order);

/* As memmove. */
static inline bool bulk_move(const Interrupt *interrupt, void *to, const void *from, size_t size) {
    if (size > BULK_PIECE_BYTES)
        return bulk_move_pieces(interrupt, to, from, size);
    memmove(to, from, size);
    return true;
}

/* Fills `size` bytes, a multiple of `element_size`, with copies of the element. */
static inline bool bulk_fill(const Interrupt *interrupt, void *to, size_t size, const void *element,
                             size_t element_size) {
    if (size > BULK_PIECE_BYTES || element_size > 1)
        return bulk_fill_pieces(interrupt, to, size, element, element_size);
    memset(to, *(const char *)element, size);
    return true;
}

/* As memcmp, which gives the order. */
static inline bool bulk_compare(const Interrupt *interrupt, const void *left, const void *right, size_t size,
                                int *order) {
    if (size > BULK_PIECE_BYTES)
        return bulk_compare_pieces(interrupt, left, right, size, order);
    *order = memcmp(left, right, size);
    return true;
}
