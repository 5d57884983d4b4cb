/* Reading the labels of a launch, for the builtins that take them. */
#pragma once

#include "core/runtime/geometry.h"
#include "core/vm/vm.h"

/* From the option that ?grid, ?block or ?threads gives. */
LaunchSize execute_size(Value option);
