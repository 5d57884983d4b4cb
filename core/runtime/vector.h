/* Vectors: views whose elements move between the host and the devices by themselves, and only when stale. */
#pragma once

#include "core/array/view.h"
#include "core/runtime/storage.h"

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
/* For a new vector of which every element is about to be written, so that nobody need clear it. */
void vector_forgo_zeros(const Vector *vector);
/* For a vector that will not be used again, nor any other view of its storage, so that its memory need not wait for a
 * collection to be reused. */
void vector_discard(const Vector *vector);

/* The first of the current elements, from which the strides lead to the others. It is good until the next launch or
 * copy. NULL means diag says why. */
void *vector_host_data(const Vector *vector, Access access, Diag *diag);

/* One element, by its distance from the first. The first two are for where nothing has to move, and otherwise give
 * NULL. The other two move as little as they can, and when they fail diag says why. */
static inline const void *vector_readable_element(const Vector *vector, ptrdiff_t distance) {
    const Storage *storage = vector->storage;
    return storage->host_is_current ? storage->host + (vector->offset + distance) * vector->kind->size : NULL;
}
static inline void *vector_writable_element(const Vector *vector, ptrdiff_t distance) {
    const Storage *storage = vector->storage;
    return storage->is_only_on_host ? storage->host + (vector->offset + distance) * vector->kind->size : NULL;
}
const void *vector_read_element(const Vector *vector, ptrdiff_t distance, Diag *diag);
bool vector_write_element(const Vector *vector, ptrdiff_t distance, const void *element, Diag *diag);

/* Of a vector that is read-only, for messages: "a broadcast". */
static inline const char *vector_why_read_only(const Vector *vector) {
    return vector->storage->is_borrowed ? "a read-only array" : "a broadcast";
}
/* Appends where the current elements are: "host", or devices by name. */
void vector_describe_location(const Vector *vector, Buffer *out);
/* Whether reading all of it would take a transfer. */
bool vector_is_only_on_device(const Vector *vector);
/* Whether its only current copy was on a device that was lost. It then takes nothing but a whole new set of elements.
 */
bool vector_is_lost(const Vector *vector);
