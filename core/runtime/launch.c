/* The launch path: refuse what the device cannot run, find the program, move the vectors, run, and report.
 *
 * Repeating a launch allocates nothing and does not read the kernel's body. */
#include "core/runtime/launch.h"

#include "core/runtime/fault.h"
#include "core/runtime/first_launch.h"
#include "core/runtime/loans.h"
#include "core/runtime/print_log.h"
#include "core/runtime/race_check.h"
#include "core/runtime/residence.h"
#include "core/runtime/state.h"

#include <math.h>

/* Operations, as the proofs count them, that a core does in well under a tenth of a second. */
enum { UNANNOUNCED_WORK = 1 << 27 };

static void find_first_sync(void *found, IrNode *node) {
    const IrNode **first = found;
    if (!*first && (ir_op_class(node->op) == IR_SYNC || (node->memory && node->memory->space == IR_SHARED)))
        *first = node;
}

static bool check_cooperation(const LaunchRequest *request, Diag *diag) {
    const IrKernel *ir = request->ir;
    if (request->geometry.is_exact && (ir->shared_bytes || ir->has_barriers || ir->has_warp_ops)) {
        diag_error(diag, request->site, "%s uses %s, so it cannot be launched with ~threads", ir->name,
                   ir->shared_bytes   ? "shared memory"
                   : ir->has_barriers ? "a barrier"
                                      : "a warp operation");
        const IrNode *first = NULL;
        ir_walk(&ir->body, find_first_sync, &first);
        if (first)
            diag_label(diag, first->span, "this needs whole blocks");
        diag_hint(diag, "launch it with ~grid and ~block");
        return false;
    }
    if (ir->has_warp_ops && ir_block_threads(ir) % IR_WARP_SIZE != 0)
        return diag_error(diag, request->site,
                          "%s uses a warp operation, so its block must be a multiple of %d threads, but it has %d",
                          ir->name, IR_WARP_SIZE, ir_block_threads(ir));
    return true;
}

static bool check_shared_memory(const LaunchRequest *request, Diag *diag) {
    const IrKernel *ir = request->ir;
    size_t limit = MIN(request->device->max_shared_bytes, (size_t)MAX_SHARED_BYTES);
    if (ir->shared_bytes <= limit)
        return true;
    return diag_error(diag, request->site,
                      "%s needs %zu bytes of shared memory, but a block has at most %zu bytes (%zu KiB) on %s",
                      ir->name, ir->shared_bytes, limit, limit >> 10, request->device->name);
}

static bool check_private_memory(const LaunchRequest *request, Diag *diag) {
    const IrKernel *ir = request->ir;
    size_t limit = request->device->max_private_bytes, bytes = ir->private_bytes * ir_block_threads(ir);
    if (!limit || bytes <= limit)
        return true;
    diag_error(diag, request->site, "the private arrays of %s take %zu bytes in a block, but the limit is %zu on %s",
               ir->name, bytes, limit, request->device->name);
    diag_hint(diag, "launch it with a ~block of at most %zu threads", limit / ir->private_bytes);
    return false;
}

static bool check_vector(const LaunchRequest *request, const IrMemory *memory, Diag *diag) {
    const Vector *vector = request->vectors[memory->slot];
    if (memory->is_written && vector->is_read_only) {
        diag_error(diag, request->site, "%s writes %s, but that is %s, of shape %s, which cannot be written",
                   request->ir->name, memory->name, vector_why_read_only(vector), shape_text(&vector->shape).text);
        diag_hint(diag, "Vector.copy gives each place an element of its own");
        return false;
    }
    /* Each would have a copy of its own there, and one copy would then overwrite the other. */
    bool is_copied = request->device->backend->buffer_create ? vector->storage->home != request->device
                                                             : vector->storage->home != NULL;
    for (uint32_t slot = 0; memory->is_written && is_copied && slot < request->ir->vector_count; slot++)
        if (loans_aliases(vector->storage, request->vectors[slot]->storage))
            return diag_error(diag, request->site,
                              "%s writes %s, which partly overlaps another array that would also be copied to %s",
                              request->ir->name, memory->name, request->device->name);
    size_t limit = request->device->max_buffer_bytes, size = vector->storage->size;
    if (limit && size > limit)
        return diag_error(diag, request->site, "%s %s %zu bytes, but a vector has at most %zu bytes on %s",
                          memory->name, size == vector_size(vector) ? "takes" : "is a view of", size, limit,
                          request->device->name);
    return true;
}

