/* What the builtins that launch share: reading labels and arguments, and raising a failure. */
#pragma once

#include "core/runtime/geometry.h"
#include "core/vm/vm.h"

/* A kernel's arguments, and also its vectors once captured ones are counted. */
enum { MAX_LAUNCH_ARGUMENTS = 512 };

bool execute_check_count(size_t count, const char *what, Diag *diag);
/* From what ~grid, ~block or ~threads is given. Returning the size would cost a tenth of a small launch. */
void execute_read_size(Value value, LaunchSize *size);
void execute_read_optional_size(Value option, LaunchSize *size);
/* The type that an argument's constructor names; IR_VOID for Vec, Int, Float and Bool. */
IrType execute_argument_width(Value argument);
/* Unit, or the exception that the result calls for. It takes the diagnostic. */
Value execute_conclude(Vm *vm, LaunchResult result, Diag *diag);

/* All that a launch is told, but for the kernel's arguments. */
typedef struct LaunchOrder {
    struct Kernel *kernel;
    Device *device; /* NULL for the default */
    LaunchSizes sizes;
} LaunchOrder;

/* A direct call of a kernel. The caller keeps the kernel and the values rooted. */
Value execute_launch(Vm *vm, const LaunchOrder *order, const Value *values, size_t count);
