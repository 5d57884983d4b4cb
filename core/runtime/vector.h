/* Vectors: elements that move between the host and the devices by themselves, and only when stale. */
#pragma once

#include "core/array/view.h"
#include "core/runtime/runtime.h"

typedef enum Access {
    ACCESS_READ,
    ACCESS_WRITE,   /* reads too; every other copy becomes stale */
    ACCESS_REPLACE, /* the caller writes every element, so nothing need be copied first */
} Access;

/* Zeros. NULL means diag says why. */
Vector *vector_create(Runtime *runtime, const Kind *kind, Shape shape, Diag *diag);
/* A view of an existing vector, which keeps the storage alive until it is destroyed too. */
Vector *vector_share(Vector view);
/* It may be NULL. */
void vector_destroy(Vector *vector);
/* For a new vector whose first launch will write every element, so that no device need clear it. */
void vector_forgo_zeros(const Vector *vector);
/* For a vector that will not be used again, so that devices need not wait for a collection to reuse its memory. */
void vector_discard(const Vector *vector);

/* The first of the current elements, from which the strides lead to the others. It is good until the next launch. NULL
 * means diag says why. */
void *vector_host_data(const Vector *vector, Access access, Diag *diag);
/* For a caller that will write every element unless an interrupt stops it. Once it has, it calls vector_host_data with
 * ACCESS_REPLACE; if it never does, each element is either new or as it was. NULL means diag says why. */
void *vector_begin_replacing(const Vector *vector, Diag *diag);
/* Zeroes the elements, so that a device can do the same instead of being sent them. False if it was interrupted. */
bool vector_clear(const Vector *vector);
/* Appends where the current elements are: "host", or devices by name. */
void vector_describe_location(const Vector *vector, Buffer *out);
/* Whether its only current copy was on a device that was lost. It refuses every access but ACCESS_REPLACE. */
bool vector_is_lost(const Vector *vector);
