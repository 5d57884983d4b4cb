/* From a kernel's IR to the variant of it that one device compiles. */
#pragma once

#include "core/ir/ir.h"
#include "core/ir/target.h"

/* What is known at a launch and worth compiling for. */
typedef struct IrVariant {
    bool vectors_are_distinct;
    const bool *proved;  /* from ir_prove, or NULL for nothing */
    bool is_for_reading; /* by a person, so it stays as it was written */
} IrVariant;

/* A finished copy in the arena. It has the same sites, and the same vectors and parameters before any new ones. */
IrKernel *ir_specialise(Arena *arena, const IrKernel *original, const IrTarget *target, const IrVariant *variant);
/* The optimisations, which change no result, and expand the calls that the target does not keep. ir_specialise runs
 * them, except for a target that `is_vectorised`: that has a baseline tier, which only needs its calls expanded, and
 * optimises a kernel that has earned it. */
IrKernel *ir_optimise(Arena *arena, IrKernel *kernel, const IrTarget *target);
IrKernel *ir_expand_calls(Arena *arena, IrKernel *kernel);
bool ir_keeps_calls(const IrKernel *kernel, const IrTarget *target);

enum { IR_MAX_FIXED_PARAMS = 8 };

/* Some of a kernel's int32 parameters, and the values that it is compiled for. One whose value is 0 stays a parameter.
 */
typedef struct IrFixedParams {
    uint32_t indices[IR_MAX_FIXED_PARAMS];
    uint8_t values[IR_MAX_FIXED_PARAMS];
    int count;
} IrFixedParams;

/* Those that set a stride, a divisor or a trip count, with no values yet. */
IrFixedParams ir_find_shaping_params(const IrKernel *kernel);
IrKernel *ir_fix_params(Arena *arena, IrKernel *kernel, const IrFixedParams *params);

/* For showing, not for running: the kernel without its checks; and with only what the target lacks rewritten. */
IrKernel *ir_drop_checks(Arena *arena, const IrKernel *kernel);
IrKernel *ir_emulate(Arena *arena, IrKernel *kernel, const IrTarget *target);

/* Whether a kernel for a target without checks touches the status. If not, it can neither fail nor run for long. */
bool ir_uses_status(const IrKernel *kernel);

/* The size of each record in the kernel's print log (see status.h). */
uint32_t print_record_words(const IrKernel *kernel);
