/* Hashing values: MurmurHash3 over the first few parts, breadth first.
 *
 * Each part is mixed in as OCaml would represent it, so that Hashtbl.hash, and with it the order in which a table
 * is traversed, agree with OCaml's. */
#include "core/vm/hash.h"

#include "core/base/bulk.h"

#include <math.h>
#include <string.h>

enum { USUAL_LEAVES = 10, USUAL_PARTS = 100, MOST_PARTS = 256, HASH_BITS = 30 };

typedef struct Hasher {
    const Interrupt *interrupt;
    bool was_stopped;
    uint32_t hash;
    int leaves;
    Value queue[MOST_PARTS];
    size_t queued, most_queued;
} Hasher;

static uint32_t rotate_left(uint32_t word, int bits) {
    return word << bits | word >> (32 - bits);
}

static void mix(Hasher *hasher, uint32_t word) {
    word = rotate_left(word * 0xcc9e2d51, 15) * 0x1b873593;
    hasher->hash = rotate_left(hasher->hash ^ word, 13) * 5 + 0xe6546b64;
}

static uint32_t finish(uint32_t hash) {
    hash = (hash ^ hash >> 16) * 0x85ebca6b;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35;
    return hash ^ hash >> 16;
}

static void mix_int(Hasher *hasher, int64_t n) {
    int64_t tagged = (int64_t)value_int(n);
    mix(hasher, (uint32_t)(tagged >> 32 ^ tagged >> 63 ^ tagged));
}

/* All NaNs hash alike, and so do the two zeros. */
static void mix_float(Hasher *hasher, double number) {
    uint64_t bits = 0;
    if (isnan(number))
        bits = 0x7ff0000000000001;
    else if (number != 0)
        memcpy(&bits, &number, sizeof bits);
    mix(hasher, (uint32_t)bits);
    mix(hasher, (uint32_t)(bits >> 32));
}

static void mix_string(Hasher *hasher, const char *bytes, size_t length) {
    for (size_t start = 0; start < length; start += 4) {
        if (bulk_is_stopped(hasher->interrupt, start / 4)) {
            hasher->was_stopped = true;
            return;
        }
        uint32_t word = 0;
        for (size_t i = 0; i < 4 && start + i < length; i++)
            word |= (uint32_t)(uint8_t)bytes[start + i] << 8 * i;
        mix(hasher, word);
    }
    hasher->hash ^= (uint32_t)length;
}

/* Constructors with arguments and those without are numbered apart. */
static uint32_t constructor_tag(const Constructor *constructor) {
    const TypeDecl *owner = constructor->owner;
    if (constructor->index >= owner->constructors.count)
        return constructor->index;
    uint32_t tag = 0;
    for (size_t i = 0; i < constructor->index; i++)
        tag += (owner->constructors.items[i]->args.count == 0) == (constructor->args.count == 0);
    return tag;
}

static bool is_tag(Value value) {
    return value_constructor(value)->owner->form == DECL_TAGS;
}

static Value tag_number(Value tag) {
    return value_int((int64_t)value_constructor(tag)->index);
}

static void mix_block(Hasher *hasher, uint32_t tag, const Value *parts, size_t count) {
    mix(hasher, (uint32_t)count << 10 | tag);
    for (size_t i = 0; i < count && hasher->queued < hasher->most_queued; i++)
        hasher->queue[hasher->queued++] = parts[i];
}

static void mix_leaf(Hasher *hasher, Value value) {
    if (value_is_int(value))
        mix_int(hasher, as_int(value));
    else if (value_is_constant(value) && is_tag(value))
        mix_int(hasher, as_int(tag_number(value)));
    else if (value_is_constant(value))
        mix_int(hasher, constructor_tag(value_constructor(value)));
    else if (value_has_tag(value, TAG_INT32))
        mix(hasher, (uint32_t)as_int32(value));
    else if (!value_is_object(value))
        mix_int(hasher, as_int32(value)); /* unit, a bool or a char */
    else if (value_is(value, OBJECT_FLOAT))
        mix_float(hasher, as_float(value));
    else if (value_is(value, OBJECT_INT64))
        mix(hasher, (uint32_t)(as_int64(value) >> 32 ^ as_int64(value)));
    else if (value_is(value, OBJECT_STRING))
        mix_string(hasher, as_string(value), value_length(value));
    else if (value_is(value, OBJECT_FOREIGN) && !as_foreign(value)->class->compare)
        mix_int(hasher, (intptr_t)as_foreign(value)->data);
    hasher->leaves++;
}

Value vm_hash_with(Vm *vm, Value value, int64_t most_leaves, int64_t most_parts, uint32_t seed) {
    Hasher hasher; /* not cleared, since the queue is large and mostly unused */
    hasher.interrupt = vm_interrupt(vm);
    hasher.was_stopped = false;
    hasher.hash = seed;
    hasher.most_queued = most_parts < 0 ? MOST_PARTS : (size_t)MIN(most_parts, MOST_PARTS);
    hasher.leaves = 0;
    hasher.queue[0] = value;
    hasher.queued = 1;
    for (size_t i = 0; i < hasher.queued && hasher.leaves < most_leaves; i++) {
        Value part = hasher.queue[i];
        if (value_is(part, OBJECT_DATA) && is_tag(part))
            mix_block(&hasher, 0, (Value[]){tag_number(part), as_fields(part)[0]}, 2);
        else if (value_is(part, OBJECT_DATA))
            mix_block(&hasher, constructor_tag(value_constructor(part)), as_fields(part), value_length(part));
        else if (value_is(part, OBJECT_TUPLE) || value_is(part, OBJECT_ARRAY))
            mix_block(&hasher, 0, as_items(part), value_length(part));
        else
            mix_leaf(&hasher, part);
    }
    return hasher.was_stopped ? vm_interrupted(vm) : value_int(finish(hasher.hash) & ((1U << HASH_BITS) - 1));
}

Value vm_hash(Vm *vm, Value value) {
    return vm_hash_with(vm, value, USUAL_LEAVES, USUAL_PARTS, 0);
}
