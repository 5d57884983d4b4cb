/* A file that a builtin loads or saves whole: from a path as a value, and from its failure to an exception. */
#pragma once

#include "core/formats/file.h"
#include "core/vm/vm.h"

/* Sets up a file for file_open or file_create. It borrows the path. */
File file_at(Vm *vm, Value path);
/* Closes the file. Gives the result unless the file failed, which raises Sys_error or Failure with its path. */
Value file_finish(Vm *vm, File *file, Value result);