static bool check_request(const LaunchRequest *request, Diag *diag) {
    const IrKernel *ir = request->ir;
    for (size_t i = 0; i < ir->memories.count; i++)
        if (ir->memories.items[i]->space == IR_VECTOR && !check_vector(request, ir->memories.items[i], diag))
            return false;
    return check_cooperation(request, diag) && check_shared_memory(request, diag) &&
           check_private_memory(request, diag);
}

static bool is_written_vector(const IrMemory *memory) {
    return memory->space == IR_VECTOR && memory->is_written;
}

/* Views whose spans are apart count as distinct, except that atomics may be privatised for the whole of a storage. */
static bool vectors_are_distinct(const LaunchRequest *request) {
    const IrKernel *ir = request->ir;
    for (size_t i = 0; i < ir->memories.count; i++) {
        const IrMemory *memory = ir->memories.items[i];
        for (uint32_t slot = 0; is_written_vector(memory) && slot < ir->vector_count; slot++) {
            const Vector *written = request->vectors[memory->slot], *other = request->vectors[slot];
            if (loans_aliases(written->storage, other->storage))
                return false;
            if (slot != memory->slot && other->storage == written->storage &&
                (memory->has_atomics || view_spans_meet(written, other)))
                return false;
        }
    }
    return true;
}

/* Gives the launch the request's scalars and vectors, and the print log's after them. */
static bool gather_arguments(Runtime *runtime, const LaunchRequest *request, Launch *launch, Diag *diag) {
    const IrKernel *ir = request->ir;
    launch->scalars = request->scalars;
    launch->views = request->vectors;
    if (ir->has_prints) {
        if (!print_log_reset(runtime, &runtime->print_log, diag))
            return false;
        runtime->scalars.count = runtime->vectors.count = 0;
        for (size_t i = 0; i <= ir->params.count; i++)
            LIST_PUSH(NULL, &runtime->scalars, i < ir->params.count ? request->scalars[i] : PRINT_LOG_WORDS);
        for (size_t i = 0; i <= ir->vector_count; i++)
            LIST_PUSH(NULL, &runtime->vectors, i < ir->vector_count ? request->vectors[i] : runtime->print_log);
        launch->scalars = runtime->scalars.items;
        launch->views = runtime->vectors.items;
    }
    size_t count = ir->vector_count + ir->has_prints;
    while (runtime->buffers.count < count)
        LIST_PUSH(NULL, &runtime->buffers, (LaunchVector){0});
    launch->vectors = runtime->buffers.items;
    return residence_acquire(runtime, request->device, launch->views, count, runtime->buffers.items, diag);
}

/* For a kernel that ran, if only in part. */
static void take_results(Runtime *runtime, const LaunchRequest *request) {
    const IrKernel *ir = request->ir;
    for (size_t i = 0; i < ir->memories.count; i++)
        if (is_written_vector(ir->memories.items[i]))
            residence_mark_written(request->vectors[ir->memories.items[i]->slot]->storage, request->device);
    if (ir->has_prints) {
        residence_mark_written(runtime->print_log->storage, request->device);
        print_log_write(runtime->print_log, ir, runtime->sink);
    }
}

/* For a launch that was abandoned before its kernel began, but that will still write something. */
static void forgo_results(Runtime *runtime, const LaunchRequest *request) {
    const IrKernel *ir = request->ir;
    for (size_t i = 0; i < ir->memories.count; i++)
        if (is_written_vector(ir->memories.items[i]))
            residence_mark_spoiled(request->vectors[ir->memories.items[i]->slot]->storage, request->device);
    if (ir->has_prints)
        residence_mark_spoiled(runtime->print_log->storage, request->device);
}

