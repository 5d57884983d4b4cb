/* From a finished LLVM module to code for a target. A failure inside LLVM is a diagnostic, never an exit. */
#pragma once

#include "backends/llvm/unit.h"

#include <llvm-c/Error.h>

/* Registers LLVM's targets on first use. The caller owns the result (LLVMDisposeTargetMachine), which one thread may
 * use at a time; NULL means diag says why. */
LLVMTargetMachineRef llvm_machine_create(const char *triple, const char *cpu, const char *features,
                                         LLVMCodeGenOptLevel level, Diag *diag);

/* Runs a list of passes as `opt -passes=` spells it. Builds with assertions verify the module first. */
bool llvm_run_passes(LlvmUnit *unit, const char *passes, Diag *diag);
/* Appends the module as LLVM IR. */
void llvm_print(LlvmUnit *unit, Buffer *out);
/* Appends the module as assembly (which is PTX on NVIDIA's target) or as an object file. */
bool llvm_emit(LlvmUnit *unit, LLVMCodeGenFileType kind, Buffer *out, Diag *diag);

/* Consumes an error, which may be NULL. False means diag says what it was. */
bool llvm_check(LLVMErrorRef error, Diag *diag);
