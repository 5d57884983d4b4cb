/* What the passes need to know of a device. */
#pragma once

#include <stdbool.h>

typedef struct IrQuirks {
#define QUIRK(field, description) bool field;
#include "core/ir/quirks.def"
#undef QUIRK
} IrQuirks;

/* What a back end does for itself. Whatever it lacks is rewritten before it sees the kernel. */
typedef struct IrTarget {
    bool is_simt;       /* threads are a GPU's hardware threads, rather than SIMD lanes that a compiler makes of them */
    bool is_vectorised; /* Native: threads become the lanes of SIMD gangs */
    /* It runs IR_CHECK and leaves loops when asked to stop. Otherwise both become accesses to an IR_STATUS memory. */
    bool has_checks;
    /* A thread that fails a check goes no further, so the accesses after one need no guard. */
    bool leaves_at_fault;
    bool has_warp_ops;
    /* It has them only in blocks whose rows along x are whole warps. */
    bool needs_warps_in_rows;
    bool has_float32_atomics, has_float64_atomics; /* that add */
    bool has_other_float_atomics;                  /* the exchange, minimum and maximum */
    /* Otherwise a vector of bytes or records is addressed as int32s, so its buffer must be padded to a whole one. */
    bool has_bytes;
    /* It converts to and from float16 exactly, subnormals included. */
    bool has_half_conversions;
    /* It is a GPU, and heeds a kernel's blocks_at_once. */
    bool wants_coarse_blocks;
    /* It looks for mistakes, so it gets every check and every access as written. */
    bool wants_plain_code;
    /* It can call a function, so where expanding a kernel's calls would add more nodes than this, they stay. Or 0. */
    unsigned max_expansion;
    IrQuirks quirks;
} IrTarget;
