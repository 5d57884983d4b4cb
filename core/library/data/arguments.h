/* What Display, Npy, Png and Csv share: reading their arguments, and turning a file's failure into an exception.
 *
 * `who` names the builtin in messages. A call that gives false has raised an exception. */
#pragma once

#include "core/formats/elements.h"
#include "core/formats/file.h"
#include "core/library/handles.h"

#define refuse(vm, ...) (vm_fail(vm, "Invalid_argument", __VA_ARGS__), false)

static inline Value option_value(Value some) {
    return as_fields(some)[0];
}
static inline Value list_head(Value cons) {
    return as_fields(cons)[0];
}
static inline Value list_tail(Value cons) {
    return as_fields(cons)[1];
}

/* The elements are good until the next launch. */
bool read_elements(Vm *vm, Value vector, Elements *elements);
bool read_numbers(Vm *vm, const char *who, Value vector, Elements *elements);
bool check_numbers(Vm *vm, const char *who, const Kind *kind);
/* A string that serves as a title or a name, and so will be copied. */
bool check_label(Vm *vm, const char *who, Value text);

/* The size of a picture whose pixels have `channels` elements each: from an optional ~width, else from the shape.
 * It has from 1 to `limit` pixels. */
bool read_picture_size(Vm *vm, const char *who, Value width, Shape shape, int channels, size_t limit, Picture *picture);
/* The same for a UInt8 vector of red, green and blue, whose bytes the picture then borrows. */
bool read_rgb(Vm *vm, const char *who, Value width, Value bytes, size_t limit, Picture *picture);
Shape picture_shape(const Picture *picture);

/* Sets up a file for file_open or file_create. It borrows the path. */
File file_at(Vm *vm, Value path);
/* Closes the file. Gives the result unless the file failed, which raises Sys_error or Failure with its path. */
Value file_finish(Vm *vm, File *file, Value result);
/* A vector with a copy of the data. */
Value vector_of_data(Vm *vm, const Kind *kind, Shape shape, const void *data);
