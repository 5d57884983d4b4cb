/* A tally is a vector of integers that a kernel only combines values into, with one kind of atomic whose result it
 * ignores: a counter, or a histogram. The order cannot matter, so each worker may keep a copy and merge it in last. */
#pragma once

#include "core/runtime/backend.h"

enum { MAX_TALLIES = 4 };

typedef struct Tally {
    uint32_t slot;
    IrType type;
    IrAtomic atomic;
} Tally;

typedef struct Tallies {
    Tally items[MAX_TALLIES];
    int count;
} Tallies;

/* Whether any order and grouping of this atomic leaves the same value. */
bool tally_may_regroup(const IrNode *atomic);
/* The operand with which such an atomic changes nothing. */
IrBits tally_identity(IrAtomic atomic, IrType type);

size_t tallies_size(const Tallies *tallies, const LaunchVector *vectors);
/* The launch's vectors with a blank copy in place of each tally, until tallies_merge takes them back.
 * One worker at a time may merge. */
LaunchVector *tallies_copy(const Tallies *tallies, const LaunchVector *vectors, size_t count);
void tallies_merge(const Tallies *tallies, LaunchVector *copies, const LaunchVector *vectors);
