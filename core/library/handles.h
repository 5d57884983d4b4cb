/* Vectors, their kinds and their sizes as host values. */
#pragma once

#include "core/runtime/vector.h"
#include "core/vm/vm.h"

/* For a function that gives false when it has raised an exception. */
#define refuse(vm, ...) (vm_fail(vm, "Invalid_argument", __VA_ARGS__), false)

Value handle_of_kind(Vm *vm, const Kind *kind);
const Kind *handle_kind(Value kind);

/* Takes the vector. `weight` is the bytes that it adds to those already held. */
Value handle_of_vector(Vm *vm, Vector *vector, size_t weight);
/* A new value for a view of an existing vector. */
Value handle_of_view(Vm *vm, Vector view);
/* A new vector with the same shape and elements. It may raise. */
Value handle_of_copy(Vm *vm, const Vector *source);
/* A vector of zeros; it raises if the memory cannot be had. */
Value handle_new_vector(Vm *vm, const Kind *kind, Shape shape);
/* Likewise, with a copy of the data. */
Value handle_copy_to_vector(Vm *vm, const Kind *kind, Shape shape, const void *data);
Vector *handle_vector(Value vector);
/* The vector's current elements on the host, in row-major order. A view that is not contiguous can only be read this
 * way, and gives a copy that lasts until the builtin returns. NULL means an exception was raised. */
void *handle_host_data(Vm *vm, Value vector, Access access);
/* False means that it is a broadcast, and an exception was raised. `who` names the function, or is NULL. */
bool handle_check_writable(Vm *vm, const char *who, const Vector *vector);

/* Unpacks a 'size and gives its number of axes. The other axes become 1. */
int handle_size(Value size, int64_t axes[SHAPE_MAX_RANK]);
