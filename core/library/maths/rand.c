/* The module Rand on the host. The host has no float32 arithmetic to run maths_rand.ml with, so this takes the same
 * steps with the same roundings. */
#include "core/library/library.h"
#include "core/library/maths/rand_constants.h"

#include <math.h>

enum { PHILOX_ROUNDS = 10 };

typedef struct Words {
    uint32_t word[4];
} Words;

/* Of the seed and the index, only the low 32 bits count. */
static Words philox(const Value *args) {
    uint32_t key[2] = {(uint32_t)as_integer(args[0]), 0};
    Words c = {{(uint32_t)as_integer(args[1])}};
    for (int round = 0; round < PHILOX_ROUNDS; round++) {
        uint64_t first = UINT64_C(0xd2511f53) * c.word[0], second = UINT64_C(0xcd9e8d57) * c.word[2];
        c = (Words){{(uint32_t)(second >> 32) ^ c.word[1] ^ key[0], (uint32_t)second,
                     (uint32_t)(first >> 32) ^ c.word[3] ^ key[1], (uint32_t)first}};
        key[0] += 0x9e3779b9;
        key[1] += 0xbb67ae85;
    }
    return c;
}

static float horner(const float *coefficients, size_t count, float z) {
    float sum = coefficients[--count];
    while (count > 0)
        sum = fmaf(z, sum, coefficients[--count]);
    return sum;
}

static float logarithm(float x) {
    int e;
    float m = frexpf(x, &e);
    if (m < (float)M_SQRT1_2) {
        m *= 2;
        e--;
    }
    float f = m - 1;
    return fmaf((float)e, (float)M_LN2, fmaf(f * f, horner(LOG_TAIL, COUNT_OF(LOG_TAIL), f), f));
}

static Value rand_bits(Vm *vm, const Value *args) {
    (void)vm;
    return value_int32((int32_t)philox(args).word[0]);
}

static Value rand_uniform(Vm *vm, const Value *args) {
    return vm_float(vm, (philox(args).word[0] >> 8) * 0x1p-24);
}

static Value rand_normal(Vm *vm, const Value *args) {
    Words words = philox(args);
    float radius = sqrtf(-8 * logarithm((float)(words.word[1] >> 1 | 1) * 0x1p-31f));
    float angle = (float)(int32_t)words.word[2] * (float)(M_PI_4 * 0x1p-31), z = angle * angle;
    float sine = fmaf(angle * z, horner(SIN_TAIL, COUNT_OF(SIN_TAIL), z), angle);
    float cosine = fmaf(z, horner(COS_TAIL, COUNT_OF(COS_TAIL), z), 1);
    return vm_float(vm, radius * sine * cosine);
}

static const Builtin builtins[] = {
    {.name = "Rand.bits",
     .type = "'integer -> 'integer -> int32",
     .doc = "Rand.bits seed i is 32 random bits, the same on the host and on every device.",
     .call = rand_bits},
    {.name = "Rand.uniform",
     .type = "'integer -> 'integer -> float",
     .doc = "Rand.uniform seed i is the number i of that seed's stream, in [0, 1).",
     .call = rand_uniform},
    {.name = "Rand.normal",
     .type = "'integer -> 'integer -> float",
     .doc = "Rand.normal seed i is normally distributed, with mean 0 and deviation 1.",
     .call = rand_normal},
};

const LibraryModule rand_module = {"Rand", LIBRARY_BUILTINS(builtins)};
