/* Reading what a SPIR-V module declares. It needs no device. */
#pragma once

#include "core/runtime/foreign_code.h"

/* A module that has passed validation. */
typedef struct Spirv {
    const uint32_t *words;
    size_t count;
} Spirv;

/* What a shader asks of a device. */
typedef struct SpirvNeeds {
    uint32_t vector_count, constant_bytes;
    uint64_t shared_bytes;
    /* In the module's order, and in the signature's arena. The names point into the module. */
    LIST(uint32_t) capabilities;
    LIST(const char *) extensions;
} SpirvNeeds;

/* The parameters are the storage buffers by binding, then the push constants with their offsets. All of the module's
 * declarations count, whichever entry point uses them. False means diag says why no launch could run it. */
bool spirv_read(const ForeignCode *code, Spirv module, Signature *signature, SpirvNeeds *needs, Diag *diag);
