/* Random's generator: L64X128 of Steele and Vigna (2021), seeded through MD5, so that a seed gives OCaml's numbers. */
#include "core/base/bulk.h"
#include "core/library/library.h"

#include <math.h>
#include <string.h>
#include <sys/random.h>

extern const char embedded_random_ml[];

/* Kept in the bytes of a string. */
typedef struct Generator {
    uint64_t increment, linear, x[2];
} Generator;

/* One 64-byte block of RFC 1321. */
static void digest_block(uint32_t state[4], const char *block) {
    static const int rotations[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    uint32_t words[16], a = state[0], b = state[1], c = state[2], d = state[3];
    memcpy(words, block, sizeof words);
    for (int i = 0; i < 64; i++) {
        uint32_t mixes[] = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
        int picks[] = {i, 5 * i + 1, 3 * i + 5, 7 * i}, rotation = rotations[i / 16][i % 4];
        uint32_t sum = a + mixes[i / 16] + (uint32_t)(fabs(sin(i + 1)) * 0x1p32) + words[picks[i / 16] % 16];
        a = d;
        d = c;
        c = b;
        b += sum << rotation | sum >> (32 - rotation);
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
}

/* The MD5 of an array of ints, eight bytes each, and one more byte. False if it was interrupted. */
static bool digest_seed(Vm *vm, Value seed, char last, uint64_t digest[2]) {
    uint32_t state[] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
    Buffer message = {0}; /* what has not been digested yet */
    size_t count = 0;
    for (; count < value_length(seed) && !bulk_is_stopped(vm_interrupt(vm), count); count++) {
        buffer_append(&message, &(int64_t){as_int(as_items(seed)[count])}, sizeof(int64_t));
        if (message.length == 64) {
            digest_block(state, message.data);
            buffer_truncate(&message, 0);
        }
    }
    buffer_putc(&message, last);
    uint64_t bits = (count * sizeof(int64_t) + 1) * 8;
    buffer_putc(&message, '\x80');
    buffer_repeat(&message, 0, (120 - message.length % 64) % 64);
    buffer_append(&message, &bits, sizeof bits);
    for (size_t start = 0; start < message.length; start += 64)
        digest_block(state, message.data + start);
    memcpy(digest, state, sizeof state);
    buffer_release(&message);
    return count == value_length(seed);
}

/* The increment must be odd, and the xor part must not be all zeros. */
static Value make_generator(Vm *vm, const uint64_t words[4]) {
    Generator generator = {words[0] | 1, words[1], {words[2] ? words[2] : 1, words[3] ? words[3] : 2}};
    return vm_string(vm, (const char *)&generator, sizeof generator);
}

static Value seeded_generator(Vm *vm, const Value *args) {
    uint64_t words[4];
    if (!digest_seed(vm, args[0], 1, words) || !digest_seed(vm, args[0], 2, words + 2))
        return vm_interrupted(vm);
    return make_generator(vm, words);
}

static uint64_t rotate_left(uint64_t word, int bits) {
    return word << bits | word >> (64 - bits);
}

static uint64_t advance(Value state) {
    Generator generator;
    memcpy(&generator, as_string(state), sizeof generator);
    uint64_t mixed = generator.linear + generator.x[0], both = generator.x[0] ^ generator.x[1];
    generator.linear = generator.linear * 0xd1342543de82ef95 + generator.increment;
    generator.x[0] = rotate_left(generator.x[0], 24) ^ both ^ both << 16;
    generator.x[1] = rotate_left(both, 37);
    memcpy(as_string(state), &generator, sizeof generator);
    for (int round = 0; round < 2; round++)
        mixed = (mixed ^ mixed >> 32) * 0xdaba0b6eb09322e3;
    return mixed ^ mixed >> 32;
}

static Value split_generator(Vm *vm, const Value *args) {
    uint64_t words[4];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = advance(args[0]);
    return make_generator(vm, words);
}

static Value draw_bits(Vm *vm, const Value *args) {
    return vm_int64(vm, (int64_t)advance(args[0]));
}

static Value draw_fraction(Vm *vm, const Value *args) {
    uint64_t numerator = 0;
    while (numerator == 0)
        numerator = advance(args[0]) >> 11;
    return vm_float(vm, (double)numerator * 0x1p-53);
}

/* A draw from the last, incomplete run of `bound` numbers is thrown away, so that every result is as likely. */
static Value draw_below(Vm *vm, const Value *args) {
    uint64_t largest = (UINT64_C(1) << as_int(args[1])) - 1, bound = as_integer(args[3]);
    for (;;) {
        uint64_t drawn = advance(args[0]) >> as_int(args[2]) & largest, result = drawn % bound;
        if (drawn - result <= largest - bound + 1)
            return value_is_int(args[3])      ? value_int((int64_t)result)
                   : value_is_object(args[3]) ? vm_int64(vm, (int64_t)result)
                                              : value_int32((int32_t)result);
    }
}

static Value entropy(Vm *vm, const Value *args) {
    (void)args;
    int64_t bits = 0;
    return getentropy(&bits, sizeof bits) == 0 ? value_int(bits) : vm_fail(vm, "Sys_error", "no source of entropy");
}

static const Builtin builtins[] = {
    {"Random.seeded", "int array -> string", "A generator.", .call = seeded_generator, .is_private = true},
    {"Random.split_generator", "string -> string", "Another generator.", .call = split_generator, .is_private = true},
    {"Random.draw_bits", "string -> int64", "The next 64 bits.", .call = draw_bits, .is_private = true},
    {"Random.draw_fraction", "string -> float", "Between 0 and 1.", .call = draw_fraction, .is_private = true},
    {"Random.draw_below", "string -> int -> int -> 'a -> 'a",
     "Takes so many bits, from such a bit up, for an integer below a positive bound.", .call = draw_below,
     .is_private = true},
    {"Random.entropy", "unit -> int", "Bits from the system.", .call = entropy, .is_private = true},
};

const LibraryModule random_module = {"Random", LIBRARY_BUILTINS(builtins), embedded_random_ml};
