/* Vectors that are taken side by side, as the lines of a plot and the columns of a file are. They have one length, and
 * those that are not flat have one shape. */
#pragma once

#include "core/library/arguments.h"

/* Start with the first field, which begins each message. */
typedef struct Pairing {
    const char *who;
    const char *name; /* of the vector that the next is compared with; NULL before the first */
    Shape shape;
} Pairing;

/* Raises Invalid_argument, and gives false, if the vector does not go with those before it. It borrows the name. */
bool pairing_add(Vm *vm, Pairing *pairing, const char *name, Shape shape);
