/* Exhaustiveness, for checkers other than the host's. */
#pragma once

#include "core/syntax/ast.h"

/* Gives a value that no case matches, as a pattern in the arena, or NULL if there is none. The patterns are resolved
 * and have one type. False if the match is too intricate to tell. */
bool coverage_find_gap(Arena *arena, const Case *cases, size_t count, const char **gap);
