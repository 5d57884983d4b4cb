/* What recent launches have proved, so that a repeated launch does not read its kernel again.
 *
 * A loop of launches often changes a scalar each time, such as a row or a seed. So the memo also tries to prove the
 * same for a range of that scalar, which then serves the launches that follow. */
#pragma once

#include "core/ir/analysis/range.h"
#include "core/runtime/launch.h"

enum { PROOF_MEMO_SIZE = 64 };

/* The grid's three sizes and then each scalar, lengths among them. A float counts as 0. */
typedef LIST(Range) LaunchRanges;

typedef struct Proofs {
    uint64_t fingerprint[2];
    double brief_work;
    LaunchRanges ranges; /* of the launches that these hold for; empty in a place that is free */
    bool *proved;        /* for each node, whether its check can be dropped */
    double work;         /* a bound on a launch's operations */
} Proofs;

/* A kernel's proofs for ranges, which grow as launches fall outside them. */
typedef struct WideProofs {
    Proofs proofs;
    int failures; /* to widen them, in a row */
    int pause;    /* the misses to let pass before trying again */
} WideProofs;

/* {0} is empty. A launch has one place in each table, by its hash and by its kernel's. */
typedef struct ProofMemo {
    Proofs exact[PROOF_MEMO_SIZE];
    WideProofs wide[PROOF_MEMO_SIZE];
    LaunchRanges wanted;
    Proofs trial;
} ProofMemo;

/* What ir_prove gives, good until the next call. NULL means diag says why. */
const Proofs *proof_memo_get(Runtime *runtime, const LaunchRequest *request, Diag *diag);
void proof_memo_release(ProofMemo *memo);
