/* Vectors as pictures, for Display and Png. As in arguments.h, a call that gives false has raised an exception. */
#pragma once

#include "core/vm/vm.h"

/* The size of a picture whose pixels have `channels` elements each: from an optional ~width, else from the shape.
 * It has from 1 to `limit` pixels. */
bool read_picture_size(Vm *vm, const char *who, Value width, Shape shape, int channels, size_t limit, Picture *picture);
/* The same for a UInt8 vector of red, green and blue, whose bytes the picture then borrows. */
bool read_rgb(Vm *vm, const char *who, Value width, Value bytes, size_t limit, Picture *picture);
Shape picture_shape(const Picture *picture);
