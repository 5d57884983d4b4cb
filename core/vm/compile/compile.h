/* The bytecode compiler: from a checked phrase to a function that runs it. */
#pragma once

#include "core/vm/vm.h"

/* The function takes unit. Its code lies in `arena`, and keeps `owner` alive. VALUE_RAISED means diag says why. */
Value compile_phrase(Vm *vm, Value owner, Arena *arena, Item *item, Diag *diag);
