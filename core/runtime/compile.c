/* A small kernel goes through our own compilers on the calling thread, since that is soon over and is the case whose
 * latency matters. A large one, and anything for a driver's compiler, is a job (jobs.h). */
#include "core/runtime/compile.h"

#include "core/base/isolate.h"
#include "core/runtime/state.h"

#include <stdlib.h>
#include <string.h>

/* Passes and drivers abort when refused memory, so an estimate is asked for beforehand. A pass copies a node of some
 * 170 bytes; PoCL took about 12 KB more for each node of a kernel of 5,000 than of one of 650. */
enum { PASS_BYTES_PER_NODE = 2 << 10, DRIVER_BYTES_PER_NODE = 32 << 10, DRIVER_BYTES = 64 << 20 };

static bool is_small(const IrKernel *ir) {
    return ir->expanded_count <= SMALL_KERNEL_NODES;
}

static bool has_driver(const Device *device) {
    return device->backend->disabled_by != NULL;
}

static bool check_memory(Runtime *runtime, size_t bytes, const char *name, Diag *diag) {
    if (account_can_map(&runtime->account, bytes, MARGIN_OF_COMPILERS))
        return true;
    runtime_collect(runtime);
    if (account_can_map(&runtime->account, bytes, MARGIN_OF_COMPILERS))
        return true;
    diag_error(diag, NO_SPAN, "there is not enough memory to compile %s, which may take %zu MiB", name, bytes >> 20);
    diag_hint(diag, "free some memory, or make the kernel smaller: each call of a helper is a copy of it");
    return false;
}

/* False if the job was abandoned. */
static bool run(Runtime *runtime, Job *job, bool is_quick, Diag *diag) {
    if (!is_quick)
        return jobs_run(&runtime->jobs, job, diag);
    job->work(job);
    return true;
}

/* Keeps the title of `to`. */
static void hand_over(Diag *to, Diag *from) {
    from->title = to->title;
    diag_move(to, from);
}

typedef struct ProofJob {
    Job job;
    Arena arena;
    const IrKernel *ir;
    IrLaunchRanges launch;
    double brief_work, work;
    bool *proved;
} ProofJob;

static void prove(Job *base) {
    ProofJob *job = (ProofJob *)base;
    job->work = ir_prove(job->ir, &job->launch, job->brief_work, job->proved);
}

static void dispose_of_proofs(Job *job) {
    arena_release(&((ProofJob *)job)->arena);
    free(job);
}

bool compile_proofs(Runtime *runtime, const LaunchRequest *request, IrLaunchRanges launch, bool *proved, double *work,
                    Diag *diag) {
    const IrKernel *ir = request->ir;
    double brief_work = request->device->brief_work;
    if (is_small(ir)) {
        *work = ir_prove(ir, &launch, brief_work, proved);
        return true;
    }
    if (!check_memory(runtime, (size_t)ir->node_count * PASS_BYTES_PER_NODE, ir->name, diag))
        return false;
    ProofJob *job = memory_alloc(sizeof *job);
    *job = (ProofJob){{.work = prove, .dispose = dispose_of_proofs}, .ir = ir, .brief_work = brief_work};
    job->launch.grid = arena_copy(&job->arena, launch.grid, 3 * sizeof(Range));
    job->launch.scalars = arena_copy(&job->arena, launch.scalars, ir->params.count * sizeof(Range));
    job->proved = ARENA_ARRAY(&job->arena, bool, ir->node_count + 1);
    if (!run(runtime, &job->job, false, diag))
        return false;
    memcpy(proved, job->proved, ir->node_count);
    *work = job->work;
    dispose_of_proofs(&job->job);
    return true;
}

typedef struct ProgramJob {
    Job job;
    Arena arena;
    const IrKernel *ir;
    IrVariant variant;
    Program *program;
    Diag diag;
} ProgramJob;

static void specialise_and_compile(Job *base) {
    ProgramJob *job = (ProgramJob *)base;
    Device *device = base->device;
    const IrKernel *special = ir_specialise(&job->arena, job->ir, &device->target, &job->variant);
    if (!base->stop)
        job->program = device->backend->compile(device, special, &job->diag);
    arena_release(&job->arena);
}

