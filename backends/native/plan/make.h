/* The way into this folder. */
#pragma once

#include "backends/native/plan/plan.h"

/* For one thread, counting one iteration of each long loop. */
typedef struct Workload {
    uint64_t operations;
    uint64_t looping; /* those of them in long loops, counted again for each loop around them */
    bool has_long_loops;
} Workload;

Workload plan_measure(const IrKernel *kernel);
/* Takes a kernel that was specialised for native_target, and plans a copy of it. False means diag says why. */
bool plan_make(Plan *plan, Arena *arena, const IrKernel *kernel, const Cpu *cpu, Goal goal, Diag *diag);
