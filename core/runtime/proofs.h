/* What recent launches have proved, so that a repeated launch does not read its kernel again. */
#pragma once

#include "core/runtime/launch.h"

enum { PROOF_MEMO_SIZE = 64 };

typedef LIST(uint64_t) ProofKey;

typedef struct Proofs {
    /* The kernel's fingerprint, the device's brief_work, the grid, and the integer scalars, lengths among them. */
    ProofKey key;
    bool *proved; /* for each node, whether its check can be dropped */
    double work;  /* a bound on the launch's operations */
} Proofs;

/* {0} is empty. A launch has one place, by its hash. */
typedef struct ProofMemo {
    Proofs places[PROOF_MEMO_SIZE];
    ProofKey wanted;
} ProofMemo;

/* What ir_prove gives, good until the next call. NULL means diag says why. */
const Proofs *proof_memo_get(Runtime *runtime, const LaunchRequest *request, Diag *diag);
void proof_memo_release(ProofMemo *memo);
