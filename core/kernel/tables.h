/* Bringing a table's vector up to date for a launch. */
#pragma once

#include "core/kernel/lower/table.h"
#include "core/runtime/runtime.h"

/* `root` is the host's array, which fits the table's outline; a literal has none. False means diag says why. */
bool table_refresh(Runtime *runtime, Table *table, Value root, Diag *diag);
