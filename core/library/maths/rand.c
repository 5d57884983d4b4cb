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
static Words philox(const Value *args, uint32_t second_counter) {
    uint32_t key[2] = {(uint32_t)as_integer(args[0]), 0};
    Words c = {{(uint32_t)as_integer(args[1]), second_counter}};
    for (int round = 0; round < PHILOX_ROUNDS; round++) {
        uint64_t first = UINT64_C(0xd2511f53) * c.word[0], second = UINT64_C(0xcd9e8d57) * c.word[2];
        c = (Words){{(uint32_t)(second >> 32) ^ c.word[1] ^ key[0], (uint32_t)second,
                     (uint32_t)(first >> 32) ^ c.word[3] ^ key[1], (uint32_t)first}};
        key[0] += 0x9e3779b9;
        key[1] += 0xbb67ae85;
    }
    return c;
}

/* A width of floats, whose values are all held as doubles. */
typedef struct Width {
    bool is_float32;
    const double *log_tail, *sin_tail, *cos_tail;
} Width;

static const Width FLOAT32 = {true, LOG_TAIL32, SIN_TAIL32, COS_TAIL32};
static const Width FLOAT64 = {false, LOG_TAIL64, SIN_TAIL64, COS_TAIL64};

static double rounded(const Width *width, double x) {
    return width->is_float32 ? (float)x : x;
}

static double fused(const Width *width, double a, double b, double c) {
    return width->is_float32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
}

static double horner(const Width *width, const double *coefficients, double z) {
    double sum = *coefficients;
    while (*++coefficients != 0)
        sum = fused(width, z, sum, *coefficients);
    return sum;
}

static double logarithm(const Width *width, double x) {
    int e;
    double m = frexp(x, &e);
    if (m < rounded(width, M_SQRT1_2)) {
        m *= 2;
        e--;
    }
    double f = m - 1;
    return fused(width, e, M_LN2, fused(width, f * f, horner(width, width->log_tail, f), f));
}

/* Of a fraction between 0 and 1, and an angle within pi/4 of 0. */
static double box_muller(const Width *width, double fraction, double angle) {
    double radius = rounded(width, sqrt(-8 * logarithm(width, fraction))), z = rounded(width, angle * angle);
    double sine = fused(width, angle * z, horner(width, width->sin_tail, z), angle);
    double cosine = fused(width, z, horner(width, width->cos_tail, z), 1);
    return rounded(width, rounded(width, radius * sine) * cosine);
}

static double fine_fraction(uint32_t high, uint32_t low) {
    return ((high >> 6) * 0x1p26 + (low >> 6) + 0.5) * 0x1p-52;
}

static Value rand_bits(Vm *vm, const Value *args) {
    (void)vm;
    return value_int32((int32_t)philox(args, 0).word[0]);
}

static Value rand_uniform(Vm *vm, const Value *args) {
    return vm_float(vm, (philox(args, 0).word[0] >> 8) * 0x1p-24);
}

static Value rand_uniform64(Vm *vm, const Value *args) {
    Words words = philox(args, 0);
    return vm_float(vm, fine_fraction(words.word[0], words.word[1]));
}

static Value rand_normal(Vm *vm, const Value *args) {
    Words words = philox(args, 0);
    float fraction = (float)(words.word[1] >> 1 | 1) * 0x1p-31f;
    float angle = (float)(int32_t)words.word[2] * (float)(M_PI_4 * 0x1p-31);
    return vm_float(vm, box_muller(&FLOAT32, fraction, angle));
}

static Value rand_normal64(Vm *vm, const Value *args) {
    Words words = philox(args, 1);
    double angle = (fine_fraction(words.word[2], words.word[3]) - 0.5) * M_PI_2;
    return vm_float(vm, box_muller(&FLOAT64, fine_fraction(words.word[0], words.word[1]), angle));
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
    {.name = "Rand.uniform64",
     .type = "'integer -> 'integer -> float",
     .doc = "As Rand.uniform, but of 52 random bits, and never 0 or 1.",
     .call = rand_uniform64},
    {.name = "Rand.normal64",
     .type = "'integer -> 'integer -> float",
     .doc = "As Rand.normal, with the precision of a float64.",
     .call = rand_normal64},
};

const LibraryModule rand_module = {"Rand", LIBRARY_BUILTINS(builtins)};
