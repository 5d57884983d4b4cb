/* The processor that code is made for: this one, or the one that ISAREK_CPU names. */
#pragma once

#include "backends/llvm/machine.h"

typedef struct Cpu {
    char *triple, *name, *features; /* as LLVM spells them */
    int lanes;                      /* 32-bit numbers in a vector register */
    int registers;
    bool has_mask_registers; /* otherwise a mask is a vector of 0 and -1, and masked stores are slow */
    const char *permute;     /* LLVM's intrinsic that picks a register's lanes by another's, or NULL */
    bool has_half_conversions;
    bool minimum_keeps_signalling_nan; /* and so does its maximum */
    bool foresees_runs;                /* of neighbouring scalars, so well that prefetching them costs time */
    bool runs_here;
} Cpu;

/* False means diag says why, and there is nothing to release. */
bool cpu_describe(Cpu *cpu, Diag *diag);
void cpu_release(Cpu *cpu);

/* ISAREK_THREADS, or the smaller of the affinity mask and the control group's quota. 0 means diag says why. */
int cpu_count_threads(Diag *diag);
