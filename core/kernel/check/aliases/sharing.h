/* What the alias analysis knows at one point of a kernel: which copies of mutable fields may be one field on the host,
 * and which of them have missed a write.
 *
 * A slot stands for one mutable field of one value. Knowledge is a set of facts, and the empty set is also what holds
 * where control cannot come, so that joining two paths is a union. */
#pragma once

#include "core/kernel/code/term.h"

typedef uint32_t Slot;
enum { NO_SLOT = 0 };

/* Either `slot` and `other` may be one field, which is recorded both ways round; or `slot` may have missed `write`. */
typedef struct Fact {
    Slot slot, other;
    const Term *write;
} Fact;

/* On the heap. {0} is empty. */
typedef LIST(Fact) Sharing;

Sharing sharing_clone(const Sharing *sharing);
/* Adds the facts of `other`, and releases it. Afterwards no fact is there twice, so counts can be compared. */
void sharing_join(Sharing *sharing, Sharing other);
/* Drops all that is known of the slots from `first` up to but excluding `end`. */
void sharing_forget(Sharing *sharing, Slot first, Slot end);
/* Adds that `to` may be a copy of `from`. */
void sharing_copy(Sharing *sharing, Slot to, Slot from);
/* Adds that a slot which stands for many elements may have one field in two of them. */
void sharing_repeat(Sharing *sharing, Slot slot);
/* All the other copies of the slot miss this write. */
void sharing_write(Sharing *sharing, Slot slot, const Term *write);
/* The slot has been given a new value, so what it missed no longer matters. */
void sharing_refresh(Sharing *sharing, Slot slot);
/* A write that the slot may have missed, or NULL. */
const Term *sharing_missed_write(const Sharing *sharing, Slot slot);
/* Whether the slot may be one field with any from `first` up to but excluding `end`. */
bool sharing_meets(const Sharing *sharing, Slot slot, Slot first, Slot end);
