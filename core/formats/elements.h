/* A vector's elements on the host, as files and pictures read them. */
#pragma once

#include "core/array/shape.h"
#include "core/base/bulk.h"
#include "core/types/kind.h"

/* It borrows its data. */
typedef struct Elements {
    const Kind *kind;
    Shape shape;
    const void *data;
    const Interrupt *interrupt; /* may be NULL */
} Elements;

/* For a loop over all the elements, which ends early on an interrupt. What it has made is then thrown away. */
static inline bool elements_go_on(const Elements *elements, size_t index) {
    return index < (size_t)elements->shape.length && !bulk_is_stopped(elements->interrupt, index);
}
static inline bool elements_are_interrupted(const Elements *elements) {
    return elements->interrupt && atomic_load(elements->interrupt);
}

static inline bool kind_holds_floats(const Kind *kind) {
    return scalar_is_float(kind->scalar);
}
/* Real ones. A bool counts as 0 or 1. */
static inline bool kind_holds_numbers(const Kind *kind) {
    return kind->scalar != SCALAR_NONE;
}
static inline const void *elements_at(const Elements *elements, size_t index) {
    return (const char *)elements->data + index * elements->kind->size;
}

/* For a kind that holds numbers. A large int64 is rounded. */
static inline double elements_number(const Elements *elements, size_t index) {
    return scalar_load_double(elements->kind->scalar, elements_at(elements, index));
}

/* For a kind that holds integers. */
static inline int64_t element_integer(const Kind *kind, const void *element) {
    return scalar_load_integer(kind->scalar, element);
}

/* Both store into a kind that holds numbers. They give false, and store nothing, if an integer would change or a
 * float would have to become one. A float is rounded to a narrower float, but never to infinity. */
bool element_store_integer(const Kind *kind, void *element, int64_t value);
bool element_store_float(const Kind *kind, void *element, double value);

/* For a kind that holds numbers: its least value at or above a finite number, and its greatest at or below one. They
 * are infinite where the kind has none. */
long double element_ceiling(const Kind *kind, long double number);
long double element_floor(const Kind *kind, long double number);
/* Stores a finite value that the kind has. */
void element_store_exact(const Kind *kind, void *element, long double value);

/* The largest difference between the numbers of two elements that have one type on the host. A NaN equals only a NaN,
 * and is infinitely far from any number, as two constructors are from each other. */
double element_distance(const Kind *kind_a, const void *a, const Kind *kind_b, const void *b);
