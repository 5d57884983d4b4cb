/* Choosing between the baseline tier and optimised code.
 *
 * Nothing says beforehand how long a kernel's loops will run. So the baseline tier has only so much fuel, and if that
 * runs out the vectors are put back as they were, and optimised code starts the launch again. */
#include "backends/native/program.h"

#include "backends/native/versions.h"

#include <stdlib.h>
#include <string.h>

struct NativeProgram {
    Arena arena;
    const IrKernel *ir;  /* NULL once nothing more can be compiled from it */
    Executable baseline; /* its code is NULL unless it is loaded */
    Versions optimised;
    Workload workload;
    double allowance; /* the work that the baseline tier may still do */
};

NativeProgram *native_program_create(const IrKernel *ir, bool has_baseline) {
    NativeProgram *program = memory_alloc(sizeof *program);
    IrKernel *copy = ir_copy(&program->arena, ir);
    copy->name = arena_strdup(&program->arena, ir->name);
    program->ir = copy;
    program->workload = plan_measure(program->ir);
    program->allowance = has_baseline ? BASELINE_ALLOWANCE : 0;
    return program;
}

static void unload(Executable *executable) {
    if (executable->routine.code)
        executable_release(executable);
    executable->routine.code = NULL;
}

void native_program_destroy(NativeProgram *program) {
    unload(&program->baseline);
    versions_release(&program->optimised);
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

static bool baseline_suffices(const NativeProgram *program, const Launch *launch, double parts) {
    double likely = parts * (double)(program->workload.operations + program->workload.looping * BASELINE_TRIP_COUNT);
    return likely < program->allowance && bytes_to_save(program, launch) <= MAX_SAVED_BYTES;
}

/* False if it ran out of fuel, and has been undone. */
static bool try_baseline(NativeProgram *program, Scheduler *scheduler, const Launch *launch, Status *status, Diag *diag,
                         LaunchResult *result) {
    size_t bytes = bytes_to_save(program, launch);
    char *saved = bytes ? memory_resize(NULL, bytes) : NULL;
    copy_written(program->ir, launch, saved, false);
    double per_iteration = (double)program->workload.operations;
    uint32_t tank = (uint32_t)(MAX(program->allowance, 0) / per_iteration) + 1, fuel = tank;
    *result = scheduler_run(scheduler, &program->baseline.routine, launch, &fuel, status, diag);
    program->allowance -= (tank - fuel) * per_iteration + (double)bytes;
    bool ran_dry = *result == LAUNCH_INTERRUPTED && !*launch->interrupt;
    if (ran_dry)
        copy_written(program->ir, launch, saved, true);
    free(saved);
    return !ran_dry;
}

LaunchResult native_program_run(NativeProgram *program, Compiler *compiler, Scheduler *scheduler, const Launch *launch,
                                Status *status, Diag *diag) {
    compiler->interrupt = launch->interrupt;
    if (program->allowance > 0) {
        double threads = (double)ir_block_threads(program->ir) * launch->grid[0] * launch->grid[1] * launch->grid[2];
        double parts = threads / compiler->cpu->lanes;
        if (baseline_suffices(program, launch, parts)) {
            if (!program->baseline.routine.code &&
                !compiler_load(compiler, program->ir, (Goal){.effort = EFFORT_BASELINE}, &program->baseline, diag))
                return LAUNCH_FAILED;
            program->allowance -= parts * (double)program->workload.operations + LAUNCH_COST;
            LaunchResult result;
            if (try_baseline(program, scheduler, launch, status, diag, &result))
                return result;
        }
        program->allowance = 0;
    }
    unload(&program->baseline);
    LaunchResult result = versions_run(&program->optimised, program->ir, compiler, scheduler, launch, status, diag);
    if (program->ir && versions_are_complete(&program->optimised)) {
        program->ir = NULL;
        arena_release(&program->arena);
    }
    return result;
}
