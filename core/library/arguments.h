/* Reading and checking a builtin's arguments.
 *
 * `who` names the builtin in messages. A call that gives false has raised an exception. */
#pragma once

#include "core/formats/elements.h"
#include "core/library/handles.h"

#define refuse(vm, ...) (vm_fail(vm, "Invalid_argument", __VA_ARGS__), false)

/* The elements are good until the next launch. */
bool read_elements(Vm *vm, Value vector, Elements *elements);
bool read_numbers(Vm *vm, const char *who, Value vector, Elements *elements);
bool check_numbers(Vm *vm, const char *who, const Kind *kind);
/* A string that serves as a title or a name, and so will be copied. */
bool check_label(Vm *vm, const char *who, Value text);
