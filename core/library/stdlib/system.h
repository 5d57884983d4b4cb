/* What the builtins that call the operating system share. */
#pragma once

#include "core/vm/vm.h"

/* A string as a file's name. One that holds a NUL becomes "", which names no file. */
const char *system_path(Value string);
/* Raises Sys_error with errno's text, after the path unless that is NULL. */
Value system_fail(Vm *vm, const char *path);
/* The builtin Sys.command. */
Value system_command(Vm *vm, const Value *args);
