/* Reading and checking a builtin's arguments.
 *
 * `who` names the builtin in messages. A call that gives false has raised an exception. */
#pragma once

#include "core/formats/elements.h"
#include "core/library/handles.h"

/* The elements of any view, in row-major order. They are good until the next launch, or until the builtin returns. */
bool read_elements(Vm *vm, Value vector, Elements *elements);
bool read_numbers(Vm *vm, const char *who, Value vector, Elements *elements);
/* For a picture or a chart, which shows complex numbers by their magnitudes. */
bool read_drawn_numbers(Vm *vm, const char *who, Value vector, Elements *elements);
bool check_numbers(Vm *vm, const char *who, const Kind *kind);
/* A string that serves as a title or a name, and so will be copied. */
bool check_label(Vm *vm, const char *who, Value text);

/* These three make a shape that a vector can have: from the lengths of its axes, from a 'size, and from an int list. */
bool check_shape(Vm *vm, const char *who, int rank, const int64_t *axes, Shape *shape);
bool read_shape_size(Vm *vm, const char *who, Value size, Shape *shape);
bool read_shape_list(Vm *vm, const char *who, Value list, Shape *shape);