/* NULL unless the launch is to be traced. */
static TraceLaunch *begin_trace(const Profile *profile, const LaunchRequest *request) {
    while (profile && !profile->trace)
        profile = profile->outer;
    const Geometry *geometry = &request->geometry;
    return profile
               ? trace_begin_launch(profile->trace, request->ir, request->vectors, geometry->grid, geometry->threads)
               : NULL;
}

static LaunchResult run(Runtime *runtime, const LaunchRequest *request, CachedProgram *cached, double work,
                        Diag *diag) {
    Device *device = request->device;
    const int32_t *grid = request->geometry.grid;
    Launch launch = {.ir = request->ir,
                     .grid = {grid[0], grid[1], grid[2]},
                     .interrupt = runtime->interrupt,
                     .work = work,
                     .profile = runtime->profile};
    if (!gather_arguments(runtime, request, &launch, diag))
        return LAUNCH_FAILED;
    if (work > UNANNOUNCED_WORK && runtime->sink->expect_long_work)
        runtime->sink->expect_long_work(runtime->sink);
    launch.trace = begin_trace(runtime->profile, request);
    Status status = {0};
    LaunchResult result;
    if (cached->has_run || !device_compiles_at_launch(device)) {
        result = device->backend->execute(
            device, &(Command){COMMAND_LAUNCH, cached->program, &status, .launch = &launch}, diag);
    } else if (!first_launch_run(runtime, device, cached->program, &launch, &status, &result, diag)) {
        forgo_results(runtime, request);
        return LAUNCH_FAILED;
    }
    cached->has_run = true;
    if (result != LAUNCH_LOST && result != LAUNCH_FAILED)
        take_results(runtime, request);
    if (result == LAUNCH_REPORTED && !span_is_users(diag->span))
        diag_label(diag, request->site, "called from here");
    if (result != LAUNCH_FAULTED)
        return result;
    fault_report(&launch, &status, request->site, diag);
    return LAUNCH_REPORTED;
}

LaunchResult runtime_launch(Runtime *runtime, const LaunchRequest *request, Diag *diag) {
    Device *device = request->device;
    if (!check_request(request, diag))
        return LAUNCH_FAILED;
    lint_launch(&runtime->lints, request, runtime->sink);
    if (geometry_is_empty(&request->geometry))
        return LAUNCH_DONE;
    if (request->is_checked && !*request->is_checked)
        race_check(runtime, request);
    if (!runtime_open_device(runtime, device, diag))
        return LAUNCH_FAILED;
    static const Proofs no_proofs = {.work = INFINITY};
    const Proofs *proofs = device->target.wants_plain_code ? &no_proofs : proof_memo_get(runtime, request, diag);
    if (!proofs)
        return LAUNCH_FAILED;
    IrVariant variant = {.vectors_are_distinct = vectors_are_distinct(request), .proved = proofs->proved};
    CachedProgram *program = program_cache_get(runtime, device, request->ir, &variant, diag);
    LaunchResult result = program ? run(runtime, request, program, proofs->work, diag) : LAUNCH_FAILED;
    return runtime_end_launch(runtime, device, result, diag);
}

bool runtime_send_vector(Runtime *runtime, Device *device, Vector *vector, Diag *diag) {
    size_t limit = device->max_buffer_bytes;
    if (limit && vector->storage->size > limit)
        return diag_error(diag, NO_SPAN, "this takes %zu bytes, but a vector has at most %zu bytes on %s",
                          vector->storage->size, limit, device->name);
    if (!runtime_open_device(runtime, device, diag))
        return false;
    LaunchVector buffer;
    bool is_sent = residence_acquire(runtime, device, &vector, 1, &buffer, diag);
    return runtime_end_launch(runtime, device, is_sent ? LAUNCH_DONE : LAUNCH_FAILED, diag) == LAUNCH_DONE;
}
