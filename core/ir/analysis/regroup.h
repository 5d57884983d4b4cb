/* A second, slower way to bound an index, for when a guard tests a part of it that was not computed as such. */
#pragma once

#include "core/ir/analysis/formulas.h"

/* The range of an int32, which is at least as narrow as formula_range's. The search ends once it is within `wanted`. */
Range formula_regrouped_range(Formulas *formulas, Formula *formula, Range wanted);
