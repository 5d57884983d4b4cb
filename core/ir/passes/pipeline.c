/* The pipeline from a kernel's IR to what one device compiles: apply the launch's proofs, optimise, and rewrite
 * whatever the device lacks. */
#include "core/ir/dump.h"
#include "core/ir/passes/pass.h"

enum { GPU_MAX_BLOCK_DEPTH = 64 };

typedef struct Pass {
    const char *name;
    IrPass *run;
    bool (*applies)(const IrKernel *kernel, const IrTarget *target); /* NULL for always */
} Pass;

static bool has_loops(const IrKernel *kernel, const IrTarget *target) {
    (void)target;
    return kernel->has_loops;
}

static bool runs_in_lanes(const IrKernel *kernel, const IrTarget *target) {
    (void)kernel;
    return target->is_vectorised;
}

static bool loops_in_lanes(const IrKernel *kernel, const IrTarget *target) {
    return kernel->has_loops && target->is_vectorised;
}

/* Threads that take different versions of a loop could not meet at a barrier or a warp operation. */
static bool lone_threads_loop_in_lanes(const IrKernel *kernel, const IrTarget *target) {
    return loops_in_lanes(kernel, target) && !kernel->has_barriers && !kernel->has_warp_ops;
}

static bool has_loops_and_checks(const IrKernel *kernel, const IrTarget *target) {
    return has_loops(kernel, target) && kernel->has_checks;
}

static bool is_simt(const IrKernel *kernel, const IrTarget *target) {
    (void)kernel;
    return target->is_simt;
}

static bool loops_on_a_gpu(const IrKernel *kernel, const IrTarget *target) {
    return target->is_simt && kernel->has_loops;
}

static bool has_private_arrays(const IrKernel *kernel, const IrTarget *target) {
    (void)target;
    return kernel->private_bytes > 0;
}

static bool has_prints(const IrKernel *kernel, const IrTarget *target) {
    (void)target;
    return kernel->has_prints;
}

static bool lacks_warp_operations(const IrKernel *kernel, const IrTarget *target) {
    bool has_rows_of_warps = kernel->block[0] % IR_WARP_SIZE == 0;
    return kernel->has_warp_ops && (!target->has_warp_ops || (target->needs_warps_in_rows && !has_rows_of_warps));
}

/* The driver's compiler gets the kernel, so the stop flag and the report of a fault must be plain code. */
static bool runs_on_a_driver(const IrKernel *kernel, const IrTarget *target) {
    (void)kernel;
    return !target->has_checks;
}

static bool waits_on_a_driver(const IrKernel *kernel, const IrTarget *target) {
    return runs_on_a_driver(kernel, target) && (kernel->has_barriers || kernel->has_warp_ops);
}

static bool loops_on_a_driver(const IrKernel *kernel, const IrTarget *target) {
    return runs_on_a_driver(kernel, target) && kernel->has_loops;
}

static bool checks_on_a_driver(const IrKernel *kernel, const IrTarget *target) {
    return runs_on_a_driver(kernel, target) && kernel->has_checks;
}

static bool is_too_deep(const IrKernel *kernel, const IrTarget *target) {
    return runs_on_a_driver(kernel, target) && kernel->block[2] > GPU_MAX_BLOCK_DEPTH;
}

static bool lacks_memory_operations(const IrKernel *kernel, const IrTarget *target) {
    (void)kernel;
    return !target->has_bytes;
}

static const Pass optimisations[] = {
    {"guard-steps", pass_guard_steps, loops_on_a_gpu},
    {"count-loops", pass_count_loops, has_loops},
    {"rotate-loops", pass_rotate_loops, lone_threads_loop_in_lanes},
    {"unroll", pass_unroll, has_loops},
    {"rebase-loops", pass_rebase_loops, has_window_loops},
    {"scalarise", pass_scalarise, has_private_arrays},
    {"split-edges", pass_split_edges, lone_threads_loop_in_lanes},
    {"split-counters", pass_split_counters, loops_in_lanes},
    {"if-convert", pass_if_convert, NULL},
    {"fold", pass_fold, NULL},
    {"merge-stores", pass_merge_stores, runs_in_lanes},
    {"enumerate", pass_enumerate, enumeration_may_help},
    {"hoist-checks", pass_hoist_checks, has_loops_and_checks},
    {"promote", pass_promote, lone_threads_loop_in_lanes},
    {"networks", pass_networks, runs_in_lanes},
};