static void dispose_of_program(Job *base) {
    ProgramJob *job = (ProgramJob *)base;
    if (job->program)
        base->device->backend->program_destroy(base->device, job->program);
    diag_clear(&job->diag);
    free(job);
}

Program *compile_program(Runtime *runtime, Device *device, const IrKernel *ir, const IrVariant *variant, Diag *diag) {
    size_t nodes = ir->expanded_count;
    size_t bytes = has_driver(device) ? DRIVER_BYTES + nodes * DRIVER_BYTES_PER_NODE : nodes * PASS_BYTES_PER_NODE;
    bool is_quick = is_small(ir) && !has_driver(device);
    if (has_driver(device) && !jobs_check_device(&runtime->jobs, device, diag))
        return NULL;
    if (!is_quick && !check_memory(runtime, bytes, ir->name, diag))
        return NULL;
    ProgramJob *job = memory_alloc(sizeof *job);
    *job = (ProgramJob){{specialise_and_compile, dispose_of_program, .device = device}, .ir = ir, .variant = *variant};
    if (variant->proved)
        job->variant.proved = arena_copy(&job->arena, variant->proved, ir->node_count);
    if (!run(runtime, &job->job, is_quick, diag))
        return NULL;
    Program *program = job->program;
    job->program = NULL;
    if (!program && job->job.stop)
        diag_interrupted(diag, NO_SPAN);
    else if (!program)
        hand_over(diag, &job->diag);
    dispose_of_program(&job->job);
    return program;
}

typedef struct ForeignJob {
    Job job;
    ForeignProgram result;
    Diag diag;
} ForeignJob;

static void load_foreign(Job *base) {
    ForeignJob *job = (ForeignJob *)base;
    ForeignProgram *result = &job->result;
    result->program = base->device->backend->load_foreign(base->device, &result->code, &result->signature, &job->diag);
}

static void dispose_of_foreign(Job *base) {
    ForeignJob *job = (ForeignJob *)base;
    if (job->result.program)
        base->device->backend->program_destroy(base->device, job->result.program);
    arena_release(&job->result.signature.arena);
    diag_clear(&job->diag);
    free(job);
}

bool compile_foreign(Runtime *runtime, Device *device, const ForeignCode *code, ForeignProgram *program, Diag *diag) {
    enum { COPIES_OF_TEXT = 8 }; /* ours, the driver's and its preprocessor's */
    if (!jobs_check_device(&runtime->jobs, device, diag) ||
        !check_memory(runtime, DRIVER_BYTES + COPIES_OF_TEXT * code->length, code->origin, diag))
        return false;
    ForeignJob *job = memory_alloc(sizeof *job);
    job->job = (Job){load_foreign, dispose_of_foreign, .device = device};
    Arena *arena = &job->result.signature.arena;
    job->result.code = (ForeignCode){.language = code->language,
                                     .text = arena_copy(arena, code->text, code->length + 1),
                                     .length = code->length,
                                     .origin = arena_strdup(arena, code->origin),
                                     .kernel_name = arena_strdup(arena, code->kernel_name)};
    if (!run(runtime, &job->job, false, diag))
        return false;
    bool is_loaded = job->result.program != NULL;
    if (is_loaded) {
        *program = job->result;
        job->result = (ForeignProgram){0};
    } else {
        hand_over(diag, &job->diag);
    }
    dispose_of_foreign(&job->job);
    return is_loaded;
}

typedef struct TextRequest {
    const Backend *backend;
    const IrKernel *ir;
    const char *language;
} TextRequest;

static bool write_text(void *context, Buffer *out, Diag *diag) {
    const TextRequest *request = context;
    if (request->backend)
        return request->backend->show(request->ir, request->language, out, diag);
    ir_print(request->ir, out);
    return true;
}

/* No driver takes part and the result is only bytes, so this can have a process of its own, which is better than a
 * job: an interrupt really ends it. */
bool compile_to_text(Runtime *runtime, const Backend *backend, const IrKernel *ir, const char *language, Buffer *out,
                     Diag *diag) {
    TextRequest request = {backend, ir, language};
    if (is_small(ir))
        return write_text(&request, out, diag);
    return isolate(write_text, &request, runtime->interrupt, out, diag) == ISOLATION_DONE;
}
