/* The programs compiled for one device. The cache holds no IR and no captured value, and is bounded. */
#pragma once

#include "core/runtime/runtime.h"

enum { PROGRAM_CACHE_CAPACITY = 256 };

typedef struct CachedProgram {
    uint64_t fingerprint[2];
    bool vectors_are_distinct;
    bool *proved; /* as in its IrVariant */
    Program *program;
    bool has_run;
} CachedProgram;

/* {0} is empty. The most recently used comes first. */
typedef struct ProgramCache {
    CachedProgram entries[PROGRAM_CACHE_CAPACITY];
    size_t count;
} ProgramCache;

/* Compiles on a miss. The result is good until the next call; NULL means diag says why. */
CachedProgram *program_cache_get(Runtime *runtime, Device *device, const IrKernel *ir, const IrVariant *variant,
                                 Diag *diag);
void program_cache_destroy(ProgramCache *cache, Device *device);
