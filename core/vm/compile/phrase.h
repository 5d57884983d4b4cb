/* The way into the bytecode compiler: a checked phrase is compiled, and run at once. */
#pragma once

#include "core/vm/vm.h"

/* Stores the values of the globals that the phrase binds. `arena` holds its syntax and receives its code, and `owner`
 * is a value that holds the arena: each function of the phrase keeps that alive.
 * Returns the value of an expression or of `let _ = e`, else unit; or VALUE_RAISED. */
Value phrase_run(Vm *vm, Value owner, Arena *arena, Item *item);
