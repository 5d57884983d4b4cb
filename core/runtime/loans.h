/* Memory that is shared with a host program: its arrays as vectors, and vectors as its arrays.
 *
 * A shared storage has a home, on the host or on one device, where the other program reads and writes it between the
 * engine's turns. During a turn it moves like any other. False or NULL means diag says why. */
#pragma once

#include "core/runtime/vector.h"

/* The addresses from `low` to just before `high`. An empty one is all NULL. */
typedef struct Extent {
    char *low, *high;
} Extent;

static inline bool extents_meet(Extent a, Extent b) {
    return a.low < b.high && b.low < a.high;
}

typedef struct Loan {
    Vector view; /* its kind, rank, axes, strides and is_read_only */
    char *first;
    Extent extent;  /* holds the view, and lies a whole number of elements from `first` */
    Device *device; /* NULL for the host */
    void (*release)(void *owner);
    void *owner;
} Loan;

/* Unless it fails, it takes over the release. Memory that a shared storage already has becomes a view of that. */
Vector *loans_borrow(Runtime *runtime, const Loan *loan, Diag *diag);
Device *loans_find_cuda(Runtime *runtime, int ordinal, Diag *diag);
/* The device where a shared vector is at home, or NULL. */
Device *loans_home(const Vector *vector);

/* Where lending it would move nothing: its home, or a device that alone has it and can share it; or NULL. */
Device *loans_natural_place(const Vector *vector);
bool loans_can_lend(const Vector *vector, const Device *device);
/* Gives the address of its first element there, and a view that is for loans_end_lending. */
Vector *loans_lend(const Vector *vector, Device *device, void **first, Diag *diag);
void loans_end_lending(Vector *lent);

/* As a turn starts, only each home is current; and before it ends, each home is made so again. */
void loans_take_over(Runtime *runtime);
bool loans_hand_back(Runtime *runtime, Diag *diag);

/* For the rest of this folder: whether two storages are apart only in name; and the end of one that was borrowed. */
bool loans_aliases(const Storage *a, const Storage *b);
void loans_forget(Storage *storage);
