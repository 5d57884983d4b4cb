/* Compiling a user's CUDA C with NVRTC, which is loaded at run time and for nothing else. */
#pragma once

#include "core/runtime/foreign_code.h"

typedef struct NvrtcTarget {
    int capability;     /* as cuda_capability gives it */
    int driver_version; /* 12040 for CUDA 12.4 */
} NvrtcTarget;

typedef struct NvrtcOutput {
    const char *ptx;
    const void *image; /* for the driver: machine code where NVRTC knows this GPU, else the PTX again */
    const char *entry; /* the kernel's name in the PTX; as it was asked for, if it names no kernel */
} NvrtcOutput;

/* The output lives in the arena. False means diag says why. */
bool nvrtc_compile(Arena *arena, const ForeignCode *code, NvrtcTarget target, NvrtcOutput *output, Diag *diag);
