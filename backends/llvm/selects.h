/* Keeping a choice between floats a choice. */
#pragma once

#include "backends/llvm/unit.h"

/* For after the last pass, on a target whose minimum and maximum do not pass over a signalling NaN. */
void llvm_keep_float_selects(LlvmUnit *unit);
