/* The pipeline from a kernel's IR to what one device compiles. */
#include "core/ir/passes/pass.h"

enum { GPU_MAX_BLOCK_DEPTH = 64 };

static bool runs_warps(const IrTarget *target, const IrKernel *kernel) {
    return target->has_warp_ops && (!target->needs_warps_in_rows || kernel->block[0] % IR_WARP_SIZE == 0);
}

IrKernel *ir_specialise(Arena *arena, const IrKernel *original, const IrTarget *target, const IrVariant *variant) {
    IrKernel *kernel = pass_simplify(arena, original, target, variant);
    /* Proofs take it that a thread in a branch or loop has met its condition, and that its values last. */
    if (variant->proved && (threads_may_disagree(kernel) || shared_values_may_change(kernel)))
        kernel =
            pass_simplify(arena, original, target, &(IrVariant){.vectors_are_distinct = variant->vectors_are_distinct});
    if (original->has_prints)
        kernel = pass_prints(arena, kernel, target);
    if (kernel->has_warp_ops && !runs_warps(target, kernel))
        kernel = pass_warps(arena, kernel);
    if (!target->has_checks) {
        if (kernel->has_barriers || kernel->has_warp_ops)
            kernel = pass_agree(arena, kernel);
        kernel = pass_work_around(arena, pass_polls(arena, kernel), target);
        if (kernel->has_checks)
            kernel = pass_reports(arena, kernel);
        if (kernel->block[2] > GPU_MAX_BLOCK_DEPTH)
            kernel = pass_flatten_block(arena, kernel);
    }
    if (!target->has_bytes || !target->has_float32_atomics || !target->has_float64_atomics)
        kernel = pass_memory(arena, kernel, target);
    if (target->wants_coarse_blocks && interleaving_pays(kernel))
        kernel = pass_interleave(arena, kernel);
    return kernel;
}
