/* From IR to PTX, through LLVM. It needs no driver. */
#pragma once

#include "core/ir/passes.h"

#include <llvm-c/TargetMachine.h>

/* Capabilities count as major times 10 plus minor. The driver compiles PTX for one GPU on any later one, and nothing
 * that kernels use is newer than PTX_NEWEST. */
enum { PTX_OLDEST = 50, PTX_NEWEST = 70 };

IrTarget ptx_target(int capability);
/* As llvm_machine_create. */
LLVMTargetMachineRef ptx_machine_create(int capability, Diag *diag);
/* Appends a module for IR that was specialised for ptx_target, and in `entry` the name of its one function. */
bool ptx_compile(LLVMTargetMachineRef machine, const IrKernel *ir, Buffer *entry, Buffer *out, Diag *diag);
/* Appends the PTX for any kernel, below a comment on how to launch it. */
bool ptx_show(const IrKernel *ir, Buffer *out, Diag *diag);
