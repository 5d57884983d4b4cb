/* The runtime's objects as host values. */
#pragma once

#include "core/runtime/runtime.h"
#include "core/runtime/vector.h"
#include "core/vm/vm.h"

Value handle_of_kind(Vm *vm, const Kind *kind);
const Kind *handle_kind(Value kind);

Value handle_of_device(Vm *vm, Device *device);
Device *handle_device(Value device);

/* A vector of zeros; it raises if the memory cannot be had. */
Value handle_new_vector(Vm *vm, const Kind *kind, Shape shape);
Vector *handle_vector(Value vector);
/* The vector's current elements on the host. NULL means an exception was raised. */
void *handle_host_data(Vm *vm, Value vector, Access access);

/* One element, to and from its bytes. Storing rounds floats; it raises on an int that does not fit. */
Value handle_load_element(Vm *vm, const Kind *kind, const void *element);
Value handle_store_element(Vm *vm, const Kind *kind, void *element, Value value);
