/* From a kernel's IR to the variant of it that one device compiles. */
#pragma once

#include "core/ir/ir.h"
#include "core/ir/target.h"

/* What is known at a launch and worth compiling for. */
typedef struct IrVariant {
    bool vectors_are_distinct;
    const bool *proved; /* from ir_prove, or NULL for nothing */
} IrVariant;

/* Says for each node, by id, whether it is a check that cannot fail in this launch, an operation that `is_safe`, or a
 * loop that `is_brief`, as all are if the launch does no more than `brief_work` operations. Returns a bound on how many
 * it does, which may be infinite. */
double ir_prove(const IrKernel *kernel, const IrBits *scalars, const int32_t grid[3], double brief_work, bool *proved);

/* A finished copy in the arena. It has the same sites, and the same vectors and parameters before any new ones. */
IrKernel *ir_specialise(Arena *arena, const IrKernel *original, const IrTarget *target, const IrVariant *variant);

/* Whether a loop has so few turns, known beforehand, that it need not poll. */
bool ir_loop_is_short(const IrNode *loop);
/* Whether a kernel for a target without checks touches the status. If not, it can neither fail nor run for long. */
bool ir_uses_status(const IrKernel *kernel);

/* The size of each record in the kernel's print log (see status.h). */
uint32_t print_record_words(const IrKernel *kernel);
