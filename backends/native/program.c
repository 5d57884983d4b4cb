/* Choosing between the baseline tier and optimised code.
 *
 * Nothing says beforehand how long a kernel's loops will run. So the baseline tier has only so much fuel, and if that
 * runs out the vectors are put back as they were, and optimised code starts the launch again. */
#include "backends/native/program.h"

#include <stdlib.h>
#include <string.h>

/* Each executable's code is NULL until it is loaded. */
struct NativeProgram {
    Arena arena;
    const IrKernel *ir; /* NULL once nothing more can be compiled from it */
    Executable baseline;
    /* By whether the launch has many blocks. Most kernels get one plan for either, and use the first alone. */
    Executable optimised[2];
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
    unload(&program->optimised[false]);
    unload(&program->optimised[true]);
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

static bool has_many_blocks(const Launch *launch, int lanes, int workers) {
    int64_t gangs = (launch->grid[0] - 1) / lanes + 1;
    return launch->grid[0] * INT64_C(100) >= gangs * lanes * BUSY_LANES_PERCENT &&
           (double)gangs * launch->grid[1] * launch->grid[2] >= workers;
}

/* NULL means diag says why. */
static Executable *optimise(NativeProgram *program, Compiler *compiler, Goal goal, Diag *diag) {
    if (program->optimised[goal.has_many_blocks].routine.code)
        return &program->optimised[goal.has_many_blocks];
    unload(&program->baseline);
    program->allowance = 0;
    Executable executable;
    if (!compiler_load(compiler, program->ir, goal, &executable, diag))
        return NULL;
    Executable *place = &program->optimised[executable.routine.tiling.depends_on_blocks && goal.has_many_blocks];
    *place = executable;
    if (!executable.routine.tiling.depends_on_blocks) {
        program->ir = NULL;
        arena_release(&program->arena);
    }
    return place;
}

LaunchResult native_program_run(NativeProgram *program, Compiler *compiler, Scheduler *scheduler, const Launch *launch,
                                Status *status, Diag *diag) {
    Executable *executable = &program->optimised[false];
    if (program->ir) {
        compiler->interrupt = launch->interrupt;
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
        Goal goal = {EFFORT_FULL, has_many_blocks(launch, compiler->cpu->lanes, scheduler->size)};
        executable = optimise(program, compiler, goal, diag);
    }
    if (!executable)
        return LAUNCH_FAILED;
    return scheduler_run(scheduler, &executable->routine, launch, NULL, status, diag);
}
