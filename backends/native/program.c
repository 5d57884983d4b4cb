/* Choosing between a draft and optimised code.
 *
 * Nothing says beforehand how long a kernel's loops will run. So a draft has only so much fuel, and if that runs out
 * the vectors are put back as they were, and optimised code starts the launch again. */
#include "backends/native/program.h"

#include "backends/native/plan.h"

#include <stdlib.h>
#include <string.h>

/* All in operations on whole vectors. A draft may work for about as long as optimising would take. */
enum {
    DRAFT_ALLOWANCE = 1 << 22,
    LAUNCH_COST = 1 << 14,  /* charged for each, so that many tiny launches add up too */
    TURNS_GUESSED = 1 << 6, /* of a long loop */
};
enum { MAX_SAVED_BYTES = 4 << 20 };

struct NativeProgram {
    Arena arena;
    const IrKernel *ir; /* NULL once the code is optimised */
    Executable executable;
    bool is_loaded;
    Workload workload;
    double allowance; /* the work that drafts may still do */
};

NativeProgram *native_program_create(const IrKernel *ir, bool may_draft) {
    NativeProgram *program = memory_alloc(sizeof *program);
    IrKernel *copy = native_prepare(&program->arena, ir);
    copy->name = arena_strdup(&program->arena, ir->name);
    program->ir = copy;
    program->workload = plan_measure(program->ir);
    program->allowance = may_draft ? DRAFT_ALLOWANCE : 0;
    return program;
}

static void unload(NativeProgram *program) {
    if (program->is_loaded)
        executable_release(&program->executable);
    program->is_loaded = false;
}

void native_program_destroy(NativeProgram *program) {
    unload(program);
    arena_release(&program->arena);
    free(program);
}

/* The size of a vector that the kernel writes, and 0 for any other memory. */
static size_t written_size(const IrMemory *memory, const Launch *launch) {
    return memory->space == IR_VECTOR && memory->is_written ? launch->vectors[memory->slot].size : 0;
}

static size_t bytes_to_save(const NativeProgram *program, const Launch *launch) {
    size_t bytes = 0;
    for (size_t i = 0; program->workload.has_long_loops && i < program->ir->memories.count; i++)
        bytes += written_size(program->ir->memories.items[i], launch);
    return bytes;
}

static void copy_written(const IrKernel *ir, const Launch *launch, char *saved, bool restores) {
    for (size_t i = 0; saved && i < ir->memories.count; i++) {
        size_t size = written_size(ir->memories.items[i], launch);
        void *elements = size ? launch->vectors[ir->memories.items[i]->slot].buffer : saved;
        memmove(restores ? elements : saved, restores ? saved : elements, size);
        saved += size;
    }
}

static bool draft_suffices(const NativeProgram *program, const Launch *launch, double parts) {
    double likely = parts * (double)(program->workload.operations + program->workload.looping * TURNS_GUESSED);
    return likely < program->allowance && bytes_to_save(program, launch) <= MAX_SAVED_BYTES;
}

/* False if the draft ran out of fuel, and has been undone. */
static bool try_draft(NativeProgram *program, Crew *crew, const Launch *launch, Status *status, Diag *diag,
                      LaunchResult *result) {
    size_t bytes = bytes_to_save(program, launch);
    char *saved = bytes ? memory_resize(NULL, bytes) : NULL;
    copy_written(program->ir, launch, saved, false);
    double per_turn = (double)program->workload.operations;
    uint32_t tank = (uint32_t)(MAX(program->allowance, 0) / per_turn) + 1, fuel = tank;
    *result = crew_run(crew, &program->executable, launch, &fuel, status, diag);
    program->allowance -= (tank - fuel) * per_turn + (double)bytes;
    bool ran_dry = *result == LAUNCH_INTERRUPTED && !*launch->interrupt;
    if (ran_dry)
        copy_written(program->ir, launch, saved, true);
    free(saved);
    return !ran_dry;
}

static bool optimise(NativeProgram *program, Compiler *compiler, Diag *diag) {
    unload(program);
    program->allowance = 0;
    program->is_loaded = compiler_load(compiler, program->ir, EFFORT_FULL, &program->executable, diag);
    if (program->is_loaded) {
        program->ir = NULL;
        arena_release(&program->arena);
    }
    return program->is_loaded;
}

LaunchResult native_program_run(NativeProgram *program, Compiler *compiler, Crew *crew, const Launch *launch,
                                Status *status, Diag *diag) {
    if (program->ir) {
        compiler->interrupt = launch->interrupt;
        double threads = (double)ir_block_threads(program->ir) * launch->grid[0] * launch->grid[1] * launch->grid[2];
        double parts = threads / compiler->cpu->lanes;
        if (draft_suffices(program, launch, parts)) {
            if (!program->is_loaded && !compiler_load(compiler, program->ir, EFFORT_DRAFT, &program->executable, diag))
                return LAUNCH_FAILED;
            program->is_loaded = true;
            program->allowance -= parts * (double)program->workload.operations + LAUNCH_COST;
            LaunchResult result;
            if (try_draft(program, crew, launch, status, diag, &result))
                return result;
        }
        if (!optimise(program, compiler, diag))
            return LAUNCH_FAILED;
    }
    return crew_run(crew, &program->executable, launch, NULL, status, diag);
}
