/* Vectors: elements that move between the host and the devices by themselves, and only when stale. */
#pragma once

#include "core/runtime/runtime.h"
#include "core/types/kind.h"

typedef enum Access {
    ACCESS_READ,
    ACCESS_WRITE,   /* reads too; every other copy becomes stale */
    ACCESS_REPLACE, /* the caller writes every element, so nothing need be copied first */
} Access;

/* A view of elements, which reshaped vectors share. */
typedef struct Vector {
    const Kind *kind;
    Shape shape;
    struct Storage *storage;
} Vector;

/* Zeros. NULL means diag says why. */
Vector *vector_create(Runtime *runtime, const Kind *kind, Shape shape, Diag *diag);
/* The shape has the same length. */
Vector *vector_reshape(const Vector *vector, Shape shape);
void vector_destroy(Vector *vector);
/* For a new vector whose first launch will write every element, so that no device need clear it. */
void vector_forgo_zeros(Vector *vector);
/* For a vector that will not be used again, so that devices need not wait for a collection to reuse its memory. */
void vector_discard(Vector *vector);

/* The current elements, aligned to 64 bytes and good until the next launch. NULL means diag says why. */
void *vector_host_data(Vector *vector, Access access, Diag *diag);
/* For a caller that will write every element unless an interrupt stops it. Once it has, it calls vector_host_data with
 * ACCESS_REPLACE; if it never does, each element is either new or as it was. NULL means diag says why. */
void *vector_begin_replacing(Vector *vector, Diag *diag);
/* Zeroes the elements, so that a device can do the same instead of being sent them. False if it was interrupted. */
bool vector_clear(Vector *vector);
/* Appends where the current elements are: "host", or devices by name. */
void vector_describe_location(const Vector *vector, Buffer *out);
/* Whether its only current copy was on a device that was lost. It refuses every access but ACCESS_REPLACE. */
bool vector_is_lost(const Vector *vector);

static inline size_t vector_size(const Vector *vector) {
    return (size_t)vector->shape.length * vector->kind->size;
}