/* What a kernel that has calls gets next. The callees bring their own loops and branches, and share subexpressions. */
static const Pass expansions[] = {
    {"expand-calls", pass_expand_calls, NULL},
    {"unroll", pass_unroll, has_loops},
    {"if-convert", pass_if_convert, NULL},
    {"fold", pass_fold, NULL},
};

static const Pass lowerings[] = {
    {"prints", pass_prints, has_prints},
    {"sink", pass_sink, is_simt},
    {"emulate-halves", pass_halves, lacks_half_conversions},
    {"emulate-warps", pass_warps, lacks_warp_operations},
    {"agree", pass_agree, waits_on_a_driver},
    {"polls", pass_polls, loops_on_a_driver},
    {"unroll-exits", pass_unroll_exits, loops_on_a_gpu},
    {"work-around", pass_work_around, runs_on_a_driver},
    {"reports", pass_reports, checks_on_a_driver},
    {"flatten-block", pass_flatten_block, is_too_deep},
    {"float-atomics", pass_float_atomics, lacks_float_atomics},
    {"memory", pass_memory, lacks_memory_operations},
    {"interleave", pass_interleave, interleaving_pays},
};

/* Those of the lowerings that a person who wrote for the target would need too. */
static const Pass emulations[] = {
    {"emulate-halves", pass_halves, lacks_half_conversions},
    {"emulate-warps", pass_warps, lacks_warp_operations},
    {"float-atomics", pass_float_atomics, lacks_float_atomics},
    {"memory", pass_memory, lacks_memory_operations},
};

static IrKernel *run_passes(const Pass *passes, size_t count, Arena *arena, IrKernel *kernel, const IrTarget *target) {
    for (const Pass *pass = passes; pass < passes + count; pass++) {
        if (pass->applies && !pass->applies(kernel, target))
            continue;
        kernel = pass->run(arena, kernel, target);
        ir_dump_kernel(pass->name, kernel);
    }
    return kernel;
}

/* Proofs take it that a thread in a branch or loop has met its condition, and that its values last. */
static bool races_may_undo_proofs(IrKernel *kernel) {
    return threads_may_disagree(kernel) || shared_values_may_change(kernel);
}

IrKernel *ir_expand_calls(Arena *arena, IrKernel *kernel) {
    return kernel->has_calls ? run_passes(expansions, 1, arena, kernel, NULL) : kernel;
}

bool ir_keeps_calls(const IrKernel *kernel, const IrTarget *target) {
    return target->max_expansion > 0 && kernel->expanded_count - kernel->node_count > target->max_expansion;
}

IrKernel *ir_emulate(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    return run_passes(emulations, COUNT_OF(emulations), arena, kernel, target);
}

IrKernel *ir_optimise(Arena *arena, IrKernel *kernel, const IrTarget *target) {
    IrKernel *optimised = run_passes(optimisations, COUNT_OF(optimisations), arena, kernel, target);
    if (optimised->has_calls && !ir_keeps_calls(optimised, target))
        optimised = run_passes(expansions, COUNT_OF(expansions), arena, optimised, target);
    return undoes_proofs(kernel, optimised) ? ir_expand_calls(arena, kernel) : optimised;
}

IrKernel *ir_specialise(Arena *arena, const IrKernel *original, const IrTarget *target, const IrVariant *variant) {
    IrKernel *kernel = apply_proofs(arena, original, target, variant);
    if (variant->proved && races_may_undo_proofs(kernel))
        kernel =
            apply_proofs(arena, original, target, &(IrVariant){.vectors_are_distinct = variant->vectors_are_distinct});
    ir_dump_kernel("proofs", kernel);
    if (target->wants_plain_code || variant->is_for_reading)
        kernel = ir_expand_calls(arena, kernel);
    else if (!target->is_vectorised)
        kernel = ir_optimise(arena, kernel, target);
    return run_passes(lowerings, COUNT_OF(lowerings), arena, kernel, target);
}
