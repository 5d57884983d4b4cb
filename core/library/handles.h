/* Vectors, their kinds and their sizes as host values. */
#pragma once

#include "core/runtime/vector.h"
#include "core/vm/vm.h"

Value handle_of_kind(Vm *vm, const Kind *kind);
const Kind *handle_kind(Value kind);

/* Takes the vector. `weight` is the bytes that it adds to those already held. */
Value handle_of_vector(Vm *vm, Vector *vector, size_t weight);
/* A vector of zeros; it raises if the memory cannot be had. */
Value handle_new_vector(Vm *vm, const Kind *kind, Shape shape);
/* Likewise, with a copy of the data. */
Value handle_copy_to_vector(Vm *vm, const Kind *kind, Shape shape, const void *data);
Vector *handle_vector(Value vector);
/* The vector's current elements on the host. NULL means an exception was raised. */
void *handle_host_data(Vm *vm, Value vector, Access access);
/* As vector_begin_replacing. NULL means an exception was raised. */
void *handle_begin_replacing(Vm *vm, Value vector);

/* Unpacks a 'size and gives its number of axes. The other axes become 1. */
int handle_size(Value size, int64_t axes[3]);
