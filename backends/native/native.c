/* The Native back end's table of functions. */
#include "backends/native/native.h"

#include "backends/native/plan/plan.h"
#include "backends/native/program.h"
#include "core/ir/build.h"

#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Native {
    Cpu cpu;
    Compiler compiler;
    Scheduler scheduler;
    bool has_baseline;
} Native;

static IrTarget target_of(const Cpu *cpu) {
    IrTarget target = native_target;
    target.has_half_conversions = cpu->has_half_conversions;
    return target;
}

/* A bad setting is reported when the device is opened, so that no other device is quietly used in its place. */
static void probe(DeviceList *devices, Buffer *absence) {
    (void)absence;
    Device device = {.backend = &native_backend,
                     .has_float64 = true,
                     .has_int64_atomics = true,
                     .target = native_target,
                     .max_block_threads = MAX_BLOCK_THREADS,
                     .max_shared_bytes = MAX_SHARED_BYTES};
    Diag diag = {0};
    int threads = cpu_count_threads(&diag);
    snprintf(device.name, sizeof device.name, "CPU Native (Parallel, %d core%s)", threads, threads == 1 ? "" : "s");
    Cpu cpu;
    if (threads > 0 && cpu_describe(&cpu, &diag)) {
        device.target = target_of(&cpu);
        snprintf(device.detail, sizeof device.detail, "%s, %d-bit vectors, LLVM %s", cpu.name, 32 * cpu.lanes,
                 LLVM_VERSION_STRING);
        device.cores = threads;
        device.lanes = cpu.lanes;
        cpu_release(&cpu);
    } else {
        snprintf(device.detail, sizeof device.detail, "%s", diag.message);
    }
    diag_clear(&diag);
    LIST_PUSH(NULL, devices, device);
}

static bool open_compiler(Native *native, Diag *diag) {
    if (!cpu_describe(&native->cpu, diag))
        return false;
    bool is_open = native->cpu.runs_here
                       ? compiler_open(&native->compiler, &native->cpu, diag)
                       : diag_error(diag, NO_SPAN, "ISAREK_CPU is \"%s\", whose instructions this processor lacks",
                                    native->cpu.name);
    if (!is_open)
        cpu_release(&native->cpu);
    return is_open;
}

static void close_compiler(Native *native) {
    compiler_close(&native->compiler);
    cpu_release(&native->cpu);
}

static bool open_device(Device *device, Diag *diag) {
    int threads = cpu_count_threads(diag);
    Native *native = memory_alloc(sizeof *native);
    if (threads == 0 || !open_compiler(native, diag)) {
        free(native);
        return false;
    }
    scheduler_open(&native->scheduler, threads);
    const char *drafts = getenv("ISAREK_DRAFTS");
    native->has_baseline = !drafts || strcmp(drafts, "0") != 0;
    device->state = native;
    return true;
}

static void close_device(Device *device) {
    Native *native = device->state;
    scheduler_close(&native->scheduler);
    close_compiler(native);
    free(native);
}

static Program *compile(Device *device, const IrKernel *ir, Diag *diag) {
    (void)diag;
    const Native *native = device->state;
    return native_program_create(ir, native->has_baseline);
}

static void program_destroy(Device *device, Program *program) {
    (void)device;
    native_program_destroy(program);
}

static LaunchResult execute(Device *device, const Command *command, Diag *diag) {
    Native *native = device->state;
    return native_program_run(command->program, &native->compiler, &native->scheduler, command->launch, command->status,
                              diag);
}

static bool show(const IrKernel *ir, const char *language, Buffer *out, Diag *diag) {
    Cpu cpu;
    if (!cpu_describe(&cpu, diag))
        return false;
    Compiler compiler;
    bool is_shown = compiler_open(&compiler, &cpu, diag);
    if (is_shown) {
        Arena scratch = {0};
        IrTarget target = target_of(&cpu);
        const IrKernel *kernel = ir_specialise(&scratch, ir, &target, &(IrVariant){0});
        is_shown = compiler_show(&compiler, kernel, strcmp(language, "asm") == 0, out, diag);
        arena_release(&scratch);
        compiler_close(&compiler);
    }
    cpu_release(&cpu);
    return is_shown;
}

/* v.(thread_idx_x) <- sqrt v.(thread_idx_x) */
static IrKernel *sample_kernel(Arena *arena) {
    IrKernel *kernel = ARENA_NEW(arena, IrKernel);
    *kernel = (IrKernel){.name = "sample", .block = {IR_WARP_SIZE, 1, 1}};
    IrBuilder builder = {.arena = arena, .kernel = kernel, .block = &kernel->body};
    IrMemory vector = {.space = IR_VECTOR, .element = SCALAR_FLOAT32};
    IrAddress element = {.memory = ir_add_memory(&builder, vector), .index = ir_input(&builder, IR_THREAD_ID, 0)};
    ir_store(&builder, element, ir_unary(&builder, IR_SQRT, ir_load(&builder, IR_FLOAT32, element)));
    ir_finish(kernel);
    return kernel;
}

/* Most of the cost of a first compilation is in reading LLVM from disk and in its setting itself up. */
static void warm(void) {
    Native native;
    Diag diag = {0};
    if (open_compiler(&native, &diag)) {
        Arena arena = {0};
        const IrKernel *sample = sample_kernel(&arena);
        Executable executable;
        for (Effort effort = EFFORT_BASELINE; effort <= EFFORT_FULL; effort++)
            if (compiler_load(&native.compiler, sample, (Goal){.effort = effort}, &executable, &diag))
                executable_release(&executable);
        arena_release(&arena);
        close_compiler(&native);
    }
    diag_clear(&diag);
}

const Backend native_backend = {
    .name = "native",
    .framework = "Native",
    .probe = probe,
    .warm = warm,
    .open = open_device,
    .close = close_device,
    .compile = compile,
    .program_destroy = program_destroy,
    .execute = execute,
    .languages = (const char *const[]){"llvm", "asm", NULL},
    .show = show,
};
