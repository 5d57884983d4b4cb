/* Views as the arguments of foreign code, which knows only pointers to whole vectors.
 *
 * Each view is packed into a vector of its own for the launch, and unpacked after it. False means diag says why. */
#pragma once

#include "core/runtime/foreign.h"

typedef struct PackedView {
    const Vector *view;
    size_t number; /* of its first argument, counting from 1 */
    Vector *packed;
    Vector *before; /* the same again, where it matters which elements the kernel changes; or NULL */
} PackedView;

/* {0} is empty. */
typedef struct PackedViews {
    LIST(PackedView) views;
} PackedViews;

/* Replaces the views among the arguments. Either way, the caller releases the result. */
bool foreign_views_pack(PackedViews *packed, ForeignArgument *arguments, size_t count, Diag *diag);
/* For a kernel that ran. It fails if that wrote a broadcast. */
bool foreign_views_unpack(const PackedViews *packed, const char *kernel, Diag *diag);
void foreign_views_release(PackedViews *packed);
