/* Fitting a launch's arguments to the parameters that a foreign kernel declares. */
#pragma once

#include "core/runtime/foreign.h"

/* Gives a value for each parameter, all but the vectors' buffers. Vectors keep their order. NULL means diag says what
 * does not fit. */
ForeignValue *foreign_arguments_fit(Arena *arena, const ForeignRequest *request, const Signature *signature,
                                    Diag *diag);
