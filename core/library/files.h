/* A file that a builtin loads or saves whole: from a path as a value, and from its failure to an exception. */
#pragma once

#include "core/formats/file.h"
#include "core/library/handles.h"

/* Sets up a file for file_open or file_create. It borrows the path. */
File file_at(Vm *vm, Value path);
/* Closes the file. Gives the result unless the file failed, which raises Sys_error or Failure with its path. */
Value file_finish(Vm *vm, File *file, Value result);
/* A vector of zeros for a file's contents, which is rooted. Gives its elements, or NULL with a failure in the file if
 * there is no memory for it. */
void *file_new_vector(Vm *vm, File *file, const Kind *kind, Shape shape, Value *vector);
/* The names in a file, as a string list. It may raise. */
Value list_of_texts(Vm *vm, const char *const *texts, size_t count);
