/* The foreign programs loaded on one device, found by their text and their kernel's name. The cache is bounded. */
#pragma once

#include "core/runtime/runtime.h"

enum { FOREIGN_CACHE_CAPACITY = 64 };

typedef struct ForeignProgram {
    ForeignCode code; /* its strings are in the signature's arena */
    Signature signature;
    Program *program;
} ForeignProgram;

/* {0} is empty. The most recently used comes first. */
typedef struct ForeignCache {
    ForeignProgram entries[FOREIGN_CACHE_CAPACITY];
    size_t count;
} ForeignCache;

/* Loads on a miss. The result is good until the next call; NULL means diag says why. */
const ForeignProgram *foreign_cache_get(Runtime *runtime, Device *device, const ForeignCode *code, Diag *diag);
void foreign_cache_destroy(ForeignCache *cache, Device *device);
