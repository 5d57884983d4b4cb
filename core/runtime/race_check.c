/* The check is bounded by work, which it counts in the Interpreter's steps: one simple operation of one thread. */
#include "core/runtime/race_check.h"

#include "core/ir/analysis/affine.h"
#include "core/runtime/residence.h"
#include "core/runtime/state.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Up to 1 ms, where an edit of a kernel with a loop takes 2.5 ms without it. A scan in a block of 1024 fits. */
    STEP_LIMIT = 700000,
    MAX_THREADS = 4096,
    /* A byte that is copied also gets 8 bytes of shadow, and scattered accesses fault in every page of that. */
    STEPS_PER_BYTE = 5,
};

static bool is_written(const LaunchRequest *request, const Storage *storage) {
    const IrKernel *ir = request->ir;
    for (size_t i = 0; i < ir->memories.count; i++) {
        const IrMemory *memory = ir->memories.items[i];
        if (memory->space == IR_VECTOR && memory->is_written && request->vectors[memory->slot]->storage == storage)
            return true;
    }
    return false;
}

/* The first of the launch's vectors that views the same storage as this one. */
static uint32_t first_view(const LaunchRequest *request, uint32_t slot) {
    uint32_t first = 0;
    while (request->vectors[first]->storage != request->vectors[slot]->storage)
        first++;
    return first;
}

/* Elements that are only read, and that the host has, are used where they are. */
static uint64_t copying_steps(const LaunchRequest *request) {
    uint64_t bytes = 0;
    for (uint32_t slot = 0; slot < request->ir->vector_count; slot++) {
        const Storage *storage = request->vectors[slot]->storage;
        if (first_view(request, slot) == slot && (is_written(request, storage) || !storage->host_is_current))
            bytes += storage->size;
    }
    return bytes * STEPS_PER_BYTE;
}

/* The steps that are left for running it; 0 for a launch that is not worth starting. A lone thread cannot race, so it
 * does not use up the kernel's one check. */
static uint64_t steps_allowed(const LaunchRequest *request) {
    const IrKernel *ir = request->ir;
    const int32_t *threads = request->geometry.threads;
    double count = (double)threads[0] * threads[1] * threads[2];
    if (count > MAX_THREADS || (count == 1 && ir->shared_bytes == 0))
        return 0;
    uint64_t lanes = MAX((uint64_t)count, (uint64_t)ir_block_threads(ir));
    uint64_t setting_up = copying_steps(request) + ir_block_threads(ir) * (ir->private_bytes / sizeof(IrBits));
    /* Every operation once, and the planning of it, which takes as long as it does in 200 threads. */
    uint64_t least = (lanes + 200) * ir->expanded_count;
    return setting_up + least <= STEP_LIMIT ? STEP_LIMIT - setting_up : 0;
}

/* Whether no two threads have one index: each stride is past all that the smaller ones reach. */
static bool is_own_element(const Geometry *geometry, const int64_t strides[3]) {
    for (int axis = 0; axis < 3; axis++) {
        int64_t reach = 0;
        for (int other = 0; other < 3; other++)
            if (other != axis && strides[other] <= strides[axis])
                reach += strides[other] * (geometry->threads[other] - 1);
        if (geometry->threads[axis] > 1 && strides[axis] <= reach)
            return false;
    }
    return true;
}

/* The accesses to one storage. */
typedef struct Accesses {
    const LaunchRequest *request;
    const Storage *storage;
    bool has_any, has_store;
    bool may_be_shared; /* unless all are at one index, which is each thread's own */
    int64_t index[4];   /* its strides, and its constant */
} Accesses;

static void add_access(void *context, IrNode *node) {
    Accesses *accesses = context;
    const LaunchRequest *request = accesses->request;
    if (!node->memory || node->memory->space != IR_VECTOR ||
        request->vectors[node->memory->slot]->storage != accesses->storage)
        return;
    IrAffine form = ir_affine(node->args[0], &(IrLaunchValues){request->scalars, request->geometry.grid});
    int64_t index[4] = {[3] = form.constant};
    accesses->may_be_shared |= !ir_global_strides(&form, request->ir->block, index) ||
                               !is_own_element(&request->geometry, index) ||
                               (accesses->has_any && memcmp(index, accesses->index, sizeof index) != 0);
    memcpy(accesses->index, index, sizeof index);
    accesses->has_any = true;
    accesses->has_store |= node->op == IR_STORE;
}

