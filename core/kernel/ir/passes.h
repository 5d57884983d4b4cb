/* From a kernel's IR to the variant of it that one device compiles. */
#pragma once

#include "core/kernel/ir/ir.h"

/* What a back end does for itself. Whatever it lacks is rewritten before it sees the kernel. */
typedef struct IrTarget {
    /* It runs IR_CHECK and leaves loops when asked to stop. Otherwise both become accesses to an IR_STATUS memory. */
    bool has_checks;
    bool has_warp_ops;
    bool has_float32_atomics, has_float64_atomics;
    /* Otherwise a vector of bytes is addressed as one of int32s, so its buffer must be padded to a whole one. */
    bool has_bytes;
    /* It looks for mistakes, so it gets every check and every access as written. */
    bool wants_plain_code;
} IrTarget;

/* What is known at a launch and worth compiling for. */
typedef struct IrVariant {
    bool vectors_are_distinct;
    const bool *proved; /* for each site, whether its check cannot fail (nor a divisor be -1); or NULL for none */
} IrVariant;

/* A finished copy in the arena. It has the same sites, and the same vectors and parameters before any new ones. */
IrKernel *ir_specialise(Arena *arena, const IrKernel *kernel, const IrTarget *target, const IrVariant *variant);

/* The size of each record in the kernel's print log (see status.h). */
uint32_t print_record_words(const IrKernel *kernel);
