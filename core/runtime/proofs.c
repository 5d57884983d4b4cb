/* The memo of proofs. */
#include "core/runtime/proofs.h"

#include "core/runtime/compile.h"
#include "core/runtime/state.h"

#include <stdlib.h>
#include <string.h>

static void make_key(ProofKey *key, const LaunchRequest *request) {
    const IrKernel *ir = request->ir;
    key->count = 0;
    LIST_PUSH(NULL, key, (uint64_t)request->device->brief_work);
    for (size_t i = 0; i < COUNT_OF(ir->fingerprint); i++)
        LIST_PUSH(NULL, key, ir->fingerprint[i]);
    for (int axis = 0; axis < 3; axis++)
        LIST_PUSH(NULL, key, request->geometry.grid[axis]);
    for (size_t i = 0; i < ir->params.count; i++)
        if (ir_type_is_integer(ir->params.items[i].type))
            LIST_PUSH(NULL, key, request->scalars[i]);
}

static size_t place_of(const ProofKey *key) {
    uint64_t hash = 0;
    for (size_t i = 0; i < key->count; i++)
        hash = (hash + key->items[i]) * 0x9e3779b97f4a7c15;
    return (hash >> 40) % PROOF_MEMO_SIZE;
}

const Proofs *proof_memo_get(Runtime *runtime, const LaunchRequest *request, Diag *diag) {
    ProofMemo *memo = &runtime->proofs;
    make_key(&memo->wanted, request);
    ProofKey wanted = memo->wanted;
    Proofs *proofs = &memo->places[place_of(&wanted)];
    if (proofs->key.count == wanted.count && !memcmp(proofs->key.items, wanted.items, wanted.count * sizeof(uint64_t)))
        return proofs;
    memo->wanted = proofs->key;
    proofs->key = wanted;
    proofs->proved = memory_resize(proofs->proved, request->ir->node_count + 1);
    if (compile_proofs(runtime, request, proofs->proved, &proofs->work, diag))
        return proofs;
    proofs->key.count = 0;
    return NULL;
}

void proof_memo_release(ProofMemo *memo) {
    for (size_t i = 0; i < PROOF_MEMO_SIZE; i++) {
        free(memo->places[i].key.items);
        free(memo->places[i].proved);
    }
    free(memo->wanted.items);
}
