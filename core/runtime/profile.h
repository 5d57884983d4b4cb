/* A profile: what launches would cost a GPU with warps of 32 threads, for each line of each kernel. */
#pragma once

#include "core/runtime/trace.h"

/* Device memory moves in aligned sectors. Consecutive words of shared memory lie in consecutive banks. */
enum { PROFILE_SECTOR_BYTES = 32, PROFILE_BANKS = 32, PROFILE_BANK_BYTES = 4 };

/* Loads, stores, accesses, atomics and branches count once for each warp that makes them. An atomic is also a store. */
typedef enum Cost {
    COST_LOADS,
    COST_LOAD_TRANSACTIONS,
    COST_STORES,
    COST_STORE_TRANSACTIONS,
    COST_SHARED_ACCESSES,
    COST_BANK_CONFLICTS,
    COST_ATOMICS,
    COST_ATOMIC_CONFLICTS,
    COST_BRANCHES,
    COST_DIVERGENT_BRANCHES,
    COST_WARP_STEPS,   /* operations, for each warp that runs them */
    COST_THREAD_STEPS, /* and for each thread */
    COST_FLOPS,        /* for each thread */
    COST_COUNT,
} Cost;

typedef struct Costs {
    uint64_t of[COST_COUNT];
} Costs;

typedef struct ProfileLine {
    Span text; /* a whole line without its newline; the source is retained */
    Costs costs;
} ProfileLine;

typedef struct KernelProfile {
    char *name;
    Span span; /* the source is retained */
    size_t launches;
    LIST(ProfileLine) lines; /* the kernel's own in order, then those of its helpers */
    Costs total;
} KernelProfile;

/* {0} is empty. */
typedef struct Profile {
    LIST(KernelProfile) kernels; /* in the order of their first launches */
    Costs total;
    Diag mistake;          /* the first race or uninitialised read, even if the program caught its fault */
    Trace *trace;          /* or NULL; it is borrowed */
    struct Profile *outer; /* one that was being made when this one began, and that gets the same launches; or NULL */
} Profile;

/* Takes the costs of each node, by its id. */
void profile_add_launch(Profile *profile, const IrKernel *ir, const Costs *costs);
void profile_release(Profile *profile);
