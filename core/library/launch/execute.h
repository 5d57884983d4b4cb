/* What the builtins that launch share: reading labels and arguments, and raising a failure. */
#pragma once

#include "core/runtime/geometry.h"
#include "core/vm/vm.h"

/* From the option that ?grid, ?block or ?threads gives. */
LaunchSize execute_size(Value option);
/* The type that an argument's constructor names; IR_VOID for Vec, Int and Float. */
IrType execute_argument_width(Value argument);
/* Unit, or the exception that the result calls for. It takes the diagnostic. */
Value execute_conclude(Vm *vm, LaunchResult result, Diag *diag);
