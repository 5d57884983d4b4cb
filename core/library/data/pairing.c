/* Compares each vector with the first that has a shape, or with the first of all while they are flat. */
#include "core/library/data/pairing.h"

#include <inttypes.h>
#include <string.h>

static void append_shape(Buffer *out, Shape shape) {
    for (int axis = 0; axis < shape.rank; axis++)
        buffer_printf(out, "%s%" PRId32, axis == 0 ? "(" : ", ", shape.axes[axis]);
    buffer_putc(out, ')');
}

static bool refuse_shapes(Vm *vm, const Pairing *pairing, const char *name, Shape shape) {
    Buffer given = {0}, earlier = {0};
    append_shape(&given, shape);
    append_shape(&earlier, pairing->shape);
    vm_fail(vm, "Invalid_argument", "%s: %s has the shape %s, but %s has %s; Vector.reshape gives another",
            pairing->who, name, given.data, pairing->name, earlier.data);
    buffer_release(&given);
    buffer_release(&earlier);
    return false;
}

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
    bool is_same = shape.rank == earlier.rank && memcmp(shape.axes, earlier.axes, sizeof shape.axes) == 0;
    return shape.rank == 1 || is_same || refuse_shapes(vm, pairing, name, shape);
}
