/* The runtime's objects as host values. */
#pragma once

#include "core/kernel/kernel.h"
#include "core/runtime/runtime.h"
#include "core/runtime/vector.h"
#include "core/vm/vm.h"

Value handle_of_kind(Vm *vm, const Kind *kind);
const Kind *handle_kind(Value kind);

Value handle_of_device(Vm *vm, Device *device);
Device *handle_device(Value device);

Kernel *handle_kernel(Value kernel);

/* Takes the vector. `weight` is the bytes that it adds to those already held. */
Value handle_of_vector(Vm *vm, Vector *vector, size_t weight);
/* A vector of zeros; it raises if the memory cannot be had. */
Value handle_new_vector(Vm *vm, const Kind *kind, Shape shape);
Vector *handle_vector(Value vector);
/* The vector's current elements on the host. NULL means an exception was raised. */
void *handle_host_data(Vm *vm, Value vector, Access access);

/* One element, to and from its bytes. Storing rounds floats and keeps the low byte for UInt8; on an int field that
 * does not fit it raises, and stores nothing. */
Value handle_load_element(Vm *vm, const Kind *kind, const void *element);
Value handle_store_element(Vm *vm, const Kind *kind, void *element, Value value);

/* Unpacks a 'size and gives its number of axes. The other axes become 1. */
int handle_size(Value size, int64_t axes[3]);