/* Most first kernels only store to the thread's own element, or only use atomics, and need not be run. */
static bool may_race(const LaunchRequest *request) {
    const IrKernel *ir = request->ir;
    for (uint32_t slot = 0; slot < ir->vector_count; slot++) {
        Accesses accesses = {.request = request, .storage = request->vectors[slot]->storage};
        if (is_written(request, accesses.storage))
            ir_walk(&ir->body, add_access, &accesses);
        if (accesses.has_store && accesses.may_be_shared)
            return true;
    }
    return ir->shared_bytes > 0;
}

/* False if some elements cannot be had, which the launch itself will explain. */
static bool lend_vectors(Arena *arena, const LaunchRequest *request, LaunchVector *vectors, Diag *diag) {
    for (uint32_t slot = 0; slot < request->ir->vector_count; slot++) {
        Storage *storage = request->vectors[slot]->storage;
        uint32_t first = first_view(request, slot);
        if (first < slot) {
            vectors[slot] = vectors[first];
            continue;
        }
        if (!residence_bring_home(storage, diag))
            return false;
        void *bytes = is_written(request, storage) ? arena_copy(arena, storage->host, storage->size) : storage->host;
        vectors[slot] = (LaunchVector){bytes, storage->size};
    }
    return true;
}

/* What it prints goes to a log that nobody reads. */
static LaunchResult run_on_copies(Runtime *runtime, const LaunchRequest *request, uint64_t steps, Diag *diag) {
    const IrKernel *ir = request->ir;
    Arena arena = {0};
    IrBits *scalars = ARENA_ARRAY(&arena, IrBits, ir->params.count + 1);
    LaunchVector *vectors = ARENA_ARRAY(&arena, LaunchVector, ir->vector_count + 1);
    for (size_t i = 0; i < ir->params.count; i++)
        scalars[i] = request->scalars[i];
    scalars[ir->params.count] = PRINT_LOG_WORDS;
    size_t log_bytes = ir->has_prints ? PRINT_LOG_WORDS * sizeof(int32_t) : 0;
    void *log = memory_alloc(log_bytes);
    vectors[ir->vector_count] = (LaunchVector){log, log_bytes};
    Launch launch = {.ir = ir,
                     .scalars = scalars,
                     .vectors = vectors,
                     .views = request->vectors,
                     .interrupt = runtime->interrupt,
                     .step_limit = steps};
    memcpy(launch.grid, request->geometry.grid, sizeof launch.grid);

    Device *device = runtime_checking_device(runtime);
    LaunchResult result = LAUNCH_FAILED;
    if (device && runtime_open_device(runtime, device, diag) && lend_vectors(&arena, request, vectors, diag)) {
        const CachedProgram *cached = program_cache_get(runtime, device, ir, &(IrVariant){0}, diag);
        if (cached)
            result = device->backend->execute(
                device, &(Command){COMMAND_LAUNCH, cached->program, &(Status){0}, .launch = &launch}, diag);
    }
    free(log);
    arena_release(&arena);
    return result;
}

void race_check(Runtime *runtime, const LaunchRequest *request) {
    bool is_wanted = !runtime->skips_race_checks && !request->device->backend->can_profile;
    uint64_t steps = is_wanted && span_is_users(request->ir->span) ? steps_allowed(request) : 0;
    if (steps == 0)
        return;
    Diag report = {0};
    LaunchResult result = may_race(request) ? run_on_copies(runtime, request, steps, &report) : LAUNCH_DONE;
    *request->is_checked = result == LAUNCH_DONE || result == LAUNCH_REPORTED;
    if (result == LAUNCH_REPORTED) {
        report.is_warning = true;
        diag_note(&report, "the Interpreter found this on a copy of the launch, which still runs; `#check off` stops "
                           "such checks");
        runtime->sink->warn(runtime->sink, &report);
    }
    diag_clear(&report);
}
