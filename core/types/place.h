/* __FILE__, __LINE__, __LOC__ and __POS__, which stand for the place where they are written. */
#pragma once

#include "core/types/state.h"

/* Turns a variable that has one of those names into its constant, which is still to be checked. False for any other. */
bool replace_with_place(Infer *infer, Expr *variable);
