/* Compares each vector with the first that has a shape, or with the first of all while they are flat. */
#include "core/library/data/pairing.h"

#include <inttypes.h>

bool pairing_add(Vm *vm, Pairing *pairing, const char *name, Shape shape) {
    Shape earlier = pairing->shape;
    if (pairing->name && shape.length != earlier.length)
        return refuse(vm, "%s: %s has %" PRId32 " elements, but %s has %" PRId32, pairing->who, name, shape.length,
                      pairing->name, earlier.length);
    if (!pairing->name || (earlier.rank == 1 && shape.rank > 1)) {
        pairing->name = name;
        pairing->shape = shape;
        return true;
    }
    return shape.rank == 1 || shape_equal(&shape, &earlier) ||
           refuse(vm, "%s: %s has the shape %s, but %s has %s; Vector.reshape gives another", pairing->who, name,
                  shape_text(&shape).text, pairing->name, shape_text(&earlier).text);
}
