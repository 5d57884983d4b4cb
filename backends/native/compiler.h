/* From a kernel's IR to machine code in this process. One thread at a time may use a compiler. */
#pragma once

#include "backends/native/plan/make.h"
#include "backends/native/run/routine.h"

#include <llvm-c/LLJIT.h>

typedef struct Compiler {
    const Cpu *cpu;
    LLVMTargetMachineRef machines[EFFORT_FULL + 1];
    LLVMOrcLLJITRef jit; /* made when code is first loaded */
    unsigned long loaded;
    const Interrupt *interrupt; /* stops the loading of a large kernel; may be NULL */
} Compiler;

typedef struct Executable {
    Routine routine;
    LLVMOrcResourceTrackerRef tracker;
} Executable;

/* Wherever these return false, diag says why. The cpu is borrowed. */
bool compiler_open(Compiler *compiler, const Cpu *cpu, Diag *diag);
/* After every executable is released. */
void compiler_close(Compiler *compiler);

/* Both take a kernel that was specialised for native_target. */
bool compiler_load(Compiler *compiler, const IrKernel *ir, Goal goal, Executable *executable, Diag *diag);
bool compiler_show(Compiler *compiler, const IrKernel *ir, bool as_assembly, Buffer *out, Diag *diag);
void executable_release(Executable *executable);
